import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mixlens.core.schema import Law
from mixlens.labs.calibration import Calibration
from mixlens.labs.laws import Ramps
from mixlens.labs.regressor import LabRegressor
from simulated_labs import LAWS, law, simulate

SWEEPS = {
    "w/c": np.linspace(1.5, 0.05, 60),
    "fibre": np.linspace(0, 10, 60),
    "age": np.geomspace(0.1, 3650, 60),
}
MIXES = st.fixed_dictionaries(
    {
        "w/c": st.floats(0.1, 0.8),
        "fibre": st.floats(0, 5),
        "age": st.floats(1, 365),
        "strain rate": st.floats(1e-6, 100),
        "shape": st.sampled_from(["straight", "hooked", "twisted"]),
    }
)


@pytest.fixture(scope="module")
def table():
    return simulate(labs=8, mixes=6, ages=(3, 28, 90))


@pytest.fixture(scope="module")
def models(table):
    """One model of lawful data, one of data that break every law, and one without sources."""
    lawless = LabRegressor(LAWS).fit(table.X, 150 - table.y, table.sources)
    return table.fit(0), lawless, LabRegressor(LAWS).fit(table.X, table.y)


@settings(max_examples=15)
@given(
    mix=MIXES,
    trials=st.lists(st.tuples(MIXES, st.floats(5, 200)), max_size=4),
    own_result=st.floats(5, 200),
    source=st.sampled_from([None, "lab 1"]),
)
def test_no_data_and_no_trial_can_break_a_law(models, mix, trials, own_result, source):
    tried = pd.DataFrame([mix, *(mix for mix, _ in trials)])
    results = [own_result, *(result for _, result in trials)]
    for model in models:
        for lab in (model.lab(source=source), model.lab(tried, results, source)):
            for name, values in SWEEPS.items():
                assert (
                    np.diff(lab.forecast(pd.DataFrame(mix | {name: values})).centre).min() > -1e-9
                )


def test_data_that_break_a_law_flatten_it_and_still_set_the_level(table, models):
    X, y = table.X, 150 - table.y
    young, old = (models[1].predict(X.assign(age=age)) for age in (3, 90))
    assert (old - young).mean() < 2  # the data say -20
    assert models[1].predict(X, table.sources).mean() == pytest.approx(y.mean(), abs=2)


def test_the_laws_are_recovered_and_go_on_beyond_the_data(table, models):
    def gain(name, low, high):
        weak, strong = (table.X.assign(**{name: value}) for value in (low, high))
        learned = models[0].predict(strong) - models[0].predict(weak)
        return learned.mean(), (law(strong) - law(weak)).mean()

    for change in (("w/c", 0.45, 0.25), ("fibre", 0, 2.5), ("age", 3, 90)):
        learned, true = gain(*change)
        assert learned == pytest.approx(true, rel=0.15)
    for change in (("w/c", 0.6, 0.5), ("fibre", 2.5, 4), ("age", 90, 365)):
        learned, true = gain(*change)
        assert 0.1 * true < learned < true


def test_strength_keeps_falling_towards_day_0(table, models):
    at_3_days, at_12_hours = (models[2].predict(table.X.assign(age=age)) for age in (3, 0.5))
    assert (at_3_days - at_12_hours).mean() == pytest.approx(6 * np.log(6), rel=0.35)


def test_a_response_has_no_steps(table, models):
    mixes = table.X.iloc[[0] * 400].assign(**{"w/c": np.linspace(0.22, 0.48, 400)})
    falls = -np.diff(models[0].predict(mixes))
    assert falls.max() < 2.5 * falls.mean()


@given(st.lists(st.floats(0, 1e4).map(lambda x: round(x, 3)), min_size=2, unique=True))
def test_every_ramp_moves_with_its_law(values):
    grid = np.linspace(0, 2 * max(values), 50)
    for own, sign in ((Law.RISES, 1), (Law.AGE, 1), (Law.FALLS, -1)):
        steps = sign * np.diff(Ramps.of("x", own, np.array(values)).heights(grid), axis=0)
        assert steps.min() > -1e-9
        assert steps.sum(axis=1).min() > 0


@pytest.fixture(scope="module")
def ratios():
    random = np.random.default_rng(0)
    X = pd.DataFrame({"dose": np.tile([5.0, 10, 20, 30], 12)})
    X["ash"] = np.repeat(["good", "poor"] * 6, 4)
    y = 1 + X["dose"] * np.where(X["ash"] == "good", 0.006, -0.018) + random.normal(0, 0.01, 48)
    return LabRegressor({"dose": Law.DOSE}).fit(X, y, np.arange(48).astype(str)[::8].repeat(8))


@given(results=st.lists(st.floats(0.2, 2), max_size=3), ash=st.sampled_from(["good", "new"]))
def test_a_ratio_is_one_without_a_dose_and_its_interval_closes_there(ratios, results, ash):
    trials = pd.DataFrame({"dose": [0.0, 10, 25], "ash": ash})[: len(results)]
    mixes = pd.DataFrame({"dose": [0, 0.01, 1, 10], "ash": ash})
    forecast = ratios.lab(trials, results).forecast(mixes)
    calibration = Calibration(0.9, [0, 0.9, 0.999], [0], [[0, 2, 9]], [])
    lower, upper = calibration.interval(forecast)
    assert forecast.prediction[0] == lower[0] == upper[0] == 1
    assert (upper - lower)[1] < (upper - lower)[3] / 10
    assert calibration.chance(forecast, at_least=1, at_most=1)[0] == 1
    assert calibration.chance(forecast, at_least=1.01)[0] == 0


def test_each_ash_gets_its_own_answer(ratios):
    mixes = pd.DataFrame({"dose": 25.0, "ash": ["good", "poor"]})
    assert ratios.predict(mixes) == pytest.approx([1.15, 0.55], abs=0.03)
