"""Tests that stand in a table more than once, and the sources that they tie together."""

import pandas as pd

from mixlens.core.findings import Findings
from mixlens.recipes.layout import Layout

REPRINT_TOLERANCE = 0.1
ROUNDING_TOLERANCE = 0.01
MOST_RIVALS = 20


def first_alike(table: pd.DataFrame) -> pd.Series:
    """Return, for each row, the first row that holds the same values."""
    keys = [table[column] for column in table]
    return table.index.to_series().groupby(keys, dropna=False, sort=False).transform("first")


def leave_out_repeats(mixes: pd.DataFrame, layout: Layout, log: Findings) -> None:
    first = first_alike(mixes[layout.values])
    repeat = first != mixes.index
    source = first.map(mixes["source"]).fillna("no source")
    log.note("left out", "repeat", repeat, layout.measured[0], "of row {} ({})", first, source)


def likely_repeats(mixes: pd.DataFrame, layout: Layout) -> pd.Series:
    """Return each row's first likely twin: the same result from nearly the same mix.

    Papers that reprint a test round its numbers differently, and drop or add details.
    """
    twins = first_alike(mixes[layout.values])
    main = [c.name for c in layout.inputs if c.kind == "mass" and c.required]
    if not main:
        return twins
    result = mixes[layout.measured[0]].round(1)
    rough = mixes[main].round().assign(result=(result + 0.5) // 1)
    bucket = first_alike(rough)
    numbers = mixes[layout.values].select_dtypes(float).replace(0, float("nan"))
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
