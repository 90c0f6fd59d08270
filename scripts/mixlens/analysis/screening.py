"""How much cement each SCM can replace, from observations alone (the SCM paper's section 4.2)."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from mixlens.core.settings.analysis import Screening
from mixlens.fitting.scores import interval, resample_counts

FEW_SOURCES = 2
GROUPS = ("high", "moderate", "low", "none")


class Limit(NamedTuple):
    """Both levels are missing where the first tested level already reduces strength."""

    highest_tested: float
    limit: float
    reached: bool


def find_limit(levels: ArrayLike, means: ArrayLike, threshold: float) -> Limit:
    """Follow ascending levels through the first range whose mean ratio holds the threshold.

    >>> find_limit([10, 20, 30], [1.06, 0.90, 1.00], 0.98)
    Limit(highest_tested=10.0, limit=15.0, reached=True)
    """
    x, y = np.asarray(levels, dtype=float), np.asarray(means, dtype=float).round(9)
    drops = np.flatnonzero(y < threshold)
    if len(x) == 0 or (len(drops) and drops[0] == 0):
        return Limit(math.nan, math.nan, bool(len(x)))
    if len(drops) == 0:
        return Limit(float(x[-1]), float(x[-1]), False)
    last, first = drops[0] - 1, drops[0]
    crossing = np.interp(threshold, y[[first, last]], x[[first, last]])
    return Limit(float(x[last]), round(float(crossing), 9), True)


def at_levels(mixes: pd.DataFrame, rule: Screening, pooled: bool) -> pd.DataFrame:
    """Give each mix a `level`, and drop those that round to no replacement.

    The paper's level is the `replacement` rounded, halves upward. A pooled level is the mean of
    the replacements that round to it, since a bin's label may be a level that nobody tested.
    """
    step = rule.pooled_step if pooled else rule.level_step
    rounded = np.floor((mixes["replacement"] / step).round(9) + 0.5) * step
    position = mixes["replacement"] if pooled else rounded
    level = position.groupby([mixes["scm_type"], rounded]).transform("mean").round(9)
    return mixes.assign(position=position, level=level)[rounded > 0]


def level_means(mixes: pd.DataFrame, rule: Screening, pooled: bool) -> pd.DataFrame:
    levels = at_levels(mixes, rule, pooled).groupby(["scm_type", "level"], as_index=False)
    table = levels.agg(
        mean_ratio=("ratio", "mean"), mixes=("ratio", "size"), sources=("source", "nunique")
    )
    mean = table["mean_ratio"].round(9)
    table["response"] = np.select(
        [mean < rule.reducing_below, mean > rule.increasing_above],
        ["reducing", "increasing"],
        "equivalent",
    )
    return table.assign(reducing_below=rule.reducing_below, increasing_above=rule.increasing_above)


def screen(mixes: pd.DataFrame, rule: Screening, seed: int) -> pd.DataFrame:
    """Screen each type in a table of `scm_type`, `source`, `replacement` and `ratio`."""
    rows = [
        {"scm_type": name} | _screen_type(own, rule, seed)
        for name, own in mixes.groupby("scm_type")
    ]
    order = ["pooled_limit_pct", "limit_pct"]
    return pd.DataFrame(rows).sort_values(order, ascending=False, kind="stable", ignore_index=True)


def _screen_type(mixes: pd.DataFrame, rule: Screening, seed: int) -> dict[str, object]:
    tested, pooled = at_levels(mixes, rule, pooled=False), at_levels(mixes, rule, pooled=True)
    paper, wide = _limit(tested, rule), _limit(pooled, rule)
    sources = mixes["source"].nunique()
    notes = []
    if 0 < sources <= FEW_SOURCES:
        notes.append(f"Rests on {'one lab' if sources == 1 else 'two labs'} only.")
    elif 0 < (deciding := _deciding(pooled, wide)["source"].nunique()) <= FEW_SOURCES:
        who = "one lab" if deciding == 1 else "two labs"
        notes.append(f"The level that settles the pooled limit rests on {who} only.")
    gap = np.nan_to_num(wide.limit) - np.nan_to_num(paper.limit)
    name, levels, lower = ("paper's", tested, paper) if gap > 0 else ("pooled", pooled, wide)
    if abs(gap) >= rule.pooled_step and lower.reached:
        odd = _deciding(levels, lower)
        rows = ", ".join(map(str, odd.index))
        notes.append(f"The {name} rule stops at the {odd['level'].iloc[0]:.3g}% level: row {rows}.")
    return {
        "highest_tested_pct": paper.highest_tested,
        "limit_pct": paper.limit,
        "reported_pct": np.floor(np.round(paper.limit / rule.level_step, 9)) * rule.level_step,
        "group": _group(paper.highest_tested, rule),
        "pooled_limit_pct": wide.limit,
        "pooled_highest_tested_pct": wide.highest_tested,
        "pooled_group": _group(wide.highest_tested, rule),
        "limit_reached": paper.reached,
        "pooled_limit_reached": wide.reached,
        **interval("limit", _resampled_limits(tested, rule, seed)),
        **interval("pooled_limit", _resampled_limits(pooled, rule, seed)),
        "mixes": len(mixes),
        "sources": sources,
        "note": " ".join(notes),
        "tested_to_pct": mixes["replacement"].max(),
    }


def _limit(mixes: pd.DataFrame, rule: Screening) -> Limit:
    means = mixes.groupby("level")["ratio"].mean()
    return find_limit(means.index, means, rule.reducing_below)


def _deciding(mixes: pd.DataFrame, limit: Limit) -> pd.DataFrame:
    """Return the mixes at the level that ends the range."""
    levels = mixes["level"]
    beyond = levels[levels > np.nan_to_num(limit.highest_tested)]
    return mixes[levels == (beyond.min() if limit.reached else levels.max())]


def _group(highest_tested: float, rule: Screening) -> str:
    floors = (rule.high_from, rule.moderate_from, 0)
    # A pooled level of 14.99 is the paper's level of 15.
    level = np.round(highest_tested / rule.level_step) * rule.level_step
    return next((g for g, floor in zip(GROUPS, floors, strict=False) if level >= floor), "none")


def _resampled_limits(mixes: pd.DataFrame, rule: Screening, seed: int) -> NDArray[np.float64]:
    """Resample sources. A resample with no range counts as a limit of zero."""
    if mixes["source"].nunique() < 2:
        return np.array([np.nan])
    cells = mixes.assign(size=1).groupby(["level", "source"])[["position", "ratio", "size"]].sum()
    counts = resample_counts(mixes["source"].nunique(), seed)
    totals = (counts @ cells[name].unstack(fill_value=0).to_numpy().T for name in cells)
    limits = [
        find_limit(levels[n > 0] / n[n > 0], ratios[n > 0] / n[n > 0], rule.reducing_below).limit
        for levels, ratios, n in zip(*totals, strict=True)
    ]
    return np.nan_to_num(limits)
