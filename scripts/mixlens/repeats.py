"""Tests that stand in a table more than once, and the sources that they tie together."""

import pandas as pd

from mixlens.findings import Findings
from mixlens.layout import Layout

REPRINT_TOLERANCE = 0.1


def first_alike(table: pd.DataFrame) -> pd.Series:
    """Return, for each row, the first row that holds the same values."""
    keys = [table[column] for column in table]
    return table.index.to_series().groupby(keys, dropna=False, sort=False).transform("first")


def merge_repeats(mixes: pd.DataFrame, layout: Layout, log: Findings) -> pd.DataFrame:
    first = first_alike(mixes[layout.values])
    repeat = first != mixes.index
    source = first.map(mixes["source"]).fillna("no source")
    log.note("left out", "repeat", repeat, layout.measured[0], "of row {} ({})", first, source)
    return mixes[~repeat]


def likely_repeats(mixes: pd.DataFrame, layout: Layout) -> pd.Series:
    """Return each row's first likely twin: the same result from nearly the same mix.

    Papers that reprint a test round its masses differently, and drop or add details.
    """
    exact = first_alike(mixes[layout.values])
    main = [c.name for c in layout.inputs if c.kind == "mass" and c.required]
    if not main:
        return exact
    twin = first_alike(mixes[main].round().join(mixes[list(layout.measured)].round(1)))
    own = mixes[layout.values].select_dtypes(float).replace(0, float("nan"))
    differs = ((own / own.loc[twin].to_numpy() - 1).abs() > REPRINT_TOLERANCE).any(axis=1)
    return twin.mask(differs, exact)


def source_groups(mixes: pd.DataFrame, twins: pd.Series) -> pd.Series:
    """Name each row's group of sources: those that share a repeat, directly or through others."""
    group = {source: {source} for source in mixes["source"].dropna()}
    for first, second in set(zip(mixes["source"], twins.map(mixes["source"]), strict=True)):
        if first in group and group[first] is not group[second]:
            merged = group[first] | group[second]
            group.update(dict.fromkeys(merged, merged))
    return mixes["source"].map({s: min(members) for s, members in group.items()}).astype("str")
