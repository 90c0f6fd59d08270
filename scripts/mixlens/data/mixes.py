"""Mixes, read from a file and turned into features. Training and prediction share this."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from mixlens.core.findings import Action, Findings
from mixlens.core.schema import NOT_STATED
from mixlens.core.settings.preparation import Preparation
from mixlens.data.ages import aged_headers, rival_ages, sheet_rows, stack
from mixlens.data.amendments import respelt, with_constants
from mixlens.data.summaries import summary_rows
from mixlens.mix.physical import Basis
from mixlens.recipes.columns import MASS_BASIS
from mixlens.recipes.common import fill_blocks
from mixlens.recipes.layout import Layout, study_recipe
from mixlens.sheet.headers import Match, check_absent, match_headers
from mixlens.sheet.loaded import Sheet
from mixlens.sheet.problems import Problem
from mixlens.sheet.table import Table, read_columns

Named = dict[str, list[str] | None]
SIGNIFICANT_DIGITS = 12
LARGEST_EXACT_POWER = 22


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
    layout, match = _best_form(sheet, preparation, forms)
    aged = aged_headers(match, layout, named)
    layout = replace(layout, columns=(*layout.columns, *aged)) if aged else layout
    sheet, added = with_constants(sheet, layout, match, preparation.constants)
    if aged or added:
        named |= added | {column.name: letters[:1] for column, letters in aged.items()}
        match = match_headers(sheet.headers, layout.columns, named, preparation.ignore)
    check_absent(match, layout.columns, named)
    match.problems += [*rival_ages(aged), *_results_as_inputs(match, layout)]
    table = read_columns(sheet, match, layout.columns, preparation)

    ids = [i for c in layout.columns if c.kind == "id" for i in match.positions.get(c.name, [])]
    summaries = summary_rows(sheet.cells, table.values, ids)
    values = table.values[~summaries].reindex(summaries.index)
    table.values = respelt(values, preparation.spellings)
    if MASS_BASIS in layout.columns and MASS_BASIS.name not in values and (basis := _basis(table)):
        table.values[MASS_BASIS.name] = basis.value
    table.bad_cells = [cell for cell in table.bad_cells if not summaries[cell.row]]
    headers = [sheet.headers[position] for position in match.unused]
    return Mixes(table, layout, sheet.cells[match.unused].set_axis(headers, axis=1), summaries)


def lacking_results(found: Mixes) -> list[Problem]:
    """Of several properties none is required, but tested mixes need a column of one."""
    layout = found.layout
    if not layout.several or any(map(layout.is_result, found.table.values)):
        return []
    advice = f'Name one, as in `columns: {{{layout.measured[0]}: "HEADER"}}`.'
    return [Problem("there is no column of results.", advice, "columns")]


def _best_form(sheet: Sheet, preparation: Preparation, forms: list[Layout]) -> tuple[Layout, Match]:
    """Prefer the masses, if all that are needed are there, and else the most columns found."""

    def merit(pair: tuple[Layout, Match]) -> tuple[bool, int]:
        form, match = pair
        given = {*match.positions, *preparation.constants}
        has_masses = not form.engineered and all(c.name in given for c in form.inputs if c.required)
        return has_masses, len(match.positions)

    named, ignore = named_columns(preparation), preparation.ignore
    matches = (match_headers(sheet.headers, form.columns, named, ignore) for form in forms)
    return max(zip(forms, matches, strict=True), key=merit)


def _basis(table: Table) -> Basis | None:
    """Plain "kg" tells nothing, since it is often short for kg/m³."""
    if table.per_volume:
        return Basis.PER_CUBIC_METRE
    units = (how.sheet_mass for how in table.conversions.values() if how.sheet_mass)
    return Basis.BATCH if any(unit.factor != 1 for unit in units) else None


def _results_as_inputs(match: Match, layout: Layout) -> list[Problem]:
    results = [
        i for name, found in match.positions.items() if layout.is_result(name) for i in found
    ]
    return [
        Problem(f"{match.name(i)} is the target, so it cannot be the input '{column.name}' too.")
        for column in layout.inputs
        for i in match.positions.get(column.name, [])
        if i in results
    ]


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
        mixes = stack(mixes, layout, log)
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
    if layout.engineered:
        return mixes
    return study_recipe(preparation).rules.select(mixes, preparation, log)


def pair(
    trials: pd.DataFrame,
    sheet: pd.DataFrame,
    layout: Layout,
    preparation: Preparation,
    log: Findings,
) -> pd.DataFrame:
    """Give imputed trial mixes their controls, if the recipe has any. `sheet` has every row."""
    recipe = study_recipe(preparation)
    if layout.engineered or not recipe.relative_to or trials.empty:
        return trials
    return recipe.rules.pair(trials, sheet, preparation, log)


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
    exponent = np.floor(np.log10(np.abs(np.where(numbers == 0, 1, numbers))))
    shift = 10.0 ** np.clip(SIGNIFICANT_DIGITS - 1 - exponent, 0, LARGEST_EXACT_POWER)
    return np.asarray(np.round(numbers * shift) / shift)
