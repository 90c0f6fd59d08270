"""Choose the kernel that best explains some rows."""

import numpy as np
from scipy.linalg import block_diag, cho_solve, cholesky, lapack
from scipy.optimize import Bounds, minimize

from .encoding import NEW_LAB, Points
from .forecast import Floats, Positions
from .kernel import FIRST_BENDS, Cross, Curve, Kernel
from .posterior import whole_groups

MAX_PRIOR_DEVIATIONS = 5
NEIGHBOURING_SLOPES = 0.7
FREQUENCIES = np.array([0.8, 1.8])

# Prior medians of a curve's four parts: in the level, and in a slope. The target's variance is 1.
SHARED = np.array([[1.0, 1.5], [0.1, 0.2], [0.1, 0.05], [0.3, 0.3]])
OWN = np.array([[0.3, 0.3], [0.05, 0.03], [0.03, 0.03], [0.15, 0.1]])
# Without labs, fine bends in the shared curve stand in for what a series of like mixes shares.
FINE, FINE_RELEVANCE = np.array([0.15, 0.1]), 10.0
RELEVANCE_DEVIATION = 1.0
VOLATILITY = 0.2


class Evidence:
    """How well a kernel explains some rows, as a function of its parameters' logarithms.

    `ramps` has the number of ramps of each lawful input. Slopes may be negative here: the kernel
    only says how much they vary.
    """

    def __init__(self, points: Points, y: Floats, lab_count: int, ramps: list[int]) -> None:
        order = np.lexsort((points.mix, points.lab))
        self._points, self._y = points[order], y[order]
        self._has_labs = points.has_labs
        self._blocks = [(rows, self._points[rows]) for rows in whole_groups(self._points.groups)]
        self._lab_count = lab_count
        self._owners = np.repeat(np.arange(1 + len(ramps)), [1, *ramps])
        apart = [np.abs(np.arange(count)[:, None] - np.arange(count)) for count in [1, *ramps]]
        self._correlation = block_diag(*(NEIGHBOURING_SLOPES**steps for steps in apart))

        numbers = points.numbers.shape[1]
        inputs, columns = numbers + points.codes.shape[1], [0] + [1] * len(ramps)
        relevance = np.ones(inputs) / max(inputs, 1)
        shared, shared_relevance = SHARED, relevance
        if not self._has_labs:
            shared = np.vstack([SHARED, FINE])
            shared_relevance = np.r_[relevance, FINE_RELEVANCE * relevance]
        # Log-normal priors, as (medians, deviation of the logarithm).
        priors = [
            (shared[:, columns].ravel(), 1.0),
            (shared_relevance, RELEVANCE_DEVIATION),
            (OWN[:, columns].ravel(), 1.0),
            (relevance, RELEVANCE_DEVIATION),
            (np.array([0.025, 0.025]), 1.0),  # batch and noise
            (np.ones(numbers), VOLATILITY / np.sqrt(max(inputs, 1))),  # volatility
            (np.ones(len(ramps)), 0.5),  # noise by place
            (np.ones(lab_count), 0.3),  # own curve by lab
            (np.ones(lab_count), 0.5),  # scatter by lab
        ]
        sizes = [len(medians) for medians, _ in priors]
        self._splits = np.cumsum(sizes)[:-1]
        self.prior_mean: Floats = np.log(np.concatenate([medians for medians, _ in priors]))
        self.prior_deviation: Floats = np.repeat([deviation for _, deviation in priors], sizes)

    def kernel(self, logs: Floats) -> Kernel:
        shared, relevance, own, own_relevance, scatter, *slopes = np.split(logs, self._splits)
        batch, noise = np.exp(scatter).tolist()
        volatility, by_place, own_by_lab, scatter_by_lab = slopes
        curves = self._curve(shared, relevance), self._curve(own, own_relevance)
        return Kernel(*curves, batch, noise, volatility, by_place, own_by_lab, scatter_by_lab)

    def most_probable_kernel(self, iterations: int) -> Kernel:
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
            options={"maxiter": iterations, "ftol": 1e-4},
        )
        return self.kernel(self.prior_mean + self.prior_deviation * best.x)

    def loss(self, logs: Floats) -> tuple[float, Floats]:
        """The negative log marginal likelihood, up to a constant, and its gradient."""
        kernel, points = self.kernel(logs), self._points
        shared = Cross(kernel.shared, points, points)
        covariance, scatters, within = shared.covariance(), [], []
        for rows, block in self._blocks:
            private = scatter = kernel.scatter(block)
            scatters.append((rows, scatter))
            if self._has_labs:
                weight = kernel.own_weight(block, block)
                own = Cross(kernel.own, block, block, weight)
                own_covariance = own.covariance()
                private = own_covariance + scatter
                within.append((rows, block, weight, own, own_covariance))
            covariance[rows, rows] += private
        expected = points.basis @ kernel.prior_coefficients()
        loss, slope = _gaussian_loss(covariance, self._y - expected)

        by_own_curve = np.zeros(kernel.own.amounts.size + kernel.own.relevance.size)
        by_own, by_scatter = np.zeros(len(points)), np.empty(len(points))
        for rows, block, weight, own, own_covariance in within:
            by_own_curve += _curve_gradient(kernel.own, own, block, slope[rows, rows], weight)
            by_own[rows] = (slope[rows, rows] * own_covariance).sum(axis=1)
        for rows, scatter in scatters:
            by_scatter[rows] = (slope[rows, rows] * scatter).sum(axis=1)
        by_scatter -= kernel.jitter * slope.diagonal()
        by_noise = kernel.noise * slope.diagonal() @ kernel.scatter_scale(points) ** 2
        return loss, np.r_[
            _curve_gradient(kernel.shared, shared, points, slope),
            by_own_curve,
            by_scatter.sum() - by_noise,
            by_noise,
            2 * (by_own + by_scatter) @ points.numbers,
            2 * by_scatter @ points.places,
            2 * self._sum_by_lab(by_own),
            2 * self._sum_by_lab(by_scatter),
        ]

    def _curve(self, amounts: Floats, relevance: Floats) -> Curve:
        parts = np.exp(amounts).reshape(-1, self._owners.max() + 1)
        broad, *fine = np.split(np.exp(relevance), len(parts) - FIRST_BENDS)
        return Curve(parts, broad, self._owners, self._correlation, FREQUENCIES, *fine)

    def _sum_by_lab(self, values: Floats) -> Floats:
        labs: Positions = self._points.lab - NEW_LAB
        return np.asarray(np.bincount(labs, values, self._lab_count + 1)[1:], dtype=float)


