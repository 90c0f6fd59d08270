"""Rows such as a total or a mean, which a compiler puts under a block of mixes."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

SUMMARY = re.compile(
    r"((grand )?totals?|sum|mean|average|median)( values?| \(.*| of .*)?[.:]?", re.IGNORECASE
)
BESIDE_A_SUMMARY = re.compile(r"(min(imum)?|max(imum)?|sd|std?\.?( ?dev)?)[.:]?", re.IGNORECASE)
"""On their own, these may be the names of mixes."""
ROUNDING = 0.01


def summary_rows(cells: pd.DataFrame, values: pd.DataFrame, ids: Collection[int]) -> pd.Series:
    """Mark the rows whose first word sums up others. `ids` are the columns of sources and names."""
    filled = cells.to_numpy() != ""
    column = pd.Series(filled.argmax(axis=1), cells.index)
    word = pd.Series(cells.to_numpy()[np.arange(len(cells)), column], cells.index).map(str)
    certain, possible = (word.map(rule.fullmatch).notna() for rule in (SUMMARY, BESIDE_A_SUMMARY))
    worded = certain | possible
    for position, text in set(zip(column[certain], word[certain], strict=True)):
        rows = cells.index[(column == position) & (word == text)]
        if position not in ids and _is_a_level(rows, cells, position, values, worded):
            certain[rows] = False
    named = certain | possible
    return named & certain.groupby((~named).cumsum()).transform("any")


def _is_a_level(
    rows: pd.Index, cells: pd.DataFrame, position: int, values: pd.DataFrame, worded: pd.Series
) -> bool:
    """The word "Average" may be a level of a category, between "Poor" and "Good".

    It then recurs, its rows hold all that others do, and they do not sum up the rows above.
    """
    others = cells[~worded]
    levels = others.loc[others[position] != "", position]
    if len(rows) == 1 or levels.empty or levels.nunique() > len(levels) / 2:
        return False
    always_filled = (others != "").all()
    complete = (cells.loc[rows, always_filled] != "").all(axis=1)
    numbers = values.select_dtypes(float)
    ordinary = [complete[row] and not _sums_up(row, numbers, worded) for row in rows]
    return sum(ordinary) > len(rows) / 2


def _sums_up(row: object, numbers: pd.DataFrame, worded: pd.Series) -> bool:
    above = numbers.iloc[: numbers.index.get_loc(row)]
    above = above[~worded[above.index]]
    block_number = worded.cumsum()[above.index]
    stated = numbers.loc[[row]].iloc[0].dropna()
    return any(
        np.allclose(stated, block[stated.index].agg(how), rtol=ROUNDING)
        for block in (above, above[block_number == block_number.max()])
        for how in ("mean", "median", "sum")
    )
