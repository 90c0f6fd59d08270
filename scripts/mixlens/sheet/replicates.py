"""Specimens of one test that stand side by side, as "Cube 1", "Cube 2" and "Cube 3"."""

import re
from collections.abc import Sequence
from itertools import takewhile

import pandas as pd

from mixlens.core.findings import Action, Record
from mixlens.core.schema import Column
from mixlens.sheet.units import plain

MOST_SCATTER = 0.15
"""A specimen further than this from the mean of its set casts doubt on that mean."""
_MARK = re.compile(r"(?<![\d.])(?:1(?![\d.])|\ba\b)")
_MARKS = {"1": "123456789", "a": "abcdefghi"}


def replicates_of(header: str, headers: Sequence[str]) -> list[int]:
    """Return where the set of `header` stands: those that differ only as 1, 2, 3 or a, b, c do.

    >>> replicates_of("7d cube 2", ["7d cube 1", "7d cube 2", "28d cube 1", "Strength 3"])
    [0, 1]
    """
    positions = {plain(text): position for position, text in enumerate(headers)}
    for first in positions:
        for mark in _MARK.finditer(first):
            names = (first[: mark.start()] + m + first[mark.end() :] for m in _MARKS[mark[0]])
            found = list(takewhile(positions.__contains__, names))
            if len(found) > 1 and plain(header) in found:
                return [positions[name] for name in found]
    return []


def average(column: Column, specimens: list[pd.Series]) -> tuple[pd.Series, list[Record]]:
    """Return the mean of the specimens that were tested, and what the audit should say of it."""
    name, table = column.name, pd.concat(specimens, axis=1)
    # Beside a real strength, 0 stands for no test. A slump may well be 0.
    tested = table.where(table != 0) if column.kind == "strength" else table
    mean = tested.mean(axis=1).fillna(table.mean(axis=1))
    scattered = tested[tested.div(mean, axis=0).sub(1).abs().max(axis=1) > MOST_SCATTER]
    notes = [Record(None, name, "replicates averaged", Action.CHANGED, f"{len(specimens)} columns")]
    for row, values in scattered.iterrows():
        detail = ", ".join(f"{value:.4g}" for value in values.dropna())
        notes.append(Record(row, name, "replicates disagree", Action.FLAGGED, detail))
    return mean, notes
