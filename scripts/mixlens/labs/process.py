"""A Gaussian process for rows that come from labs.

    target = shared curve(mix) + volatility(mix) * (lab's offset + lab's own curve(mix) + noise)

Volatility lets labs disagree more about some mixes than others. Each lab also has its own
amount of curve and of noise, so that one erratic lab does not blur what the others show.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_solve, cholesky, lapack, solve_triangular
from scipy.optimize import Bounds, minimize
from scipy.sparse import csr_array

from .encoding import Floats, Positions

JITTER = 1e-6
MAX_ITERATIONS = 30
MAX_PRIOR_DEVIATIONS = 5


@dataclass(frozen=True)
class Curve:
    """A linear trend plus Matern 3/2 bends. Relevance is an inverse squared length scale."""

    trend: float
    bends: float
    relevance: Floats

    def __call__(self, a: Floats, b: Floats) -> Floats:
        products, squares = self.geometry(a, b)
        distances = np.sqrt(squares)
        matern: Floats = (1 + distances) * np.exp(-distances)
        return self.trend * products + self.bends * matern

    def variance(self, points: Floats) -> Floats:
        return self.trend * (points**2 @ self.relevance) + self.bends

    def geometry(self, a: Floats, b: Floats) -> tuple[Floats, Floats]:
        """Inner products and squared distances, with each coordinate weighted by its relevance."""
        products = (a * self.relevance) @ b.T
        squares = (a**2 @ self.relevance)[:, None] + b**2 @ self.relevance - 2 * products
        return products, np.abs(squares)  # rounding can leave a zero just below zero


@dataclass(frozen=True)
class Kernel:
    """Covariances for a typical lab, and how much each known lab departs from the typical."""

    shared: Curve
    own: Curve
    offset: float
    noise: float
    volatility_slopes: Floats
    curve_by_lab: Floats
    noise_by_lab: Floats

    def volatility(self, points: Floats) -> Floats:
        return np.exp(points @ self.volatility_slopes)

    def between_labs(self, a: Floats, b: Floats) -> Floats:
        """Covariance of any two mixes. The constant stands for the unknown overall mean."""
        return 1 + self.shared(a, b)

    def within_lab(self, a: Floats, b: Floats, lab: int | None = None) -> Floats:
        """The further covariance of two mixes from one lab."""
        amount = 1 if lab is None else self.curve_by_lab[lab]
        volatility = np.outer(self.volatility(a), self.volatility(b))
        return volatility * (self.offset + amount * self.own(a, b))

    def noise_variance(self, points: Floats, lab: Positions | int | None = None) -> Floats:
        amount = 1 if lab is None else self.noise_by_lab[lab]
        return self.noise * amount * self.volatility(points) ** 2 + JITTER

    def variance(self, points: Floats) -> Floats:
        """Prior variance of a measurement in a typical lab."""
        own = self.volatility(points) ** 2 * (self.offset + self.own.variance(points))
        return 1 + self.shared.variance(points) + own + self.noise_variance(points)


class SharedCurve:
    """The posterior of what all labs have in common."""

    def __init__(self, kernel: Kernel, points: Floats, y: Floats, labs: Positions) -> None:
        covariance = kernel.between_labs(points, points)
        covariance += np.diag(kernel.noise_variance(points, labs))
        for lab in np.unique(labs):
            rows = np.flatnonzero(labs == lab)
            covariance[np.ix_(rows, rows)] += kernel.within_lab(points[rows], points[rows], lab)
        self._kernel = kernel
        self._points = points
        self._factor = cholesky(covariance, lower=True)
        self._weights: Floats = cho_solve((self._factor, True), y)

    def mean(self, points: Floats) -> Floats:
        return self._kernel.between_labs(points, self._points) @ self._weights

    def explained(self, points: Floats) -> Floats:
        """Rows whose inner products are the covariance that the training data have removed."""
        cross = self._kernel.between_labs(points, self._points)
        return np.asarray(solve_triangular(self._factor, cross.T, lower=True).T)


class Evidence:
    """How well a kernel explains some rows, as a function of its parameters' logarithms.

    `labs` numbers each row's lab below `lab_count`; `owners` numbers each coordinate's input.
    """

    def __init__(
        self, points: Floats, y: Floats, labs: Positions, lab_count: int, owners: Positions
    ) -> None:
        self._points, self._y, self._labs = points, y, labs
        self._lab_count, self._owners = lab_count, owners
        self._lab_mates = np.nonzero(labs[:, None] == labs)
        inputs = owners[-1] + 1
        # Log-normal priors, as (medians, deviation of the logarithm). The target's variance is 1.
        priors = [
            ([0.1, 0.4], 1.0),  # shared trend and bends
            ([0.05, 0.15], 1.0),  # a lab's own trend and bends
            ([0.3, 0.05], 1.0),  # offset and noise
            ([1 / inputs] * inputs, 1.0),  # relevance to the shared curve
            ([1 / inputs] * inputs, 1.0),  # relevance to a lab's own curve
            ([1.0] * len(owners), 0.4 / np.sqrt(inputs)),  # volatility
            ([1.0] * lab_count, 0.7),  # curve by lab
            ([1.0] * lab_count, 1.0),  # noise by lab
        ]
        sizes = [len(medians) for medians, _ in priors]
        self._splits = np.cumsum(sizes)[:-1]
        self.prior_mean: Floats = np.log(np.concatenate([medians for medians, _ in priors]))
        self.prior_deviation: Floats = np.repeat([deviation for _, deviation in priors], sizes)

    def kernel(self, logs: Floats) -> Kernel:
        shared, own, (offset, noise), relevance, own_relevance, volatility, curves, noises = (
            np.split(np.exp(logs), self._splits)
        )
        return Kernel(
            shared=Curve(shared[0], shared[1], relevance[self._owners]),
            own=Curve(own[0], own[1], own_relevance[self._owners]),
            offset=offset,
            noise=noise,
            volatility_slopes=np.log(volatility),
            curve_by_lab=curves,
            noise_by_lab=noises,
        )

    def most_probable_kernel(self) -> Kernel:
        """Maximise evidence times prior, starting from the prior's medians."""

        # Measured in prior deviations and per row, so that the first step is a modest one.
        def objective(steps: Floats) -> tuple[float, Floats]:
            loss, gradient = self.loss(self.prior_mean + self.prior_deviation * steps)
            rows, penalty = len(self._y), float(steps @ steps) / 2
            return (loss + penalty) / rows, (self.prior_deviation * gradient + steps) / rows

        best = minimize(
            objective,
            np.zeros_like(self.prior_mean),
            jac=True,
            method="L-BFGS-B",
            bounds=Bounds(-MAX_PRIOR_DEVIATIONS, MAX_PRIOR_DEVIATIONS),
            options={"maxiter": MAX_ITERATIONS, "ftol": 1e-4},
        )
        return self.kernel(self.prior_mean + self.prior_deviation * best.x)

    def loss(self, logs: Floats) -> tuple[float, Floats]:
        """The negative log marginal likelihood, up to a constant, and its gradient."""
        kernel, points, mates = self.kernel(logs), self._points, self._lab_mates
        first, second = mates
        shared = _Pairs(kernel.shared, points)
        own = _Pairs(kernel.own, points, mates)
        volatility = kernel.volatility(points)
        offset_scale = volatility[first] * volatility[second]
        curve_scale = offset_scale * kernel.curve_by_lab[self._labs[first]]
        offsets, curves = offset_scale * kernel.offset, curve_scale * own.covariance
        noises = kernel.noise_variance(points, self._labs)

        covariance = 1 + shared.covariance
        covariance[mates] += offsets + curves
        covariance[np.diag_indices_from(covariance)] += noises
        loss, slope = _gaussian_loss(covariance, self._y)

        mate_slope = slope[mates]
        by_offset = np.bincount(first, mate_slope * offsets)
        by_curve = np.bincount(first, mate_slope * curves)
        by_noise = slope.diagonal() * (noises - JITTER)
        by_shared, by_relevance = shared.gradient(slope)
        by_own, by_own_relevance = own.gradient(mate_slope * curve_scale)
        return loss, np.r_[
            by_shared,
            by_own,
            by_offset.sum(),
            by_noise.sum(),
            np.bincount(self._owners, by_relevance),
            np.bincount(self._owners, by_own_relevance),
            2 * (by_offset + by_curve + by_noise) @ points,
            np.bincount(self._labs, by_curve, self._lab_count),
            np.bincount(self._labs, by_noise, self._lab_count),
        ]


