"""The algebra, against scikit-learn's kernels and one dense Gaussian distribution."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.stats import multivariate_normal
from sklearn.gaussian_process.kernels import DotProduct, Matern

from mixlens.labs.encoding import NEW_LAB, InputEncoder
from mixlens.labs.evidence import Evidence
from mixlens.labs.forecast import TargetScale
from mixlens.labs.lab import Lab, LabView
from mixlens.labs.laws import RAMPS
from mixlens.labs.posterior import Posterior
from simulated_labs import LAWS, simulate

TRAIN, NEW = slice(18), slice(18, None)


@pytest.fixture(scope="module")
def process():
    """Three labs and a new one, with three mixes at two ages each, and an arbitrary kernel."""
    X, random = simulate(labs=4, mixes=3, ages=(7, 28)).X, np.random.default_rng(0)
    encoder, y = InputEncoder.of(X, LAWS), random.normal(size=24)
    points = replace(encoder.encode(X), lab=np.repeat([0, 1, 2, NEW_LAB], 6))
    evidence = Evidence(points[TRAIN], y[TRAIN], 3, [ramps.count for ramps in encoder.ramps])
    return points, y, evidence, random.normal(evidence.prior_mean, evidence.prior_deviation)


def reference_covariance(kernel, points):
    def curve(part):
        inputs = np.column_stack([points.numbers, points.codes == np.unique(points.codes)])
        scaled = inputs * np.sqrt(part.relevance[[0, 1, 1]])
        apart = points.numbers - points.numbers.T
        waves = part.relevance[0] * np.cos(apart[..., None] * part.frequencies).mean(axis=2)
        shapes = [1, DotProduct(0)(scaled), waves, Matern(np.sqrt(3), nu=1.5)(scaled)]
        if part.fine_relevance is not None:
            finely = inputs * np.sqrt(part.fine_relevance[[0, 1, 1]])
            shapes.append(Matern(np.sqrt(3), nu=1.5)(finely))
        deviations = np.sqrt(part.amounts[:, part.owners])
        loadings = [points.basis * row for row in deviations]
        return sum(s * (u @ part.correlation @ u.T) for s, u in zip(shapes, loadings, strict=True))

    volatility = points.numbers @ kernel.volatility
    own = np.exp(volatility + np.r_[kernel.own_by_lab, 0][points.lab])
    scatter = volatility + points.places @ kernel.noise_by_place
    scatter = np.exp(scatter + np.r_[kernel.scatter_by_lab, 0][points.lab])
    same_lab, same_mix = (values[:, None] == values for values in (points.lab, points.mix))
    tests = np.eye(len(points))
    true = curve(kernel.shared) + same_lab * np.outer(own, own) * curve(kernel.own)
    noise = np.outer(scatter, scatter) * (kernel.batch * same_mix + kernel.noise * tests)
    return true, noise + kernel.jitter * tests


def test_the_loss_is_the_gaussian_density_and_its_gradient_is_right(process):
    points, y, evidence, logs = process
    (loss, gradient), kernel = evidence.loss(logs), evidence.kernel(logs)
    mean = kernel.typical_slope * points.basis[TRAIN, 1:].sum(axis=1)
    normal = multivariate_normal(mean, sum(reference_covariance(kernel, points[TRAIN])))
    assert -loss - 18 * np.log(2 * np.pi) / 2 == pytest.approx(normal.logpdf(y[TRAIN]))
    differences = approx_fprime(logs, lambda moved: evidence.loss(moved)[0], 1e-6)
    np.testing.assert_allclose(gradient, differences, atol=1e-3)


def test_without_labs_the_loss_and_gradient_take_in_the_fine_bends(process):
    points, y = replace(process[0], lab=np.full(24, NEW_LAB)), process[1]
    evidence = Evidence(points, y, 0, [RAMPS] * points.places.shape[1])
    logs = np.random.default_rng(1).normal(evidence.prior_mean, evidence.prior_deviation)
    (loss, gradient), kernel = evidence.loss(logs), evidence.kernel(logs).for_one_lab()
    assert kernel.shared.fine_relevance is not None
    true, noise = reference_covariance(kernel, points)
    np.testing.assert_allclose(kernel.variance(points), true.diagonal())
    normal = multivariate_normal(points.basis[:, 1:].sum(axis=1), true + noise)
    assert -loss - 24 * np.log(2 * np.pi) / 2 == pytest.approx(normal.logpdf(y))
    differences = approx_fprime(logs, lambda moved: evidence.loss(moved)[0], 1e-6)
    np.testing.assert_allclose(gradient, differences, atol=1e-3)


@pytest.fixture(scope="module")
def steep(process):
    """With slopes so steep that none nears zero, the model is linear and has an exact answer."""
    points, noise, evidence, logs = process
    kernel = replace(evidence.kernel(logs), typical_slope=100.0, jitter=1e-9)
    mean = 100 * points.basis[:, 1:].sum(axis=1)
    posterior = Posterior.fit(kernel, points[TRAIN], (mean + noise)[TRAIN], np.arange(18))
    lab = Lab(None, TargetScale(1, 0, 1, None), kernel, posterior.belief)
    return points, mean + noise, mean, posterior, lab


def exact(points, y, mean, kernel, known, asked, own):
    """The rows `own`, which are among the `known`, also say how erratic their lab is."""
    true, noise = reference_covariance(kernel, points)
    gain = np.linalg.solve((true + noise)[known, known], true[known, asked])
    covariance = true[asked, asked] - true[asked, known] @ gain

    def misfit(rows):
        return (y - mean)[rows] @ np.linalg.solve(
            (true + noise)[np.ix_(rows, rows)], (y - mean)[rows]
        )

    rows = np.arange(len(y))
    surprise = misfit(rows[known]) - misfit(np.setdiff1d(rows[known], rows[own]))
    factor = (kernel.prior_results + surprise) / (kernel.prior_results + len(rows[own]))
    centre = mean[asked] + (y - mean)[known] @ gain
    return centre, factor * covariance, factor * noise.diagonal()[asked]


def test_trials_give_the_posterior_of_the_joint_distribution(steep):
    points, y, mean, _, lab = steep
    centre, covariance, noise = exact(points, y, mean, lab.kernel, slice(21), NEW, slice(18, 21))
    view, trials = LabView(lab, points[NEW]), ([0, 1, 2], y[18:21])
    for forecast in (view.given(*trials), view.after(*trials).forecast):
        np.testing.assert_allclose(forecast.centre, centre, rtol=1e-3, atol=1e-4)
        np.testing.assert_allclose(
            forecast.spread**2, covariance.diagonal() + noise, rtol=1e-3, atol=1e-4
        )
        assert forecast.trial_mixes == 2
    np.testing.assert_allclose(view.after(*trials).covariance, covariance, rtol=1e-3, atol=1e-4)


def test_a_known_lab_counts_its_own_rows_once(steep):
    points, y, mean, posterior, lab = steep
    own = posterior.rows_of(1)
    known = replace(lab, belief=posterior.belief_without(1)).given(points[own], y[own])
    centre, covariance, _ = exact(points, y, mean, lab.kernel, TRAIN, own, own)
    view = LabView(known, points[own])
    np.testing.assert_allclose(view.forecast.centre, centre, rtol=1e-3, atol=1e-4)
    np.testing.assert_allclose(view.covariance, covariance, rtol=1e-3, atol=1e-4)
