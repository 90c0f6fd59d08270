"""Mixes, read from a file and turned into features. Training and prediction share this."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from mixlens.core.findings import Action, Findings
from mixlens.core.schema import NOT_STATED
from mixlens.core.settings.preparation import Preparation
from mixlens.data.ages import aged_headers, sheet_rows, stack
from mixlens.errors import InputError
from mixlens.recipes.common import fill_blocks, map_texts
from mixlens.recipes.layout import Layout, study_recipe
from mixlens.sheet.headers import Match, check_absent, match_headers
from mixlens.sheet.locate import Sheet
from mixlens.sheet.problems import Problem, column_letter
from mixlens.sheet.table import Table, read_columns
from mixlens.sheet.units import name_key

Named = dict[str, list[str] | None]
SIGNIFICANT_DIGITS = 12

SUMMARY = re.compile(
    r"((grand )?totals?|sum|mean|average|median)( values?| \(.*| of .*)?[.:]?", re.IGNORECASE
)
BESIDE_A_SUMMARY = re.compile(r"(min(imum)?|max(imum)?|sd|std?\.?( ?dev)?)[.:]?", re.IGNORECASE)
"""On their own, these may be the names of mixes."""


@dataclass(frozen=True)
class Mixes:
    """The columns that were found in a sheet, and the cells of those that are `unread`.

    `summaries` marks rows such as a total, whose values are dropped.
    """

    table: Table
    layout: Layout
    unread: pd.DataFrame
    summaries: pd.Series

    @property
    def unused_headers(self) -> list[str]:
        return list(self.unread.columns)


def named_columns(preparation: Preparation) -> Named:
    labels = {"source": preparation.source, "mix": preparation.mix}
    return {name: [header] for name, header in labels.items() if header} | preparation.columns


def read_mixes(sheet: Sheet, preparation: Preparation, forms: list[Layout]) -> Mixes:
    named = named_columns(preparation)
    layout, match = max(
        (
            (form, match_headers(sheet.headers, form.columns, named, preparation.ignore))
            for form in forms
        ),
        key=lambda pair: (
            not pair[0].engineered
            and all(
                c.name in pair[1].positions or c.name in preparation.constants
                for c in pair[0].inputs
                if c.required
            ),
            len(pair[1].positions),
        ),
    )
    layout, named = _with_ages(sheet, layout, match, named)
    sheet, named = _with_constants(sheet, layout, match, named, preparation.constants)
    match = match_headers(sheet.headers, layout.columns, named, preparation.ignore)
    check_absent(match, layout.columns, named)
    table = read_columns(sheet, match, layout.columns, preparation)
    for name in preparation.spellings.keys() & set(table.values):
        table.values[name] = _respelt(table.values[name], preparation.spellings[name])
    answers = [
        i for name, found in match.positions.items() if layout.is_result(name) for i in found
    ]
    table.problems += [
        Problem(
            f"{match.name(position)} is the target, so it cannot be the input '{column.name}' too."
        )
        for column in layout.inputs
        for position in match.positions.get(column.name, [])
        if position in answers
    ]
    summaries = _summaries(sheet.cells)
    table.values = table.values[~summaries].reindex(summaries.index)
    table.bad_cells = [cell for cell in table.bad_cells if not summaries[cell.row]]
    headers = [sheet.headers[position] for position in match.unused]
    return Mixes(table, layout, sheet.cells[match.unused].set_axis(headers, axis=1), summaries)


def _with_ages(sheet: Sheet, layout: Layout, match: Match, named: Named) -> tuple[Layout, Named]:
    """Add a column for each header that names a result at an age, as "Strength (7 days)" does."""
    taken = {
        position
        for name, found in match.positions.items()
        if name in named or name not in layout.measured
        for position in found
    }
    read = {position for found in match.positions.values() for position in found}
    free = sorted({*match.unused, *read} - taken)
    aged = aged_headers(sheet.headers, free, layout.columns)
    new = {column: letters for column, letters in aged.items() if column.name not in named}
    for column, letters in new.items():
        if len(letters) > 1:
            raise InputError(
                sheet.path,
                f"the columns {' and '.join(letter[1:] for letter in letters)} could each be "
                f"`{column.name}`. Choose one, as in `columns: {{{column.name}: {letters[0]}}}`.",
            )
    columns = (*layout.columns, *new)
    return replace(layout, columns=columns), named | {c.name: found for c, found in new.items()}


def _with_constants(
    sheet: Sheet, layout: Layout, match: Match, named: Named, constants: dict[str, str]
) -> tuple[Sheet, Named]:
    """Write each constant into the blank cells of its column, so it is read as any cell is."""
    headers, cells, named = list(sheet.headers), sheet.cells.copy(), dict(named)
    for name in (column.name for column in layout.columns if column.name in constants):
        if name in match.positions:
            position = match.positions[name][0]
            cells[position] = cells[position].mask(cells[position] == "", constants[name])
        else:
            named[name] = [f"${column_letter(len(headers))}"]
            cells[len(headers)] = pd.Series(constants[name], cells.index, dtype=object)
            headers.append(name)
    return replace(sheet, headers=headers, cells=cells), named


def _respelt(texts: pd.Series, spellings: dict[str, list[str]]) -> pd.Series:
    usual = {name_key(t): level for level, others in spellings.items() for t in (level, *others)}
    if texts.dtype.kind == "f":
        return texts
    return map_texts(texts, lambda text: usual.get(name_key(text), text))


def _summaries(cells: pd.DataFrame) -> pd.Series:
    starts = [next((str(cell) for cell in row if cell != ""), "") for row in cells.to_numpy()]
    certain, possible = (
        pd.Series([bool(pattern.fullmatch(start)) for start in starts], cells.index)
        for pattern in (SUMMARY, BESIDE_A_SUMMARY)
    )
    named = certain | possible
    return named & certain.groupby((~named).cumsum()).transform("any")


def complete(
    values: pd.DataFrame, layout: Layout, log: Findings, in_blocks: bool = True
) -> pd.DataFrame:
    """Add the columns that the sheet lacks, and give each age of a mix a row of its own.

    A sheet `in_blocks` names each source and series once, so that a blank means "as above".
    """
    blanks = {
        column.name: pd.Series(
            0 if column.blank_is_zero and not column.is_text else None,
            index=values.index,
            dtype="str" if column.is_text else float,
        )
        for column in layout.completed
    }
    blanks["source"] = pd.Series(index=values.index, dtype="str")
    mixes = pd.DataFrame(blanks | dict(values.items()))
    stated = mixes["source"]
    if in_blocks and stated.notna().any():
        mixes["source"] = stated.ffill().fillna(NOT_STATED)
    if in_blocks and "series" in mixes:
        mixes["series"] = fill_blocks(mixes["series"], mixes["source"])
    if layout.several:
        mixes = stack(mixes, layout.measured)
    if in_blocks and (stated == stated.shift()).any():  # Not by block: a blank may be an oversight.
        blank = stated.isna()[sheet_rows(mixes.index)].set_axis(mixes.index)
        log.note(
            Action.FILLED, "source not stated", blank, "source", "taken as {}", mixes["source"]
        )
    return mixes


def impute(
    mixes: pd.DataFrame, layout: Layout, preparation: Preparation, log: Findings
) -> pd.DataFrame:
    rules = study_recipe(preparation).rules
    return log.kept((rules.tidy if layout.engineered else rules.impute)(mixes, preparation, log))


def select(
    mixes: pd.DataFrame, layout: Layout, preparation: Preparation, log: Findings
) -> pd.DataFrame:
    return (
        mixes
        if layout.engineered
        else study_recipe(preparation).rules.select(mixes, preparation, log)
    )


def masses(
    mixes: pd.DataFrame, layout: Layout, preparation: Preparation, scaled: bool = True
) -> pd.DataFrame:
    """Return the physical mix. A sheet of ready-made features has none, and gets no columns."""
    if layout.engineered:
        return pd.DataFrame(index=mixes.index)
    return study_recipe(preparation).rules.masses(mixes, preparation, scaled)


def fuse(mixes: pd.DataFrame, layout: Layout, preparation: Preparation) -> pd.DataFrame:
    """Return the source, inputs, helpers, extras and targets of imputed mixes."""
    recipe = study_recipe(preparation)
    fused = mixes if layout.engineered else recipe.rules.fuse(mixes, preparation)
    features = {f.name: fused[f.name] for f in (*recipe.inputs, *recipe.helpers)}
    for extra in recipe.extras:  # A sheet of ready-made features has none of these.
        blank = pd.Series(index=mixes.index, dtype="str" if extra.categorical else float)
        features[extra.name] = fused.get(extra.name, blank)
    features |= {name: mixes[name] for name in preparation.extra_inputs if name not in features}
    features |= {target.name: fused[target.name] for target in recipe.targets}
    settled = {name: _settle(values) for name, values in features.items()}
    return pd.DataFrame({"source": mixes["source"]} | settled, index=mixes.index)


def _settle(values: pd.Series) -> pd.Series | np.ndarray:
    if values.dtype.kind != "f":
        return values.fillna(NOT_STATED)
    # Equal proportions must give equal features, whatever the batch size.
    numbers = values.to_numpy()
    size = np.log10(
        np.abs(numbers), where=np.isfinite(numbers) & (numbers != 0), out=np.zeros(len(numbers))
    )
    shift = 10.0 ** np.clip(SIGNIFICANT_DIGITS - 1 - np.floor(size), 0, 22)
    return np.asarray(np.round(numbers * shift) / shift)
