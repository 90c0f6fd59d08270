"""How far a mix lies from the mixes that a model has learned from."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mixlens.core.schema import Feature, Law, Schema

USUAL_SHARE = 0.95
SAMPLE_ROWS = 300
CHUNK_ROWS = 500

Floats = NDArray[np.float64]


class Neighbours:
    """Numbers are standardised, a gap takes the median, and each level is an axis of its own."""

    def __init__(self, training: pd.DataFrame, schema: Schema) -> None:
        self._training = training
        self._features = (*schema.inputs, *schema.extras)
        self._axes = [_Axis(feature, training[feature.name]) for feature in self._features]
        self._points = self._place(training)

    def distance(self, rows: pd.DataFrame) -> Floats:
        return np.concatenate([[], *(np.sqrt(part.min(axis=1)) for part in self._squares(rows))])

    def nearest(self, rows: pd.DataFrame, count: int) -> NDArray[np.intp]:
        """Return the positions of each row's nearest training rows, the nearest first."""
        found = []
        for squares in self._squares(rows):
            order = []
            for _ in range(count):
                order.append(squares.argmin(axis=1))
                squares[np.arange(len(squares)), order[-1]] = np.inf
            found.append(np.column_stack(order))
        return np.vstack(found) if found else np.empty((0, count), np.intp)

    def usual_distance(self) -> float:
        """How far held-out mixes lay from the rest: the distance that was validated."""
        training = self._training
        of_the_mix = [feature.name for feature in self._features if not feature.condition]
        held_out_by = ["source"] if training["source"].nunique() > 1 else of_the_mix
        groups = training.groupby(held_out_by or training.index, dropna=False).ngroup().to_numpy()
        sample = np.unique(np.linspace(0, len(groups) - 1, SAMPLE_ROWS).astype(int))
        squares = np.vstack(list(self._squares(training.iloc[sample])))
        squares[groups[sample, None] == groups] = squares.max()
        return float(np.sqrt(np.quantile(squares.min(axis=1), USUAL_SHARE))) + 1e-3

    def typical_row(self) -> object:
        """The most complete of the rows nearest to the middle of the data."""
        distance = np.abs(self._points - np.median(self._points, axis=0)).sum(axis=1)
        gaps = self._training[[feature.name for feature in self._features]].isna().sum(axis=1)
        return self._training.index[np.lexsort((distance, gaps))[0]]

    def _place(self, rows: pd.DataFrame) -> Floats:
        return np.hstack([axis.place(rows[axis.name]) for axis in self._axes])

    def _squares(self, rows: pd.DataFrame) -> Iterator[Floats]:
        points, lengths = self._place(rows), (self._points**2).sum(axis=1)
        for start in range(0, len(points), CHUNK_ROWS):
            chunk = points[start : start + CHUNK_ROWS]
            squares = chunk @ (-2 * self._points.T)
            squares += lengths
            squares += (chunk**2).sum(axis=1)[:, None]
            yield np.abs(squares, out=squares)  # Rounding can leave a zero just below zero.


class _Axis:
    def __init__(self, feature: Feature, seen: pd.Series) -> None:
        self.name = feature.name
        self._levels = seen.unique() if feature.categorical else None
        if self._levels is None:
            logarithmic = (feature.log_axis or feature.law == Law.AGE) and seen.min() > 0
            self._floor = seen.min() if logarithmic else None
            values = self._even(seen)
            self._middle = np.nanmedian(values)
            self._scale = np.nan_to_num(values - self._middle).std() or 1.0

    def place(self, values: pd.Series) -> Floats:
        if self._levels is not None:
            codes = pd.Index(self._levels).get_indexer(values)
            return np.asarray(codes[:, None] == np.arange(len(self._levels)), dtype=float)
        return np.nan_to_num((self._even(values) - self._middle) / self._scale)[:, None]

    def _even(self, values: pd.Series) -> Floats:
        numbers: Floats = values.to_numpy(float)
        return numbers if self._floor is None else np.log(np.maximum(numbers, self._floor))
