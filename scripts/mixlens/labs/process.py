"""A Gaussian process for rows that come from labs.

    target = shared curve(mix) + the lab's offset + the lab's own curve(mix) + noise

Each curve is a linear trend plus a Matern process with one length scale per input.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_solve, cholesky, lapack, solve_triangular
from scipy.optimize import minimize

from .encoding import Floats, Positions

# Prior medians, as shares of the target's variance.
PRIOR_VARIANCES = {
    "curve": 0.4,
    "trend": 0.1,
    "offset": 0.3,
    "lab_curve": 0.15,
    "lab_trend": 0.05,
    "noise": 0.05,
}
VARIANCE_PRIOR_WIDTH = 1.0
RELEVANCE_PRIOR_WIDTH = 1.5
MAX_ITERATIONS = 30
JITTER = 1e-6


@dataclass(frozen=True)
class Kernel:
    """Variances of the terms, and each coordinate's relevance (inverse squared length scale)."""

    curve: float
    trend: float
    offset: float
    lab_curve: float
    lab_trend: float
    noise: float
    relevance: Floats
    lab_relevance: Floats

    @classmethod
    def from_logs(cls, logs: Floats, owners: Positions) -> "Kernel":
        variances, relevances = np.split(np.exp(logs), [len(PRIOR_VARIANCES)])
        shared, lab = relevances.reshape(2, -1)[:, owners]
        curve, trend, offset, lab_curve, lab_trend, noise = variances
        return cls(curve, trend, offset, lab_curve, lab_trend, noise + JITTER, shared, lab)

    def shared(self, a: Floats, b: Floats) -> Floats:
        """Covariance between mixes, whatever their labs."""
        products, distances = _geometry(a, b, self.relevance)
        return 1 + self.trend * products + self.curve * _matern(distances)

    def within_lab(self, a: Floats, b: Floats) -> Floats:
        """The further covariance between mixes made in one lab."""
        products, distances = _geometry(a, b, self.lab_relevance)
        return self.offset + self.lab_trend * products + self.lab_curve * _matern(distances)

    def variance(self, points: Floats) -> Floats:
        slopes = self.trend * self.relevance + self.lab_trend * self.lab_relevance
        return 1 + self.curve + self.offset + self.lab_curve + self.noise + points**2 @ slopes

    def covariance(self, points: Floats, labs: Positions) -> Floats:
        same_lab = labs[:, None] == labs
        noise = self.noise * np.eye(len(points))
        return self.shared(points, points) + same_lab * self.within_lab(points, points) + noise


class SharedCurve:
    """The posterior of what all labs have in common."""

    def __init__(self, kernel: Kernel, points: Floats, y: Floats, labs: Positions) -> None:
        self._kernel = kernel
        self._points = points
        self._factor = cholesky(kernel.covariance(points, labs), lower=True)
        self._weights: Floats = cho_solve((self._factor, True), y)

    def mean(self, points: Floats) -> Floats:
        return self._kernel.shared(points, self._points) @ self._weights

    def explained(self, points: Floats) -> Floats:
        """Rows whose inner products are the covariance that the training data removed."""
        cross = self._kernel.shared(points, self._points)
        return np.asarray(solve_triangular(self._factor, cross.T, lower=True).T)


def fit_kernel(points: Floats, y: Floats, labs: Positions, owners: Positions) -> Kernel:
    inputs = owners[-1] + 1
    centre = np.log([*PRIOR_VARIANCES.values(), *[1 / inputs] * (2 * inputs)])
    width = np.full(len(centre), RELEVANCE_PRIOR_WIDTH)
    width[: len(PRIOR_VARIANCES)] = VARIANCE_PRIOR_WIDTH

    def objective(steps: Floats) -> tuple[float, Floats]:
        loss, gradient = negative_log_likelihood(centre + width * steps, points, y, labs, owners)
        return loss + steps @ steps / 2, width * gradient + steps

    best = minimize(
        objective,
        np.zeros(len(centre)),
        jac=True,
        method="L-BFGS-B",
        bounds=[(-6, 6)] * len(centre),
        options={"maxiter": MAX_ITERATIONS, "ftol": 1e-4},
    )
    return Kernel.from_logs(centre + width * best.x, owners)


def negative_log_likelihood(
    logs: Floats, points: Floats, y: Floats, labs: Positions, owners: Positions
) -> tuple[float, Floats]:
    kernel = Kernel.from_logs(logs, owners)
    factor = cholesky(kernel.covariance(points, labs), lower=True)
    weights = cho_solve((factor, True), y)
    inverse = lapack.dpotri(factor, lower=True)[0]
    slope = (inverse + np.tril(inverse, -1).T - np.outer(weights, weights)) / 2
    lab_slope = slope * (labs[:, None] == labs)
    *shared, relevance = _gradient(slope, points, kernel.curve, kernel.trend, kernel.relevance)
    *lab, lab_relevance = _gradient(
        lab_slope, points, kernel.lab_curve, kernel.lab_trend, kernel.lab_relevance
    )
    gradient = np.r_[
        shared,
        kernel.offset * lab_slope.sum(),
        lab,
        (kernel.noise - JITTER) * slope.trace(),
        np.bincount(owners, relevance),
        np.bincount(owners, lab_relevance),
    ]
    return y @ weights / 2 + np.log(factor.diagonal()).sum(), gradient


def _gradient(
    slope: Floats, points: Floats, curve: float, trend: float, relevance: Floats
) -> tuple[float, float, Floats]:
    _, distances = _geometry(points, points, relevance)
    decay = slope * np.exp(-distances)
    by_trend = trend * relevance * (points * (slope @ points)).sum(axis=0)
    spread = decay.sum(axis=1) @ points**2 - (points * (decay @ points)).sum(axis=0)
    by_curve = curve * float(np.vdot(decay, 1 + distances))
    return by_curve, by_trend.sum(), by_trend - curve * relevance * spread


def _geometry(a: Floats, b: Floats, relevance: Floats) -> tuple[Floats, Floats]:
    products = (a * relevance) @ b.T
    squares = (a**2 @ relevance)[:, None] + b**2 @ relevance - 2 * products
    return products, np.sqrt(np.maximum(squares, 0))


def _matern(distances: Floats) -> Floats:
    return (1 + distances) * np.exp(-distances)
