"""A second opinion for a new lab: boosted trees that obey the laws, with their steps smoothed away.

Each leaf is a box. Blurring the boxes' edges is a convolution, which keeps a monotone function
monotone, and gives a search a slope to follow.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from .encoding import Points
from .forecast import Floats, Positions

CHUNK_ROWS = 64


@dataclass(frozen=True)
class SmoothTrees:
    """A sum of values, each of which counts inside its box."""

    #: The trees' share in a new lab's prediction. The process has the rest.
    share: float
    #: For each category, the levels that the trees could tell apart.
    levels: list[list[int]]
    #: Each edge is a threshold on one of the `tree_inputs`, blurred over a width.
    columns: Positions
    thresholds: Floats
    widths: Floats
    #: For each side (rows) of each box (columns), the edges that it lies between.
    lower: Positions
    upper: Positions
    values: Floats

    def added_to(self, points: Points) -> Points:
        inputs = tree_inputs(points, self.levels)
        chunks = np.split(inputs, range(CHUNK_ROWS, len(inputs), CHUNK_ROWS))
        guess = np.concatenate([self._sum(chunk) for chunk in chunks])
        return replace(points, offset=self.share * points.reach * guess)

    def _sum(self, inputs: Floats) -> Floats:
        below = expit((self.thresholds - inputs[:, self.columns]) / self.widths).T.copy()
        inside = np.ones((len(self.values), len(inputs)))
        for lower, upper in zip(self.lower, self.upper, strict=True):
            inside *= below[upper] - below[lower]
        return self.values @ inside


def tree_inputs(points: Points, levels: list[list[int]]) -> Floats:
    """The lawful inputs come first. A last column of zeros keeps the table from being empty."""
    flags = [codes[:, None] == own for codes, own in zip(points.codes.T, levels, strict=True)]
    return np.column_stack([points.places, points.numbers, *flags, np.zeros(len(points))])
