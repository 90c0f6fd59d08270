"""One lab: what the table and its own results say that mixes will give there."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.linalg import block_diag

from .encoding import NEW_LAB, InputEncoder, Points
from .forecast import Floats, Forecast, Positions, TargetScale
from .kernel import Cross, Kernel
from .posterior import Belief
from .trees import SmoothTrees

CHUNK_ROWS = 250


@dataclass(frozen=True)
class Lab:
    """Set up once from its results. `LabRegressor.lab` makes one."""

    encoder: InputEncoder
    scale: TargetScale
    kernel: Kernel
    belief: Belief
    trees: SmoothTrees | None = None
    #: The last so many anchors are this lab's results.
    results: int = 0
    #: The sum of their squared surprises, each of which is 1 in a typical lab.
    misfit: float = 0.0
    trial_mixes: int = 0
    number: int = NEW_LAB
    own_lab: bool = False
    #: For a table without labs: the kernel under which trial mixes may come from another lab.
    trial_kernel: Kernel | None = None

    def encode(self, X: pd.DataFrame) -> Points:
        points = self.encoder.encode(X, self.number)
        return self.trees.added_to(points) if self.trees else points

    def forecast(self, X: pd.DataFrame) -> Forecast:
        points = self.encode(X)
        starts = range(0, max(len(X), 1), CHUNK_ROWS)
        parts = [LabView(self, points[start : start + CHUNK_ROWS]).forecast for start in starts]
        centre, spread = np.hstack([(part.centre, part.spread) for part in parts])
        return replace(parts[0], centre=centre, spread=spread)

    def view(self, X: pd.DataFrame) -> "LabView":
        """These mixes jointly, for choosing trials and replaying them."""
        return LabView(self, self.encode(X))

    def sharing_with(self, trees: SmoothTrees) -> "Lab":
        """This lab, expecting before its trials a weighted mean of the process and the trees."""
        kept = 1 - trees.share
        kernel = replace(self.kernel, typical_slope=kept * self.kernel.typical_slope)
        belief = replace(self.belief, weights=kept * self.belief.weights)
        return replace(self, kernel=kernel, belief=belief, trees=trees)

    def before_trials(self) -> "Lab":
        """This lab as it must be taken once trial mixes are given."""
        if self.trial_kernel is None:
            return self
        return replace(self, kernel=self.trial_kernel, trial_kernel=None, own_lab=False)

    def given(self, points: Points, y: Floats) -> "Lab":
        """This lab once it has measured `y`, on the model's scale, at these points."""
        lab, old = self.before_trials(), self.belief
        view = LabView(lab, points)
        lesson = view.learn(np.arange(len(points)), y)
        weights, precision = lesson.weights, lesson.precision
        through = np.vstack([-view.gains.T, np.eye(len(points))])
        belief = Belief(
            old.anchors.followed_by(points),
            np.r_[old.weights, np.zeros(len(points))] + through @ weights,
            block_diag(old.explained, 0 * precision) + through @ precision @ through.T,
        )
        return replace(lab.counting(points, lesson.misfit), belief=belief)

    def counting(self, points: Points, misfit: float) -> "Lab":
        """This lab with its tallies raised by some results."""
        return replace(
            self,
            results=self.results + len(points),
            misfit=self.misfit + misfit,
            trial_mixes=self.trial_mixes + len(set(points.mix)),
        )

    @property
    def inflation(self) -> float:
        """How widely this lab's results scatter, in the spreads of a typical lab."""
        prior = self.kernel.prior_results
        return float(np.sqrt((prior + self.misfit) / (prior + self.results)))


class Lesson(NamedTuple):
    """What some results teach: `coefficients` and `variance` are those of every mix in the view."""

    weights: Floats
    precision: Floats
    misfit: float
    coefficients: Floats
    variance: Floats


class _Prior:
    """The prior between some points and others, which are the lab's from `first_own` on."""

    def __init__(self, kernel: Kernel, points: Points, others: Points, first_own: int = 0) -> None:
        self._own_rows = slice(first_own, None)
        self._shared = Cross(kernel.shared, points, others)
        self._own = kernel.within_lab(points, others[self._own_rows])

    def covariance(self) -> Floats:
        covariance = self._shared.covariance()
        covariance[:, self._own_rows] += self._own.covariance()
        return covariance

    def coefficients(self, weights: Floats) -> Floats:
        return self._shared.coefficients(weights) + self._own.coefficients(weights[self._own_rows])


