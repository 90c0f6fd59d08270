"""Tests that stand in a table more than once, and the sources that they tie together."""

import numpy as np
import pandas as pd

from mixlens.core.findings import Action, Finding, Findings
from mixlens.data.ages import sheet_rows
from mixlens.recipes.layout import Layout
from mixlens.sheet.cells import as_text, is_number
from mixlens.sheet.purposes import Purpose, purpose_of

REPRINT_TOLERANCE = 0.1
ROUNDING_TOLERANCE = 0.01
MOST_RIVALS = 20
COARSE_STEP = 0.02
"""Results that are read in steps of this share of their size are often equal by chance."""
MANY_RESULTS = 10
FEW_INPUTS = 2
_NO_PART_OF_A_TEST = (Purpose.SOURCE, Purpose.NAME, Purpose.NOTE)


def first_alike(table: pd.DataFrame) -> pd.Series:
    """Return, for each row, the first row that holds the same values."""
    keys = [values for _, values in table.items() if values.nunique(dropna=False) > 1]
    groups = table.index.to_series().groupby(keys or np.zeros(len(table)), dropna=False, sort=False)
    return groups.transform("first")


def exact_repeats(mixes: pd.DataFrame, layout: Layout) -> pd.Series:
    """Return each row's first twin, or the row itself where their being equal may be chance."""
    first = first_alike(mixes[layout.values])
    if (first == mixes.index).all():
        return first
    return first.mask(_may_be_equal_by_chance(mixes, first, layout), mixes.index.to_series())


def leave_out_repeats(
    mixes: pd.DataFrame,
    layout: Layout,
    log: Findings,
    unread: pd.DataFrame | None = None,
    strict: bool = False,
) -> None:
    """Leave out second copies of a test. Rows that differ in the cells `unread` are two tests.

    If `strict`, all rows that are equal in the columns read are one test.
    """
    first = first_alike(mixes[layout.values]) if strict else exact_repeats(mixes, layout)
    if not strict and unread is not None and (first != mixes.index).any():
        first = _told_apart(first, mixes["source"].fillna(""), _per_test(unread, mixes.index))
    source = first.map(mixes["source"]).fillna("no source")
    repeat, column = first != mixes.index, layout.measured[0]
    log.note(Action.LEFT_OUT, Finding.REPEAT, repeat, column, "of row {} ({})", first, source)


def likely_repeats(mixes: pd.DataFrame, layout: Layout) -> pd.Series:
    """Return each row's first likely twin: the same result from nearly the same mix.

    Papers that reprint a test round its numbers differently, and drop or add details.
    """
    twins = exact_repeats(mixes, layout)
    main = [c.name for c in layout.inputs if c.kind == "mass" and c.required]
    if not main or mixes.empty:
        return twins
    strengths = [
        c.name for c in layout.completed if c.name in layout.measured and c.kind == "strength"
    ]
    result = mixes[strengths].bfill(axis=1).iloc[:, 0].round(1)
    rough = mixes[main].round().assign(result=(result + 0.5) // 1)
    bucket = first_alike(rough)
    numbers = mixes[layout.values].select_dtypes(float).replace(0, np.nan).dropna(axis=1, how="all")
    place = bucket.groupby(bucket).cumcount()
    for rival_place in reversed(range(min(MOST_RIVALS, max(place, default=0)))):
        at_place = bucket[place == rival_place]
        rival = bucket[place > rival_place].map(pd.Series(at_place.index, at_place))
        own, theirs = result[rival.index], result[rival].to_numpy()
        whole = (own % 1 == 0) | (theirs % 1 == 0)
        rounded = whole & ((own / theirs - 1).abs() < ROUNDING_TOLERANCE)
        gaps = (numbers.loc[rival.index] / numbers.loc[rival].to_numpy() - 1).abs()
        alike = ((own == theirs) | rounded) & ~(gaps > REPRINT_TOLERANCE).any(axis=1)
        twins.loc[rival.index[alike]] = rival[alike]
    return twins


def source_groups(mixes: pd.DataFrame, twins: pd.Series) -> pd.Series:
    """Name each row's group of sources: those that share a repeat, directly or through others."""
    group = {source: {source} for source in mixes["source"].dropna()}
    for first, second in set(zip(mixes["source"], twins.map(mixes["source"]), strict=True)):
        if first in group and group[first] is not group[second]:
            merged = group[first] | group[second]
            group.update(dict.fromkeys(merged, merged))
    return mixes["source"].map({s: min(members) for s, members in group.items()}).astype("str")


def _may_be_equal_by_chance(mixes: pd.DataFrame, first: pd.Series, layout: Layout) -> pd.Series:
    """A mix that is tested again and again, or read coarsely, gives some result twice."""
    inputs = mixes[[name for name in layout.values if name not in layout.measured]]
    distinct_results = first.groupby(first_alike(inputs)).transform("nunique")
    coarse = pd.Series(True, mixes.index)
    for name in layout.measured:
        coarse &= mixes[name].isna() | _is_coarse(mixes[name].dropna())
    if (inputs.nunique() > 1).sum() <= FEW_INPUTS:
        return coarse | (distinct_results >= MANY_RESULTS)
    return (coarse & (distinct_results > 1)) | (distinct_results >= MANY_RESULTS)


def _is_coarse(results: pd.Series) -> bool:
    """
    >>> _is_coarse(pd.Series([45.0, 75, 110])), _is_coarse(pd.Series([45.0, 75.3, 110]))
    (True, False)
    """
    if results.empty:
        return True
    millionths = (results.clip(-1e12, 1e12) * 1e6).round().astype("int64")
    return bool(np.gcd.reduce(millionths.to_numpy()) >= COARSE_STEP * millionths.abs().median())


def _told_apart(first: pd.Series, source: pd.Series, unread: pd.DataFrame) -> pd.Series:
    """A reprint drops details and rewords others, so across sources only numbers tell."""
    twinned = first.duplicated(keep=False)
    differs = pd.Series(False, first.index[twinned])
    keys = [first[twinned]]
    same_source = (first.map(source) == source)[twinned]
    for header, cells in unread.items():
        own = cells[twinned].map(as_text)
        theirs = first[twinned].map(own)
        purpose = purpose_of(str(header))
        if own.equals(theirs) or purpose in _NO_PART_OF_A_TEST or _counts_rows(cells):
            continue
        numbers = own.map(is_number) & theirs.map(is_number) & (purpose != Purpose.DATE)
        differs |= (own != theirs) & (same_source | numbers)
        keys.append(own)
    alike = first_alike(pd.concat(keys, axis=1, ignore_index=True))
    twins = first.copy()
    twins.loc[differs.index[differs]] = alike[differs]
    return twins


def _per_test(cells: pd.DataFrame, tests: pd.Index) -> pd.DataFrame:
    return cells.loc[sheet_rows(tests)].set_axis(tests)


def _counts_rows(cells: pd.Series) -> bool:
    steps = pd.to_numeric(cells, errors="coerce").diff().iloc[1:]
    return bool((steps >= 0).all() and (steps == 1).mean() > 0.5)