class _Pairs:
    """A curve's covariance over all pairs of points, or `only` some, kept for its gradient."""

    def __init__(
        self, curve: Curve, points: Floats, only: tuple[Positions, ...] | None = None
    ) -> None:
        self._curve, self._points, self._only = curve, points, only
        products, squares = curve.geometry(points, points)
        if only is not None:
            products, squares = products[only], squares[only]
        distances = np.sqrt(squares)
        self._decay = curve.bends * np.exp(-distances)
        self._bends = (1 + distances) * self._decay
        self.covariance = curve.trend * products + self._bends

    def gradient(self, slope: Floats) -> tuple[list[float], Floats]:
        """Chain the loss's `slope` in each covariance to log (trend, bends) and log relevance."""
        curve, points = self._curve, self._points
        plain, decayed = slope, slope * self._decay
        if self._only is not None:
            plain, decayed = csr_array((plain, self._only)), csr_array((decayed, self._only))
        by_trend = curve.trend * curve.relevance * (points * (plain @ points)).sum(axis=0)
        # Half the weighted sum of squared differences, without forming the differences.
        differences = decayed.sum(axis=1) @ points**2 - (points * (decayed @ points)).sum(axis=0)
        by_bends = float(np.vdot(slope, self._bends))
        return [by_trend.sum(), by_bends], by_trend - curve.relevance * differences


def _gaussian_loss(covariance: Floats, y: Floats) -> tuple[float, Floats]:
    """The negative log density of `y`, and its slope in each entry of the covariance."""
    factor = cholesky(covariance, lower=True)
    weights = cho_solve((factor, True), y)
    lower_inverse = lapack.dpotri(factor, lower=True)[0]
    inverse = lower_inverse + np.tril(lower_inverse, -1).T
    loss = y @ weights / 2 + np.log(factor.diagonal()).sum()
    return loss, (inverse - np.outer(weights, weights)) / 2
