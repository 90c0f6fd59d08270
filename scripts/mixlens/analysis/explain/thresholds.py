"""The thresholds that the UHPC paper reads off its curves by eye."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from mixlens.analysis.regression import Floats

MAX_BREAKPOINTS = 2
SEGMENT_POINTS = 2
CLOSE_ENOUGH = 0.02
WORTHWHILE_CUT = 0.5
ONE_SIDEDNESS = 0.5


def breakpoints(x: Floats, y: Floats) -> list[float]:
    """Return the corners of the simplest broken line that follows a curve, for ascending `x`.

    A corner is added while it halves the squared error and over 2% of the variance is left.

    >>> x = np.arange(11.0)
    >>> breakpoints(x, np.minimum(x, 4))
    [4.0]
    """

    def error(corners: tuple[float, ...]) -> float:
        basis = _broken_line(x, corners)
        return float(np.mean((basis @ np.linalg.lstsq(basis, y)[0] - y) ** 2))

    best: tuple[float, ...] = ()
    inner = x[SEGMENT_POINTS - 1 : 1 - SEGMENT_POINTS].tolist()
    for count in range(1, MAX_BREAKPOINTS + 1):
        if len(x) <= 2 * count + 1 or error(best) <= CLOSE_ENOUGH * y.var() or not np.ptp(y):
            break
        rival = min(combinations(inner, count), key=error)
        if error(rival) <= WORTHWHILE_CUT * error(best):
            best = rival
    return list(best)


def bends_upward(x: Floats, y: Floats, corners: Sequence[float]) -> list[bool]:
    """Say, for each corner, if the broken line's slope rises there."""
    return [bool(change > 0) for change in np.linalg.lstsq(_broken_line(x, corners), y)[0][2:]]


def zero_crossing(x: Floats, shap: Floats) -> tuple[float, bool] | None:
    """Return where SHAP values change sign and whether they rise there, if one place stands out.

    >>> zero_crossing(np.array([1.0, 2, 3, 4]), np.array([-2.0, -1, 3, 4]))
    (2.25, True)
    """
    grouped = pd.Series(shap).groupby(x)
    totals, means = grouped.sum(), grouped.mean()
    if len(totals) < 2:
        return None
    below = totals.cumsum().to_numpy()[:-1]
    above = totals.sum() - below
    gap = int(np.abs(above - below).argmax())
    if (
        below[gap] * above[gap] >= 0
        or abs(above[gap] - below[gap]) < ONE_SIDEDNESS * totals.abs().sum()
    ):
        return None
    left, right = means.index[gap : gap + 2]
    before, after = means.abs().iloc[gap : gap + 2]
    return float(left + (right - left) * before / ((before + after) or 1)), bool(above[gap] > 0)


def _broken_line(x: Floats, corners: Sequence[float]) -> Floats:
    return np.column_stack([np.ones_like(x), x, *(np.maximum(x - c, 0) for c in corners)])
