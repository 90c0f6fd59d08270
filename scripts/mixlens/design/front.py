"""The mixes that no other beats on every count, and a few that really differ."""

import numpy as np

from mixlens.labs.forecast import Floats, Positions


def pareto(losses: Floats) -> Positions:
    """Return the rows that no other row matches in every column and betters in one.

    >>> pareto(np.array([[1, 9], [2, 9], [3, 4], [3, 4], [5, 5]])).tolist()
    [0, 2]
    """
    left = np.lexsort(losses.T[::-1])
    kept = []
    while len(left):
        kept.append(left[0])
        left = left[(losses[left] < losses[left[0]]).any(axis=1)]
    return np.array(kept, dtype=np.intp)


def distinct(points: Floats, count: int, apart: float) -> list[int]:
    """Go down rows that are ranked best first, and keep each that differs from all those kept.

    Two rows differ if they lie `apart` in some column.

    >>> distinct(np.array([[0.0], [0.1], [0.5], [0.6], [1.0]]), 5, apart=0.3)
    [0, 2, 4]
    """
    left = np.arange(len(points))
    kept: list[int] = []
    while len(left) and len(kept) < count:
        kept.append(int(left[0]))
        left = left[np.abs(points[left] - points[left[0]]).max(axis=1, initial=0) >= apart]
    return kept


def spread_out(points: Floats, count: int) -> list[int]:
    """Return the first row, and then always the row farthest from those taken.

    >>> spread_out(np.array([[0.0], [1.0], [4.0], [9.0], [10.0]]), 3)
    [0, 4, 2]
    """
    if not len(points):
        return []
    scaled = points / np.where(np.ptp(points, axis=0) > 0, np.ptp(points, axis=0), 1)
    taken, gap = [0], np.full(len(points), np.inf)
    while len(taken) < count:
        gap = np.minimum(gap, np.linalg.norm(scaled - scaled[taken[-1]], axis=1))
        if not gap.any():
            break
        taken.append(int(gap.argmax()))
    return taken
