"""The prior: how alike two results are, before any is seen.

    result = level(mix) + sum over ramps of positive(slope(mix)) * ramp + scatter

The level and each slope are Gaussian processes over the inputs that have no law. Each is a curve
that all labs share, plus a curve of the lab's own. The scatter is partly the batch's, which all
ages of a mix share, and partly the test's.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from .encoding import Points
from .forecast import Floats, Positions

#: The number of a curve's first part of bends.
FIRST_BENDS = 3


@dataclass(frozen=True)
class Curve:
    """A constant, a linear trend, a wave in each input alone, and Matern 3/2 bends in all."""

    #: The variance of each of those parts (rows) in the level and in each law's slopes.
    amounts: Floats
    #: Inverse squared length scales: of the numbers, then of the categories.
    relevance: Floats
    #: The column of `amounts` that each coefficient takes.
    owners: Positions
    #: The correlation of the coefficients: neighbouring ramps have like slopes.
    correlation: Floats
    frequencies: Floats
    #: The relevance in a fifth part, if there is one: more bends, over a shorter range.
    fine_relevance: Floats | None = None

    @cached_property
    def covariances(self) -> Floats:
        """The coefficients' covariance in each part."""
        return self.amounts[:, self.owners, None] * self.correlation

    def variance(self, points: Points) -> Floats:
        numeric, by_category = np.split(self.relevance, [points.numbers.shape[1]])
        shapes = (1, points.numbers**2 @ numeric + by_category.sum(), numeric.sum())
        parts = ((points.basis @ self.covariances) * points.basis).sum(axis=2)
        smooth = [shape * part for shape, part in zip(shapes, parts[:FIRST_BENDS], strict=True)]
        return np.asarray(np.sum([*smooth, *parts[FIRST_BENDS:]], axis=0))


class Cross:
    """A curve between the points `a` and `b`, with each pair's part multiplied by `weight`."""

    def __init__(self, curve: Curve, a: Points, b: Points, weight: Floats | None = None) -> None:
        products, distances = _compare(a, b, curve.relevance)
        repeated = np.repeat(curve.relevance[: a.numbers.shape[1]], 2 * len(curve.frequencies))
        waves = (a.waves(curve.frequencies) * repeated) @ b.waves(curve.frequencies).T
        apart = [distances]
        if curve.fine_relevance is not None:
            apart.append(_compare(a, b, curve.fine_relevance)[1])

        self.decays: list[Floats] = [np.exp(-far) for far in apart]
        bends = [(1 + far) * decay for far, decay in zip(apart, self.decays, strict=True)]
        self.shapes = [np.ones_like(products), products, waves, *bends]
        if weight is not None:
            self.shapes = [weight * shape for shape in self.shapes]
        self._basis, self._loadings = a.basis, b.basis @ curve.covariances

    def part(self, number: int) -> Floats:
        """The covariance that a part would have if its shape were 1."""
        return np.asarray(self._basis @ self._loadings[number].T)

    def covariance(self) -> Floats:
        total = np.zeros_like(self.shapes[0])
        for number, shape in enumerate(self.shapes):
            total += shape * self.part(number)
        return total

    def coefficients(self, weights: Floats) -> Floats:
        """How far the coefficients at `a` move when the results at `b` have these weights."""
        loadings = weights[:, None] * self._loadings
        return np.asarray(
            np.sum([shape @ loadings[n] for n, shape in enumerate(self.shapes)], axis=0)
        )


def _compare(a: Points, b: Points, relevance: Floats) -> tuple[Floats, Floats]:
    """The inner products and the distances between two sets of points."""
    numeric, by_category = np.split(relevance, [a.numbers.shape[1]])
    products = (a.numbers * numeric) @ b.numbers.T
    for column, weight in enumerate(by_category):
        products += weight * (a.codes[:, column, None] == b.codes[:, column])
    squares = (a.numbers**2 @ numeric + 2 * by_category.sum())[:, None] - 2 * products
    squares += b.numbers**2 @ numeric
    return products, np.sqrt(np.abs(squares))  # rounding can leave a zero just below zero


@dataclass(frozen=True)
class Kernel:
    """Covariances for a typical lab, and how much each known lab departs from the typical."""

    shared: Curve
    own: Curve
    batch: float
    noise: float
    #: Labs disagree more about some mixes than others. These are slopes of a log deviation.
    volatility: Floats
    noise_by_place: Floats
    #: Log deviations, so that one erratic lab does not blur what the others show.
    own_by_lab: Floats
    scatter_by_lab: Floats
    #: The prior mean of a slope, and the width of the bend that keeps it positive.
    typical_slope: float = 1.0
    softness: float = 0.1
    #: A fit makes up for that bend in so many rounds, or until it moves by less than this.
    rounds: int = 4
    settled: float = 0.003
    #: How erratic a lab is shows in its results. The prior counts for so many of them.
    prior_results: float = 4.0
    jitter: float = 1e-6

    def for_one_lab(self) -> Self:
        """The kernel of a table whose one lab can't be told from the shared curve."""
        return replace(self, own=replace(self.own, amounts=0 * self.own.amounts))

    def prior_coefficients(self) -> Floats:
        return np.asarray(self.typical_slope * (self.shared.owners > 0))

    def centre(self, points: Points, coefficients: Floats) -> Floats:
        slopes = self.softness * np.logaddexp(0, coefficients[:, 1:] / self.softness)
        terms = np.column_stack([coefficients[:, 0], slopes]) * points.basis
        return np.asarray(points.offset + terms.sum(axis=1))

    def bend(self, points: Points, coefficients: Floats) -> Floats:
        """What the trees, and keeping the slopes positive, add to the linear model."""
        return np.asarray(
            self.centre(points, coefficients) - (coefficients * points.basis).sum(axis=1)
        )

    def own_scale(self, points: Points) -> Floats:
        return np.asarray(
            np.exp(points.numbers @ self.volatility + np.append(self.own_by_lab, 0)[points.lab])
        )

    def own_weight(self, a: Points, b: Points) -> Floats:
        return np.asarray(
            np.outer(self.own_scale(a), self.own_scale(b)) * (a.lab[:, None] == b.lab)
        )

    def within_lab(self, a: Points, b: Points) -> Cross:
        return Cross(self.own, a, b, self.own_weight(a, b))

    def variance(self, points: Points) -> Floats:
        """Prior variance without the scatter."""
        own = self.own_scale(points) ** 2 * self.own.variance(points)
        return self.shared.variance(points) + own

    def scatter_scale(self, points: Points) -> Floats:
        by_mix = points.numbers @ self.volatility + points.places @ self.noise_by_place
        return np.asarray(
            points.reach * np.exp(by_mix + np.append(self.scatter_by_lab, 0)[points.lab])
        )

    def scatter_variance(self, points: Points) -> Floats:
        return (self.batch + self.noise) * self.scatter_scale(points) ** 2

    def scatter(self, points: Points) -> Floats:
        """The covariance of the scatter in some results."""
        scale = self.scatter_scale(points)
        same = (points.mix[:, None] == points.mix) & (points.lab[:, None] == points.lab)
        by_test = np.diag(self.noise * scale**2 + self.jitter)
        return np.asarray(self.batch * same * np.outer(scale, scale) + by_test)
