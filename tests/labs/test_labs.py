import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from scipy.stats import multivariate_normal
from sklearn.gaussian_process.kernels import DotProduct, Matern
from sklearn.metrics import r2_score

from mixlens.labs import regressor
from mixlens.labs.encoding import TargetScale
from mixlens.labs.intervals import assess_new_labs, conformal_factor
from mixlens.labs.process import JITTER, Evidence, SharedCurve
from mixlens.labs.regressor import LabRegressor, LabView
from mixlens.labs.trials import draw_trials

NOISE = 1.0


def simulate(labs, mixes=8, seed=0):
    """Strengths from one law, plus an offset for each lab that dwarfs the noise."""
    rng = np.random.default_rng(seed)
    lab = np.repeat(np.arange(labs), mixes)
    X = pd.DataFrame({"w/c": rng.uniform(0.2, 0.5, len(lab))})
    X["strain rate"] = 10 ** rng.uniform(-5, 1, len(lab))
    X["fibre"] = rng.choice(["straight", "hooked"], len(lab))
    law = 80 - 50 * X["w/c"] + np.log10(X["strain rate"]) + 4 * (X["fibre"] == "hooked")
    y = law.to_numpy() + rng.normal(0, 5, labs)[lab] + rng.normal(0, NOISE, len(lab))
    return X, y, np.char.add("lab ", lab.astype(str)), lab % 5


def rmse(measured, predicted):
    return np.sqrt(np.mean((measured - predicted) ** 2))


@pytest.fixture(scope="module")
def study():
    return simulate(labs=30)


@pytest.fixture(scope="module")
def model(study):
    return LabRegressor().fit(*study[:3])


@pytest.fixture(scope="module")
def assessment(study):
    return assess_new_labs(*study, draws=10)


def test_trials_recover_planted_offsets(study, assessment):
    y = study[1]
    error = {
        count: rmse(y[rows["position"]], rows["prediction"])
        for count, rows in assessment.with_trials.groupby("trial_mixes")
    }
    assert error[0] > 3 * NOISE
    assert error[5] < error[3] < error[1] < error[0] / 2
    assert error[3] < 1.6 * NOISE
    assert assessment.with_trials.groupby("trial_mixes")["position"].agg(tuple).nunique() == 1


def test_intervals_cover_and_narrow(study, assessment):
    widths = []
    by_count = [rows for _, rows in assessment.with_trials.groupby("trial_mixes")]
    for rows in [assessment.without_trials, *by_count]:
        measured = study[1][rows["position"]]
        assert 0.85 <= np.mean((rows["lower"] <= measured) & (measured <= rows["upper"])) <= 0.95
        widths.append((rows["upper"] - rows["lower"]).mean())
    assert widths[-1] < widths[0] / 2


def test_a_fold_never_informs_its_own_intervals():
    X, y, sources, folds = simulate(labs=6, mixes=4)
    folds %= 3
    before, after = (
        assess_new_labs(X, target, sources, folds).without_trials
        for target in (y, np.where(folds == 0, 3 * y, y))
    )
    pd.testing.assert_frame_equal(before[folds == 0], after[folds == 0])
    assert not before[folds == 1].equals(after[folds == 1])


@pytest.mark.parametrize(("labs", "mixes", "named"), [(2, 5, True), (2, 5, False), (3, 1, True)])
def test_a_few_small_sources_still_get_finite_intervals(labs, mixes, named):
    X, y, sources, folds = simulate(labs, mixes)
    result = assess_new_labs(X, y, sources if named else None, folds)
    assert result.with_trials.empty
    assert result.without_trials["position"].tolist() == list(range(len(X)))
    assert np.isfinite(result.without_trials).all(axis=None)
    assert 0 < result.calibration.factors[0] < 10


def test_the_factor_is_cautious_with_few_sources_and_exact_with_many():
    scores = np.linspace(0, 1, 1001)
    assert conformal_factor(scores, 10_000, 0.9) == pytest.approx(0.9, abs=0.002)
    assert 0.95 < conformal_factor(scores, 3, 0.9) < 3


