"""The recommended model, and its view of a lab that it has never seen."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.ensemble import ExtraTreesRegressor, GradientBoostingRegressor, VotingRegressor
from threadpoolctl import threadpool_limits

from .encoding import Floats, InputEncoder, Positions, TargetScale
from .process import Evidence, Kernel, SharedCurve

# Trees mistake some of the labs' effects for the mixes', so their guess is shrunk to the mean.
TRUST_IN_TREES = 2 / 3

# A Gaussian process costs the cube of its rows, so each step has a limit.
MAX_KERNEL_ROWS = 700
MAX_CURVE_ROWS = 1500
MAX_LAB_ROWS = 500
MAX_TREE_ROWS = 10_000
RUN_ROWS = 20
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
class LabView:
    """Some mixes, as they would turn out in one unseen lab."""

    kernel: Kernel
    scale: TargetScale
    points: Floats
    centre: Floats
    variance: Floats
    noise: Floats
    explained: Floats
    _covariances: dict[int, Floats] = field(default_factory=dict, init=False, repr=False)

    def take(self, rows: Positions) -> "LabView":
        """The same view of fewer rows, so that one costly view can serve many sources."""
        arrays = ("points", "centre", "variance", "noise", "explained")
        return replace(self, **{name: getattr(self, name)[rows] for name in arrays})

    def given(self, trials: ArrayLike = (), measured: ArrayLike = ()) -> Forecast:
        """Forecast every row, once the rows at positions `trials` have been `measured`."""
        rows, values = np.asarray(trials, dtype=np.intp), np.asarray(measured, dtype=float)
        if rows.shape != values.shape or not np.isfinite(values).all():
            raise ValueError("each trial mix needs one finite measurement")
        if not len(rows):
            return Forecast(self.centre, np.sqrt(self.variance), self.scale, 0)
        cross = np.array([self._covariance_with(row) for row in rows.tolist()])
        gain = np.linalg.inv(cross[:, rows] + np.diag(self.noise[rows])) @ cross
        centre = self.centre + (self.scale.encode(values) - self.centre[rows]) @ gain
        variance = self.variance - (gain * cross).sum(axis=0)
        return Forecast(centre, np.sqrt(variance), self.scale, len(rows))

    def _covariance_with(self, row: int) -> Floats:
        if row not in self._covariances:
            mix = self.points[[row]]
            prior = self.kernel.between_labs(mix, self.points)
            prior += self.kernel.within_lab(mix, self.points)
            self._covariances[row] = prior[0] - self.explained @ self.explained[row]
        return self._covariances[row]


class _LabEffect:
    """The posterior of one known lab's offset and own curve, given its residuals."""

    def __init__(self, kernel: Kernel, lab: int, points: Floats, residuals: Floats) -> None:
        noise = np.diag(kernel.noise_variance(points, lab))
        self._kernel, self._lab, self._points = kernel, lab, points
        self._weights = np.linalg.solve(kernel.within_lab(points, points, lab) + noise, residuals)

    def mean(self, points: Floats) -> Floats:
        return self._kernel.within_lab(points, self._points, self._lab) @ self._weights


class LabRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Trees make a first guess; a Gaussian process that knows of labs models what they leave.

    Trees are safe far from the data but coarse near it, and the process is the reverse.
    """

    def __init__(self, random_state: int = 0) -> None:
        self.random_state = random_state

    def fit(self, X: pd.DataFrame, y: ArrayLike, sources: ArrayLike | None = None) -> Self:
        """Learn from numeric columns, which may have gaps, and from columns of categories."""
        measured = np.asarray(y, dtype=float)
        if measured.shape != (len(X),) or not np.isfinite(measured).all():
            raise ValueError("each row needs one finite target value")
        members = _rows_by_optional_source(sources, len(X))
        if len(members) < 2:
            members = {}  # a lone lab's effects can't be told from the shared curve
        self.encoder_, self.scale_ = InputEncoder(X), TargetScale.of(measured)
        # Threads would change the rounding, and with it the path of the kernel search.
        with threadpool_limits(1):
            self._learn(self.encoder_.encode(X), self.scale_.encode(measured), members)
        return self

    def predict(self, X: pd.DataFrame, sources: ArrayLike | None = None) -> Floats:
        """Predict each row in its source's lab if `fit` saw that source, else in a new lab."""
        points = self.encoder_.encode(X)
        centre = self._centre(points)
        for source, rows in _rows_by_optional_source(sources, len(X)).items():
            if source in self.labs_:
                centre[rows] += _in_chunks(self.labs_[source].mean, points[rows])
        return self.scale_.decode(centre)

    def new_lab(self, X: pd.DataFrame) -> LabView:
        """Do the costly part of forecasting these rows in one unseen lab."""
        points = self.encoder_.encode(X)
        explained = _in_chunks(self.curve_.explained, points)
        variance = self.kernel_.variance(points) - np.einsum("ij,ij->i", explained, explained)
        centre, noise = self._centre(points), self.kernel_.noise_variance(points)
        return LabView(self.kernel_, self.scale_, points, centre, variance, noise, explained)

    def _learn(self, points: Floats, y: Floats, members: dict[str, Positions]) -> None:
        generator = np.random.default_rng(self.random_state)
        labs = np.arange(len(y))  # without sources, each row is a lab of its own
        for lab, rows in enumerate(members.values()):
            labs[rows] = lab

        # The kernel is fitted to the target itself: residuals on the trees' own training rows
        # would understate how much labs differ.
        rows = _sample_by_lab(labs, generator)
        evidence = Evidence(points[rows], y[rows], labs[rows], labs.max() + 1, self.encoder_.owners)
        self.kernel_ = evidence.most_probable_kernel()

        rows = generator.permutation(len(y))[:MAX_TREE_ROWS]
        self.trees_ = _trees(self.random_state, len(rows)).fit(points[rows], y[rows])

        rows = rows[:MAX_CURVE_ROWS]
        remainder = y[rows] - self._first_guess(points[rows])
        self.curve_ = SharedCurve(self.kernel_, points[rows], remainder, labs[rows])

        residuals = y - self._centre(points)
        self.labs_ = {}
        for lab, (source, own) in enumerate(members.items()):
            rows = generator.permutation(own)[:MAX_LAB_ROWS]
            self.labs_[source] = _LabEffect(self.kernel_, lab, points[rows], residuals[rows])

    def _first_guess(self, points: Floats) -> Floats:
        guess: Floats = self.trees_.predict(points)
        return TRUST_IN_TREES * guess

    def _centre(self, points: Floats) -> Floats:
        return self._first_guess(points) + _in_chunks(self.curve_.mean, points)


def rows_by_source(sources: ArrayLike) -> dict[str, Positions]:
    """The positions of each source's rows, in ascending order."""
    names = pd.Series(np.asarray(sources, dtype=object))
    return dict(names.groupby(names).indices)


def _rows_by_optional_source(sources: ArrayLike | None, rows: int) -> dict[str, Positions]:
    if sources is None:
        return {}
    if np.shape(sources) != (rows,) or pd.isna(np.asarray(sources)).any():
        raise ValueError("each row needs one source")
    return rows_by_source(sources)


def _sample_by_lab(labs: Positions, generator: np.random.Generator) -> Positions:
    """Take rows in runs from one lab at a time: scattered rows would not reveal lab effects."""
    shuffled = generator.permutation(len(labs))
    run = pd.Series(shuffled).groupby(labs[shuffled]).cumcount().to_numpy() // RUN_ROWS
    turn = generator.permutation(labs.max() + 1)[labs[shuffled]]
    return shuffled[np.lexsort((turn, run))[:MAX_KERNEL_ROWS]]


def _trees(seed: int, rows: int) -> VotingRegressor:
    # Leaves of several rows leave residuals from which a lab's effects can still be read.
    common = {"min_samples_leaf": 3, "max_features": 1 / 3, "random_state": seed}
    subsample = 0.6 if rows > 1 else 1.0  # scikit-learn needs a row left over
    boosted = GradientBoostingRegressor(
        n_estimators=150, learning_rate=0.04, max_depth=4, subsample=subsample, **common
    )
    return VotingRegressor([("boosted", boosted), ("bagged", ExtraTreesRegressor(60, **common))])


def _in_chunks(function: Callable[[Floats], Floats], points: Floats) -> Floats:
    chunks = np.split(points, range(CHUNK_ROWS, len(points), CHUNK_ROWS))
    return np.concatenate([function(chunk) for chunk in chunks])
