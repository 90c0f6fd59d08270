import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import r2_score

from mixlens.labs import training
from mixlens.labs.fitted import Effort, Fitted
from mixlens.labs.forecast import TargetScale
from mixlens.labs.regressor import LabRegressor
from mixlens.labs.storage import from_bytes, to_bytes
from simulated_labs import LAWS, NOISE, rmse, simulate


@pytest.fixture(scope="module")
def table():
    return simulate(labs=15, mixes=6, ages=(7, 28))


@pytest.fixture(scope="module")
def model(table):
    return table.fit(0)


def test_a_shuffled_target_gives_no_skill(table):
    X, y, test = table.X, np.random.default_rng(0).permutation(table.y), table.mixes % 3 == 0
    fitted = LabRegressor(LAWS).fit(X[~test], y[~test], table.sources[~test])
    assert r2_score(y[test], fitted.predict(X[test], table.sources[test])) < 0.05


def test_only_a_known_source_gets_its_own_effects(table, model):
    anonymous = model.predict(table.X)
    assert rmse(table.y, model.predict(table.X, table.sources)) < rmse(table.y, anonymous) / 3
    np.testing.assert_array_equal(model.predict(table.X, ["unseen"] * len(table.X)), anonymous)
    assert model.lab(source="lab 3").forecast(table.X).own_lab
    assert not model.lab(source="unseen").forecast(table.X).own_lab


def test_trials_add_to_what_the_table_knows_of_a_lab(table, model):
    mixes = simulate(labs=1, seed=1).X
    before = model.lab(source="lab 3").forecast(mixes)
    after = model.lab(mixes[:2], before.prediction[:2] + 3, "lab 3").forecast(mixes)
    assert (before.trial_mixes, after.trial_mixes) == (6, 8)
    assert 0 < (after.prediction - before.prediction)[2:].mean() < 1.5


def test_a_7_day_result_informs_28_days_and_its_own_mix_most(model):
    mixes = simulate(labs=1, seed=1).X
    before, young = model.lab().forecast(mixes), mixes[:1].assign(age=7)
    after = model.lab(young, model.predict(young) + 6).forecast(mixes)
    assert (after.prediction - before.prediction).min() > 3
    assert (after.spread / before.spread).argmin() == 0


def test_erratic_trials_widen_the_spread_and_calm_ones_narrow_it(table, model):
    mixes = simulate(labs=1, seed=1).X
    expected = model.predict(mixes[:4])
    calm, erratic = (
        model.lab(mixes[:4], expected + np.array([1, -1, 1, -1]) * by) for by in (0, 8)
    )
    assert np.all(erratic.forecast(mixes).spread > 2 * calm.forecast(mixes).spread)


def test_trial_mixes_are_counted_and_not_their_rows(table, model):
    assert model.lab(table.X[:5], table.y[:5]).forecast(table.X).trial_mixes == 3


def test_a_result_depends_on_neither_the_other_rows_nor_the_run(table, model):
    many = pd.concat([table.X] * 3)
    np.testing.assert_allclose(table.fit(0).predict(many)[-2:], model.predict(table.X[-2:]))
    assert model.predict(table.X[:0]).shape == (0,)


def test_a_model_survives_as_plain_data(table, model):
    content = to_bytes(model.fitted)
    assert {array.dtype.kind for array in np.load(io.BytesIO(content)).values()} == {"f", "i", "U"}
    copy = LabRegressor.of(from_bytes(Fitted, content))
    for source in (None, "lab 2"):
        labs = (own.lab(table.X[:3], [50, 60, 70], source) for own in (model, copy))
        np.testing.assert_allclose(*(lab.forecast(table.X).bounds(1) for lab in labs))


def test_a_prediction_needs_no_library_for_fitting():
    code = (
        "import sys, mixlens.labs.calibrated; print({'sklearn', 'scipy.optimize'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("sources", [None, ["only"] * 25])
def test_gaps_unseen_categories_and_negative_or_constant_targets(sources):
    table = simulate(labs=1, mixes=25)
    X, y = table.X.assign(empty=np.nan, constant=1.0), table.y - table.y.mean()
    X.loc[::4, ["strain rate", "fibre"]] = np.nan
    fitted = LabRegressor(LAWS).fit(X, y, sources)
    assert r2_score(y, fitted.predict(X)) > 0.7
    strange = X.assign(shape="twisted", empty=3.0, constant=np.nan, **{"w/c": 1e9})
    assert np.abs(fitted.lab(X[:1], [-1.0]).forecast(strange).prediction).max() < 20 * y.std()
    np.testing.assert_allclose(LabRegressor().fit(X, np.full(25, 0.1), sources).predict(X), 0.1)


@pytest.mark.parametrize("columns", [["constant"], ["w/c"], ["shape"]])
def test_one_input_of_any_kind_will_do(table, columns):
    X = table.X.assign(constant=1.0)[columns][:40]
    predicted = LabRegressor(LAWS).fit(X, table.y[:40], table.sources[:40]).predict(X)
    assert predicted.mean() == pytest.approx(table.y[:40].mean(), abs=3)


@pytest.mark.parametrize("sources", [None, np.repeat(list("abcdef"), 40)])
def test_every_level_of_a_category_counts(sources):
    random = np.random.default_rng(0)
    effects, level = random.normal(60, 10, 80), np.arange(240) % 80
    X = pd.DataFrame({"aggregate": level.astype(str), "water": random.uniform(150, 200, 240)})
    fitted = LabRegressor().fit(X, effects[level] + random.normal(0, 1, 240), sources)
    assert rmse(effects, fitted.predict(X[:80].assign(water=175.0))) < 1.5


@pytest.mark.parametrize(
    ("y", "power"), [([1, 10, 100], 0), ([0, 4, 9, 16, 25, 64], 0.5), ([1, 9, 10], 1)]
)
def test_a_positive_target_stays_positive_and_survives_a_zero(y, power):
    scale = TargetScale.of(np.array(y, dtype=float))
    assert scale.power == power
    assert scale.decode(scale.encode(np.array(y, dtype=float))) == pytest.approx(y)
    assert scale.decode(np.array([-50.0])) == min(y) / 10
    assert np.isfinite(scale.encode(np.zeros(1)))


def test_bad_input_is_refused(table, model):
    with pytest.raises(ValueError, match="finite measurement"):
        LabRegressor().fit(table.X, np.r_[np.nan, table.y[1:]])
    with pytest.raises(ValueError, match="one source"):
        model.predict(table.X, table.sources[1:])
    with pytest.raises(ValueError, match="finite measurement"):
        model.lab(table.X[:2], [50])


def test_a_table_beyond_the_row_limits_is_still_learned(monkeypatch):
    monkeypatch.setattr(training, "MAX_LAB_ROWS", 40)
    table = simulate(labs=3, mixes=120)
    X, y, sources, test = table.X, table.y, table.sources, table.mixes % 4 == 0
    fitted = LabRegressor(LAWS, effort=Effort(100, 20, 60, 40)).fit(
        X[~test], y[~test], sources[~test]
    )
    assert rmse(y[test], fitted.predict(X[test], sources[test])) < 1.6 * NOISE