@pytest.mark.parametrize("count", [0, 4, 12])
def test_saved_model_gives_intervals_for_any_number_of_trials(model, assessment, count):
    saved, calibration = pickle.loads(pickle.dumps((model, assessment.calibration)))
    X, y, _, _ = simulate(labs=1, mixes=20, seed=1)
    forecast = saved.new_lab(X).given(np.arange(count), y[:count])
    lower, upper = calibration.interval(forecast)
    assert np.all((lower < forecast.prediction) & (forecast.prediction < upper))


def test_a_shuffled_target_gives_no_skill(study):
    X, y, sources, folds = study
    y = np.random.default_rng(0).permutation(y)
    for test in (folds < 2, np.arange(len(X)) % 3 == 0):
        fitted = LabRegressor().fit(X[~test], y[~test], sources[~test])
        assert r2_score(y[test], fitted.predict(X[test], sources[test])) < 0.05


def test_only_a_known_source_gets_its_own_effects(study, model):
    X, y, sources, _ = study
    anonymous = model.predict(X)
    assert rmse(y, model.predict(X, sources)) < rmse(y, anonymous) / 3
    np.testing.assert_array_equal(model.predict(X, ["unseen"] * len(X)), anonymous)
    np.testing.assert_allclose(model.new_lab(X).given().prediction, anonymous)


def test_a_result_depends_on_neither_the_other_rows_nor_the_run(study, model):
    X, y, sources, _ = study
    few = [0, 1, 100]
    again = LabRegressor().fit(X, y, sources).predict(X, sources)
    np.testing.assert_allclose(model.predict(X.iloc[few], sources[few]), again[few])
    alone, among = (model.new_lab(rows).given([0, 1], y[:2]) for rows in (X.iloc[few], X))
    np.testing.assert_allclose(alone.bounds(1), among.take(few).bounds(1))


@pytest.mark.parametrize("sources", [None, ["only"] * 15])
def test_gaps_unseen_categories_and_negative_or_constant_targets(sources):
    X, y, _, _ = simulate(labs=1, mixes=15)
    X = X.assign(empty=np.nan, constant=1.0)
    X.loc[::4, "strain rate"] = np.nan
    y -= y.mean()
    fitted = LabRegressor().fit(X, y, sources)
    assert r2_score(y, fitted.predict(X)) > 0.7
    strange = X.assign(fibre="twisted", empty=3.0, constant=np.nan, **{"w/c": 1e9})
    assert np.abs(fitted.new_lab(strange).given([0], [-1.0]).bounds(2)).max() < 20 * y.std()
    np.testing.assert_allclose(fitted.fit(X, np.full(15, 0.1), sources).predict(X), 0.1)


@pytest.mark.parametrize(("y", "logarithmic"), [([1, 10, 100], True), ([1, 9, 10], False)])
def test_a_positive_target_stays_positive_and_survives_a_zero(y, logarithmic):
    scale = TargetScale.of(np.array(y, dtype=float))
    assert scale.logarithmic == logarithmic
    assert scale.decode(np.array([-50.0])) > 0
    assert np.isfinite(scale.encode(np.zeros(1)))


def test_bad_input_is_refused(study, model):
    X, y, sources, _ = study
    with pytest.raises(ValueError, match="finite target"):
        LabRegressor().fit(X, np.r_[np.nan, y[1:]], sources)
    with pytest.raises(ValueError, match="one source"):
        model.predict(X, sources[1:])
    with pytest.raises(ValueError, match="finite measurement"):
        model.new_lab(X).given([0], [np.nan])
    with pytest.raises(ValueError, match="one fold"):
        assess_new_labs(X, y, sources, np.arange(len(X)) % 5)


def test_a_table_beyond_the_row_limits_is_still_learned(study, monkeypatch):
    for limit in ("MAX_KERNEL_ROWS", "MAX_CURVE_ROWS", "MAX_TREE_ROWS", "CHUNK_ROWS"):
        monkeypatch.setattr(regressor, limit, 100)
    X, y, sources, _ = study
    test = np.arange(len(X)) % 4 == 0
    fitted = LabRegressor().fit(X[~test], y[~test], sources[~test])
    assert rmse(y[test], fitted.predict(X[test], sources[test])) < 2 * NOISE