class LabView:
    """Some mixes, as they would turn out in one lab. All but `given` is on the model's scale."""

    def __init__(self, lab: Lab, points: Points) -> None:
        kernel, belief = lab.kernel, lab.belief
        self._lab, self._points = lab, points
        self._to_anchors = _Prior(kernel, points, belief.anchors, len(belief.anchors) - lab.results)
        learned = self._to_anchors.coefficients(belief.weights)
        self._coefficients = kernel.prior_coefficients() + learned
        self._anchored = self._to_anchors.covariance()
        #: What each mix's result would take from each anchor's weight.
        self.gains: Floats = self._anchored @ belief.explained
        self._scatter = kernel.scatter_variance(points)
        self._variance = kernel.variance(points) - (self.gains * self._anchored).sum(axis=1)
        self.forecast = self._forecast(lab, self._coefficients, self._variance)

    @cached_property
    def covariance(self) -> Floats:
        """The covariance of the mixes' true values."""
        prior = _Prior(self._lab.kernel, self._points, self._points).covariance()
        return self._lab.inflation**2 * (prior - self.gains @ self._anchored.T)

    @property
    def noise(self) -> Floats:
        """The variance of a result about its mix's true value."""
        return self._lab.inflation**2 * self._scatter

    def given(self, rows: ArrayLike = (), measured: ArrayLike = ()) -> Forecast:
        """Forecast every row, once those at the positions `rows` have been `measured`."""
        rows, values = np.asarray(rows, dtype=np.intp), checked_results(measured, np.size(rows))
        if not len(rows):
            return self.forecast
        view = self._before_trials
        lesson = view.learn(rows, self._lab.scale.encode(values))
        lab = view._lab.counting(self._points[rows], lesson.misfit)
        return view._forecast(lab, lesson.coefficients, lesson.variance)

    def after(self, rows: ArrayLike, measured: ArrayLike) -> "LabView":
        """The whole view once those rows have been measured. It costs more than `given`."""
        rows, values = np.asarray(rows, dtype=np.intp), checked_results(measured, np.size(rows))
        lab = self._lab.given(self._points[rows], self._lab.scale.encode(values))
        return LabView(lab, self._points)

    def learn(self, rows: Positions, y: Floats) -> Lesson:
        """Condition on results, on the model's scale.

        A result that contradicts a law flattens a slope, and later rounds move the rest of it
        into the level.
        """
        kernel, points, gains = self._lab.kernel, self._points[rows], self.gains[rows]
        prior = _Prior(kernel, self._points, points)
        cross = prior.covariance() - self._anchored @ gains.T
        covariance = cross[rows] + kernel.scatter(points)
        precision: Floats = np.asarray(np.linalg.inv(covariance), dtype=float)
        coefficients = self._coefficients
        surprise = y - (coefficients[rows] * points.basis).sum(axis=1)
        bend = kernel.bend(points, coefficients[rows])
        for _ in range(kernel.rounds):
            weights = precision @ (surprise - bend)
            coefficients = self._coefficients + prior.coefficients(weights)
            coefficients -= self._to_anchors.coefficients(weights @ gains)
            before, bend = bend, kernel.bend(points, coefficients[rows])
            if np.abs(bend - before).max() < kernel.settled:
                break
        telling = weights * (points.reach > 0)  # a ratio without a dose teaches nothing
        misfit = float(telling @ covariance @ telling)
        variance = self._variance - ((cross @ precision) * cross).sum(axis=1)
        return Lesson(weights, precision, misfit, coefficients, variance)

    @cached_property
    def _before_trials(self) -> "LabView":
        lab = self._lab.before_trials()
        return self if lab is self._lab else LabView(lab, self._points)

    def _forecast(self, lab: Lab, coefficients: Floats, variance: Floats) -> Forecast:
        centre = lab.kernel.centre(self._points, coefficients)
        spread = lab.inflation * np.sqrt(np.maximum(variance, 0) + self._scatter)
        return Forecast(centre, spread, lab.scale, lab.trial_mixes, lab.own_lab)


def checked_results(measured: ArrayLike, rows: int) -> Floats:
    values = np.asarray(measured, dtype=float)
    if values.shape != (rows,) or not np.isfinite(values).all():
        raise ValueError("each row needs one finite measurement")
    return values