def _curve_gradient(
    curve: Curve, cross: Cross, points: Points, slope: Floats, weight: Floats | None = None
) -> Floats:
    """Chain the loss's `slope` in each covariance to the log amounts and the log relevance."""
    basis = points.basis
    by_amount = [
        np.bincount(curve.owners, (((slope * shape) @ basis) * (basis @ covariance)).sum(axis=0))
        for shape, covariance in zip(cross.shapes, curve.covariances, strict=True)
    ]
    slope = slope if weight is None else slope * weight
    decayed = [slope * cross.part(n) * decay for n, decay in enumerate(cross.decays, FIRST_BENDS)]
    by_relevance = _relevance_gradient(points, decayed[0], by_trend=slope * cross.part(1))
    waves = points.waves(curve.frequencies)
    by_wave = (waves * ((slope * cross.part(2)) @ waves)).sum(axis=0)
    by_relevance[: points.numbers.shape[1]] += by_wave.reshape(-1, 2 * len(curve.frequencies)).sum(
        axis=1
    )
    gradients = [*by_amount, curve.relevance * by_relevance]
    if curve.fine_relevance is not None:
        gradients.append(curve.fine_relevance * _relevance_gradient(points, decayed[1]))
    return np.concatenate(gradients)


def _relevance_gradient(points: Points, decayed: Floats, by_trend: Floats | None = None) -> Floats:
    """A squared distance is two squares less twice a product, so bends share the trend's sums."""
    numbers, by_product = points.numbers, decayed if by_trend is None else decayed + by_trend
    by_number = (numbers * (by_product @ numbers)).sum(axis=0) - decayed.sum(axis=1) @ numbers**2
    by_category = [
        np.vdot(by_product, codes[:, None] == codes) - decayed.sum() for codes in points.codes.T
    ]
    return np.asarray(np.r_[by_number, by_category])


def _gaussian_loss(covariance: Floats, y: Floats) -> tuple[float, Floats]:
    """The negative log density of `y`, and its slope in each entry of the covariance."""
    factor = cholesky(covariance, lower=True)
    weights = cho_solve((factor, True), y)
    lower_inverse = lapack.dpotri(factor, lower=True)[0]
    inverse = lower_inverse + np.tril(lower_inverse, -1).T
    loss = y @ weights / 2 + np.log(factor.diagonal()).sum()
    return loss, (inverse - np.outer(weights, weights)) / 2