@pytest.fixture(scope="module")
def small_process():
    """Twelve rows in three labs, and arbitrary parameters that include a fourth lab's."""
    rng = np.random.default_rng(0)
    points, y, labs = rng.normal(size=(12, 3)), rng.normal(size=12), np.arange(12) % 3
    points[3] = points[0]
    evidence = Evidence(points, y, labs, lab_count=4, owners=np.array([0, 1, 1]))
    logs = rng.normal(evidence.prior_mean, evidence.prior_deviation)
    return points, y, labs, evidence, logs


def reference_covariance(kernel, points, labs):
    """The model's covariance from scikit-learn's kernels. Lab -1 is a typical, unseen one."""

    def curve(part):
        scaled = points * np.sqrt(part.relevance)
        return part.trend * DotProduct(0)(scaled) + part.bends * Matern(np.sqrt(3), nu=1.5)(scaled)

    amounts, noises = np.r_[kernel.curve_by_lab, 1][labs], np.r_[kernel.noise_by_lab, 1][labs]
    own = (labs[:, None] == labs) * (kernel.offset + amounts * curve(kernel.own))
    volatility = np.diag(np.exp(points @ kernel.volatility_slopes))
    scaled = volatility @ (own + np.diag(kernel.noise * noises)) @ volatility
    return 1 + curve(kernel.shared) + scaled + JITTER * np.eye(len(points))


def test_the_loss_is_the_gaussian_density_and_its_gradient_is_right(small_process):
    points, y, labs, evidence, logs = small_process
    loss, gradient = evidence.loss(logs)
    normal = multivariate_normal(cov=reference_covariance(evidence.kernel(logs), points, labs))
    assert -loss - len(y) * np.log(2 * np.pi) / 2 == pytest.approx(normal.logpdf(y))
    differences = approx_fprime(logs, lambda moved: evidence.loss(moved)[0], 1e-6)
    np.testing.assert_allclose(gradient, differences, atol=1e-4)


def test_trials_give_the_posterior_of_the_joint_distribution(small_process):
    points, y, labs, evidence, logs = small_process
    kernel, train, new, known = evidence.kernel(logs), slice(7), slice(7, None), slice(9)
    curve = SharedCurve(kernel, points[train], y[train], labs[train])
    explained = curve.explained(points[new])
    variance = kernel.variance(points[new]) - (explained**2).sum(axis=1)
    centre, noise = curve.mean(points[new]), kernel.noise_variance(points[new])
    scale = TargetScale(logarithmic=False, mean=0, deviation=1, floor=-np.inf)
    view = LabView(kernel, scale, points[new], centre, variance, noise, explained)
    forecast = view.given([0, 1], y[7:9])
    joint = reference_covariance(kernel, points, np.r_[labs[train], [-1] * 5])
    gain = np.linalg.solve(joint[known, known], joint[known, 9:])
    np.testing.assert_allclose(forecast.prediction[2:], y[known] @ gain)
    remaining = joint[9:, 9:] - joint[9:, known] @ gain
    np.testing.assert_allclose(forecast.spread[2:] ** 2, remaining.diagonal())


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(
    rows=st.lists(
        st.tuples(st.sampled_from("ab"), st.sampled_from([0, 1, np.nan]), st.sampled_from("xyz")),
        min_size=1,
        max_size=40,
    ),
    size=st.integers(0, 5),
)
def test_a_draw_scores_exactly_the_mixes_that_were_not_tried(rows, size):
    table = pd.DataFrame(rows, columns=["source", "number", "category"])
    mixes = np.array([f"{number} {category}" for _, number, category in rows])
    draws = draw_trials(table[["number", "category"]], table["source"], size, draws=2, seed=0)
    own = table.groupby("source").indices
    assert {draw.source for draw in draws} == {s for s in own if len(set(mixes[own[s]])) > size}
    for draw in draws:
        tried = set(mixes[draw.trials])
        assert len(tried) == len(draw.trials) == size
        assert set(draw.trials) <= set(own[draw.source])
        assert list(draw.scored) == [row for row in own[draw.source] if mixes[row] not in tried]
