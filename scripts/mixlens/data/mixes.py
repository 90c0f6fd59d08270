"""Mixes, read from a file and turned into features. Training and prediction share this."""

import re
from dataclasses import dataclass

import pandas as pd

from mixlens.core.findings import Findings
from mixlens.core.schema import NOT_STATED
from mixlens.core.settings.preparation import Preparation
from mixlens.recipes.common import fill_blocks
from mixlens.recipes.layout import Layout, study_recipe
from mixlens.sheet.headers import check_absent, match_headers
from mixlens.sheet.locate import Sheet
from mixlens.sheet.table import Table, read_columns

SUMMARY = re.compile(
    r"((grand )?totals?|sum|mean|average|median)( values?| \(.*| of .*)?[.:]?", re.IGNORECASE
)
BESIDE_A_SUMMARY = re.compile(r"(min(imum)?|max(imum)?|sd|std?\.?( ?dev)?)[.:]?", re.IGNORECASE)
"""On their own, these may be the names of mixes."""


@dataclass(frozen=True)
class Mixes:
    """The columns that were found in a sheet, and the headers that were not used.

    `summaries` marks rows such as a total, whose values are dropped.
    """

    table: Table
    layout: Layout
    unused_headers: list[str]
    summaries: pd.Series


def named_columns(preparation: Preparation) -> dict[str, list[str] | None]:
    return ({"source": [preparation.source]} if preparation.source else {}) | preparation.columns


def read_mixes(sheet: Sheet, preparation: Preparation, forms: list[Layout]) -> Mixes:
    named = named_columns(preparation)
    matches = [(form, match_headers(sheet.headers, form.columns, named)) for form in forms]
    layout, match = max(
        matches,
        key=lambda pair: (
            not pair[0].engineered
            and all(c.name in pair[1].positions for c in pair[0].inputs if c.required),
            len(pair[1].positions),
        ),
    )
    check_absent(match, layout.columns, named)
    table = read_columns(sheet, match, layout.columns, preparation)
    answers = [i for name in layout.measured for i in match.positions.get(name, [])]
    table.problems += [
        f"{match.name(position)} is the target, so it cannot be the input '{column.name}' too."
        for column in layout.inputs
        for position in match.positions.get(column.name, [])
        if position in answers
    ]
    summaries = _summaries(sheet.cells)
    table.values = table.values[~summaries].reindex(summaries.index)
    table.bad_cells = [cell for cell in table.bad_cells if not summaries[cell[0]]]
    return Mixes(table, layout, [sheet.headers[position] for position in match.unused], summaries)


def _summaries(cells: pd.DataFrame) -> pd.Series:
    starts = [next((str(cell) for cell in row if cell != ""), "") for row in cells.to_numpy()]
    certain, possible = (
        pd.Series([bool(pattern.fullmatch(start)) for start in starts], cells.index)
        for pattern in (SUMMARY, BESIDE_A_SUMMARY)
    )
    named = certain | possible
    return named & certain.groupby((~named).cumsum()).transform("any")


def complete(values: pd.DataFrame, layout: Layout, log: Findings) -> pd.DataFrame:
    """Add the columns that the sheet lacks, and carry each block's source down its rows."""
    blanks = {
        column.name: pd.Series(
            0 if column.blank_is_zero and not column.is_text else None,
            index=values.index,
            dtype="str" if column.is_text else float,
        )
        for column in layout.columns
    }
    blanks["source"] = pd.Series(index=values.index, dtype="str")
    mixes = pd.DataFrame(blanks | dict(values.items()))
    stated = mixes["source"]
    mixes["source"] = stated.ffill().fillna(NOT_STATED) if stated.notna().any() else stated
    if (stated == stated.shift()).any():  # Not named by block, so a blank may be an oversight.
        detail = "taken as {}"
        log.note("filled", "source not stated", stated.isna(), "source", detail, mixes["source"])
    if "series" in mixes:
        mixes["series"] = fill_blocks(mixes["series"], mixes["source"])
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


def fuse(mixes: pd.DataFrame, layout: Layout, preparation: Preparation) -> pd.DataFrame:
    """Return the source, inputs, helpers, extra inputs and target of imputed mixes."""
    recipe = study_recipe(preparation)
    fused = mixes if layout.engineered else recipe.rules.fuse(mixes, preparation)
    features = {"source": mixes["source"]}
    features |= {f.name: fused[f.name] for f in (*recipe.inputs, *recipe.helpers)}
    features |= {name: mixes[name] for name in preparation.extra_inputs}
    features[recipe.target.name] = fused[recipe.target.name]
    return pd.DataFrame(
        {name: values if name == "source" else _settle(values) for name, values in features.items()}
    )


def _settle(values: pd.Series) -> pd.Series:
    if values.dtype.kind != "f":
        return values.fillna(NOT_STATED)
    # Equal proportions must give equal features, whatever the batch size.
    return values.map(lambda value: float(f"{value:.12g}")).astype(float)
