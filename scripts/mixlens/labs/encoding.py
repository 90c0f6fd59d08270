"""Put inputs and target on the even, unitless scales that a Gaussian process needs."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Positions = NDArray[np.intp]

MAX_LEVELS = 30


@dataclass(frozen=True)
class TargetScale:
    """Standardises the target, or its logarithm."""

    logarithmic: bool
    mean: float
    deviation: float
    #: Keeps the predictions of a positive target positive, and its logarithms finite.
    floor: float

    @classmethod
    def of(cls, y: Floats) -> Self:
        """Take logarithms if a log-normal distribution fits `y` better than a normal one."""
        positive = y.min() > 0
        logarithmic = bool(positive and np.log(y).std() * np.exp(np.log(y).mean()) < y.std())
        values = np.log(y) if logarithmic else y
        floor = y.min() / 10 if positive else -np.inf
        return cls(logarithmic, values.mean(), values.std() or 1.0, floor)

    def encode(self, y: Floats) -> Floats:
        values = np.log(np.maximum(y, self.floor)) if self.logarithmic else y
        return (values - self.mean) / self.deviation

    def decode(self, standardised: Floats) -> Floats:
        values = self.mean + self.deviation * standardised
        return np.maximum(np.exp(values) if self.logarithmic else values, self.floor)


@dataclass(frozen=True)
class _Number:
    """Half value and half rank, so that neither outliers nor orders of magnitude dominate.

    Beyond the training range the nearest end is used. A gap gets the mean, and a flag of its own.
    """

    knots: Floats
    heights: Floats
    has_gaps: bool

    @classmethod
    def of(cls, column: pd.Series) -> Self:
        values = column.to_numpy(dtype=float, na_value=np.nan)
        values = values[np.isfinite(values)]
        knots, counts = np.unique(values, return_counts=True)
        has_gaps = 0 < len(values) < len(column)
        if len(knots) < 2:
            return cls(np.zeros(1), np.zeros(1), has_gaps)
        ranks = counts.cumsum() - counts / 2
        heights = _standardise(knots, counts) + _standardise(ranks, counts)
        return cls(knots, _standardise(heights, counts), has_gaps)

    def encode(self, column: pd.Series) -> Floats:
        values = column.to_numpy(dtype=float, na_value=np.nan)
        missing = ~np.isfinite(values)
        heights = np.where(missing, 0.0, np.interp(values, self.knots, self.heights))
        return np.column_stack([heights, missing] if self.has_gaps else [heights])


@dataclass(frozen=True)
class _Category:
    """One indicator for each common level; a rare or unseen level has none."""

    levels: list[str]

    @classmethod
    def of(cls, column: pd.Series) -> Self:
        return cls(list(column.astype(str).value_counts().index[:MAX_LEVELS]))

    def encode(self, column: pd.Series) -> Floats:
        values = column.astype(str).to_numpy()
        return np.column_stack([values == level for level in self.levels]).astype(float)


class InputEncoder:
    """Turns a table of numbers, gaps and categories into points. Learns from `X` alone."""

    def __init__(self, X: pd.DataFrame) -> None:
        self._columns: dict[object, _Number | _Category] = {
            name: _Number.of(column)
            if pd.api.types.is_numeric_dtype(column)
            else _Category.of(column)
            for name, column in X.items()
        }
        widths = [block.shape[1] for block in self._blocks(X.iloc[:1])]
        #: The input behind each coordinate: an input's coordinates share one length scale.
        self.owners: Positions = np.repeat(np.arange(len(widths)), widths)

    def encode(self, X: pd.DataFrame) -> Floats:
        return np.hstack(self._blocks(X))

    def _blocks(self, X: pd.DataFrame) -> list[Floats]:
        return [column.encode(X[name]) for name, column in self._columns.items()]


def _standardise(values: Floats, counts: Positions) -> Floats:
    centred: Floats = values - np.average(values, weights=counts)
    return centred / float(np.sqrt(np.average(centred**2, weights=counts)))
