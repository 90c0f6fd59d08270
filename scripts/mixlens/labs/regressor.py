"""The recommended model, and its view of a lab that it has never seen."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.ensemble import ExtraTreesRegressor

from .encoding import Floats, InputEncoder, Positions, TargetScale
from .process import Kernel, SharedCurve, fit_kernel

# A Gaussian process costs the cube of its rows, so each step has a limit.
MAX_KERNEL_ROWS = 700
MAX_CURVE_ROWS = 1500
MAX_LAB_ROWS = 500
MAX_TREE_ROWS = 10_000
CHUNK_ROWS = 500


@dataclass(frozen=True)
class Forecast:
    """A centre and a spread for each row, on the scale that the model works in."""

    centre: Floats
    spread: Floats
    scale: TargetScale
    trial_mixes: int

    def take(self, rows: Positions) -> "Forecast":
        """The forecast for these rows alone."""
        return Forecast(self.centre[rows], self.spread[rows], self.scale, self.trial_mixes)

    @property
    def prediction(self) -> Floats:
        """The point prediction, in the target's units."""
        return self.scale.decode(self.centre)

    def surprise(self, measured: Floats) -> Floats:
        """How many spreads each measurement lies from its centre."""
        return np.abs(self.scale.encode(measured) - self.centre) / self.spread

    def bounds(self, spreads: float) -> tuple[Floats, Floats]:
        """The values that lie so many spreads below and above the centre."""
        margin = spreads * self.spread
        return self.scale.decode(self.centre - margin), self.scale.decode(self.centre + margin)


@dataclass(frozen=True)
class NewLab:
    """Some mixes, as they would turn out in one unseen lab."""

    kernel: Kernel
    scale: TargetScale
    points: Floats
    centre: Floats
    variance: Floats
    explained: Floats
    _covariances: dict[int, Floats] = field(default_factory=dict, repr=False)

    def take(self, rows: Positions) -> "NewLab":
        """The same view of fewer rows, so that one costly view can serve many sources."""
        arrays = (self.points, self.centre, self.variance, self.explained)
        return NewLab(self.kernel, self.scale, *(array[rows] for array in arrays))

    def given(self, trials: ArrayLike = (), measured: ArrayLike = ()) -> Forecast:
        """Forecast every row, once the rows at positions `trials` have been `measured`."""
        rows, values = np.asarray(trials, dtype=np.intp), np.asarray(measured, dtype=float)
        if rows.shape != values.shape:
            raise ValueError("each trial mix needs exactly one measurement")
        if not len(rows):
            return Forecast(self.centre, np.sqrt(self.variance), self.scale, 0)
        cross = np.array([self._covariance_with(row) for row in rows.tolist()])
        gain = np.linalg.inv(cross[:, rows] + self.kernel.noise * np.eye(len(rows))) @ cross
        centre = self.centre + (self.scale.encode(values) - self.centre[rows]) @ gain
        variance = self.variance - (gain * cross).sum(axis=0)
        return Forecast(centre, np.sqrt(variance), self.scale, len(rows))

    def _covariance_with(self, row: int) -> Floats:
        if row not in self._covariances:
            mix = self.points[[row]]
            prior = self.kernel.shared(mix, self.points) + self.kernel.within_lab(mix, self.points)
            self._covariances[row] = prior[0] - self.explained @ self.explained[row]
        return self._covariances[row]


class LabRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """A Gaussian process and extremely randomised trees, plus each lab's own effects."""

    def __init__(self, random_state: int = 0) -> None:
        self.random_state = random_state

    def fit(self, X: pd.DataFrame, y: ArrayLike, sources: ArrayLike | None = None) -> Self:
        target = np.asarray(y, dtype=float)
        self.encoder_ = InputEncoder(X)
        self.scale_ = TargetScale.of(target, logarithmic=bool(target.min() > 0))
        points, target = self.encoder_.encode(X), self.scale_.encode(target)
        members = {} if sources is None else rows_by_source(sources)
        if len(members) < 2:
            members = {}
        labs = np.arange(len(X))
        for rows in members.values():
            labs[rows] = rows[0]
        order = np.random.default_rng(self.random_state).permutation(len(X))
        few, many = order[:MAX_KERNEL_ROWS], order[:MAX_CURVE_ROWS]
        self.kernel_ = fit_kernel(points[few], target[few], labs[few], self.encoder_.owners)
        self.curve_ = SharedCurve(self.kernel_, points[many], target[many], labs[many])
        residuals = target - np.concatenate([self.curve_.mean(c) for c in _chunks(points)])
        self.labs_ = {}
        for source, rows in members.items():
            known = rows[:MAX_LAB_ROWS]
            covariance = self.kernel_.within_lab(points[known], points[known])
            covariance += self.kernel_.noise * np.eye(len(known))
            self.labs_[source] = points[known], np.linalg.solve(covariance, residuals[known])
        self.trees_ = ExtraTreesRegressor(
            100,
            max_features=0.5,
            bootstrap=len(X) > MAX_TREE_ROWS,
            max_samples=MAX_TREE_ROWS if len(X) > MAX_TREE_ROWS else None,
            random_state=self.random_state,
        ).fit(points, target - self._lab_effects(points, sources))
        return self

    def predict(self, X: pd.DataFrame, sources: ArrayLike | None = None) -> Floats:
        points = self.encoder_.encode(X)
        return self.scale_.decode(self._centre(points) + self._lab_effects(points, sources))

    def new_lab(self, X: pd.DataFrame) -> NewLab:
        points = self.encoder_.encode(X)
        explained = np.concatenate([self.curve_.explained(chunk) for chunk in _chunks(points)])
        variance = self.kernel_.variance(points) - np.einsum("ij,ij->i", explained, explained)
        return NewLab(self.kernel_, self.scale_, points, self._centre(points), variance, explained)

    def _centre(self, points: Floats) -> Floats:
        curve = np.concatenate([self.curve_.mean(chunk) for chunk in _chunks(points)])
        return np.asarray((curve + self.trees_.predict(points)) / 2)

    def _lab_effects(self, points: Floats, sources: ArrayLike | None) -> Floats:
        effects = np.zeros(len(points))
        for source, rows in ({} if sources is None else rows_by_source(sources)).items():
            if source in self.labs_:
                known, weights = self.labs_[source]
                effects[rows] = self.kernel_.within_lab(points[rows], known) @ weights
        return effects


def rows_by_source(sources: ArrayLike) -> dict[str, Positions]:
    """The positions of each source's rows."""
    names = pd.Series(np.asarray(sources, dtype=object))
    return dict(names.groupby(names).indices)


def _chunks(points: Floats) -> list[Floats]:
    return np.split(points, range(CHUNK_ROWS, len(points), CHUNK_ROWS))
