from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mixlens.labs.assessment import assess
from mixlens.labs.calibration import conformal_spreads
from mixlens.labs.trials import draw_trials
from simulated_labs import NOISE, rmse, simulate

COUNTS = (0, 1, 3, 5)


def assessed(table, draws=4):
    drawn = draw_trials(table.X, table.mixes, table.sources, 5, draws, 0) if table.new_labs else []
    return assess(table, drawn, COUNTS, 0.9, seed=0)


def coverage(y, lower, upper):
    return np.mean((lower <= y) & (y <= upper))


@pytest.fixture(scope="module")
def table():
    return simulate(labs=36)


@pytest.fixture(scope="module")
def assessment(table):
    return assessed(table)


@pytest.fixture(scope="module")
def model(table):
    return table.fit(0)


def test_trials_recover_planted_offsets(table, assessment):
    runs = assessment.forecasts.dropna().groupby("trial_mixes")
    error = {count: rmse(table.y[rows["position"]], rows["predicted"]) for count, rows in runs}
    assert error[0] > 3 * NOISE
    assert error[5] < error[3] < error[1] < error[0] / 2
    assert error[3] < 1.6 * NOISE
    assert runs["position"].agg(tuple).nunique() == 1


@pytest.mark.parametrize("count", [0, 2, 12])
def test_intervals_and_chances_hold_in_further_labs(model, assessment, count):
    further, held, stated, met = simulate(labs=120, mixes=16, seed=1), [], [], []
    for rows in np.arange(len(further.y)).reshape(120, 16):
        X, y = further.X.iloc[rows], further.y[rows]
        forecast = model.lab(X[:count], y[:count]).forecast(X[12:])
        held.append(coverage(y[12:], *assessment.calibration.interval(forecast)))
        stated += list(assessment.calibration.chance(forecast, at_least=64))
        met += list(y[12:] >= 64)
    assert 0.85 <= np.mean(held) <= 0.97
    assert np.mean(stated) == pytest.approx(np.mean(met), abs=0.06)


@given(count=st.integers(0, 8), bounds=st.lists(st.floats(10, 150), min_size=2, max_size=2))
def test_a_chance_agrees_with_the_interval(table, model, assessment, count, bounds):
    calibration = assessment.calibration
    forecast = model.lab(table.X[:count], table.y[:count]).forecast(table.X[-5:])
    lower, upper = calibration.interval(forecast)
    assert calibration.chance(forecast, lower, upper) == pytest.approx(0.9)
    assert calibration.chance(forecast, at_least=lower) == pytest.approx(0.95)
    easy, hard = (calibration.chance(forecast, at_least=bound) for bound in sorted(bounds))
    assert np.all((hard > 0) & (hard <= easy) & (easy < 1))
    assert calibration.chance(forecast, at_most=min(bounds)) == pytest.approx(1 - easy)


def test_a_fold_informs_neither_its_own_model_nor_its_own_intervals():
    table = simulate(labs=6, mixes=4)
    first = table.folds == 0
    before, after = (
        assessed(replace(table, y=y)).forecasts.set_index("position").sort_index()
        for y in (table.y, np.where(first, 3 * table.y, table.y))
    )
    pd.testing.assert_frame_equal(before[first], after[first])
    assert not before[~first].equals(after[~first])


def test_a_large_lab_has_no_more_say_than_a_small_one():
    """Weighted by rows, one large lab that is predicted well would set the interval."""
    table = simulate(labs=30, mixes=2)
    large = simulate(labs=1, mixes=200, seed=1)
    large = replace(large, y=large.y - large.y.mean() + table.y.mean())
    both = replace(
        table,
        X=pd.concat([table.X, large.X], ignore_index=True),
        y=np.r_[table.y, large.y],
        sources=np.r_[table.sources, ["large"] * 200],
        mixes=np.r_[table.mixes, 60 + large.mixes],
        folds=np.r_[table.folds, large.folds],
    )
    result = assess(both, [], [0], 0.9, seed=0)
    held = []
    for model in result.folds:
        small = table.folds == model.fold
        forecast = model.regressor.lab().forecast(table.X[small])
        held.append(coverage(table.y[small], *result.calibration.interval(forecast)))
    assert np.mean(held) >= 0.87


@given(scale=st.floats(0.01, 100), labs=st.integers(1, 200))
def test_the_stand_in_never_narrows_an_interval(scale, labs):
    scores = scale * np.linspace(0, 1, 101)
    assert conformal_spreads(scores, np.ones(101), labs, [0.9])[0] >= scores[90]


def test_the_spreads_are_cautious_with_few_labs_and_exact_with_many():
    scores, weights = np.linspace(0, 1, 1001), np.ones(1001)
    assert conformal_spreads(scores, weights, 10_000, [0.9]) == pytest.approx(0.9, abs=0.002)
    assert 0.95 < conformal_spreads(scores, weights, 3, [0.9])[0] < 3


@pytest.mark.parametrize(("labs", "named"), [(1, False), (1, True), (2, True), (4, True)])
def test_a_few_labs_get_their_own_interval_and_a_wider_one_for_any_other(labs, named):
    table = simulate(labs, mixes=60 // labs)
    sources = table.sources if named else None
    table = replace(table, sources=sources, folds=table.mixes % 5, new_labs=False)
    result, model = assessed(table), table.fit(0)
    rows, calibration = result.forecasts, result.calibration
    assert not calibration.for_new_lab
    assert coverage(table.y[rows["position"]], rows["lower"], rows["upper"]) >= 0.83
    own = model.lab(source="lab 0").forecast(table.X)
    assert own.own_lab
    assert np.diff(calibration.interval(own), axis=0).mean() < 10 * NOISE

    further, held = simulate(labs=30, seed=1), []
    for rows in np.arange(240).reshape(30, 8):
        X, y = further.X.iloc[rows], further.y[rows]
        forecast = model.lab(X[:2], y[:2]).forecast(X[2:])
        held.append(coverage(y[2:], *calibration.interval(forecast)))
    assert not forecast.own_lab
    assert np.mean(held) >= 0.85


@given(
    rows=st.lists(
        st.tuples(st.sampled_from("ab"), st.sampled_from("wxyz"), st.sampled_from([7, 28, np.nan])),
        min_size=1,
        max_size=40,
    ),
    size=st.integers(0, 3),
)
def test_a_draw_tries_whole_mixes_and_scores_exactly_the_others(rows, size):
    table = pd.DataFrame(rows, columns=["source", "mix", "age"])
    mixes, own = table["mix"].to_numpy(), table.groupby("source").indices
    draws = draw_trials(table[["mix", "age"]], mixes, table["source"], size, draws=2, seed=0)
    assert {draw.source for draw in draws} == {s for s in own if len(set(mixes[own[s]])) > size}
    for draw in draws:
        tried, lab = table.iloc[draw.trials(size)], table.iloc[own[draw.source]]
        is_tried = lab["mix"].isin(tried["mix"])
        assert tried["mix"].nunique() == size
        assert len(tried) == len(lab[is_tried].drop_duplicates()) == len(tried.drop_duplicates())
        assert list(draw.scored) == list(lab.index[~is_tried])
