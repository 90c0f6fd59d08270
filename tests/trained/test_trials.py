"""Trial mixes: each row is used, named, or stops the command."""

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mixlens.errors import InputError
from mixlens.predict import Predictor
from support import ASH_DEMO, CONCRETE_DEMO, cells

MIX = pd.DataFrame(
    {"cement": [850], "water": 190, "superplasticizer": 15, "sand": 950, "silica_fume": 190}
).assign(section_width_mm=50, section_height_mm=50, fiber_type="straight")
MIX = MIX.assign(fiber_volume_pct=2, fiber_length_mm=13, fiber_diameter_mm=0.2)
TRIALS = pd.concat([MIX] * 3).assign(fiber_volume_pct=[1, 2, 3], strength_mpa=[8.0, 10, 12])
ESTIMATES = ["prediction", "lower", "upper"]


@pytest.fixture(scope="module")
def load(trained):
    predictors = {
        name: Predictor.load(name, trained / "results") for name in ("uhpc", "ash", "concrete")
    }
    return predictors.__getitem__


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"fiber_volume_pct": [0.01, 0.02, 0.03]}, "row 3, column fiber_volume_pct: likely unit"),
        ({"fiber_diameter_mm": 200}, "fiber_diameter_mm: likely unit slip"),
        ({"fiber_length_mm": None}, "row 2: it cannot serve .*index is missing"),
        ({"fiber_type": "PVA"}, "row 2: it cannot serve .*not steel"),
        ({"strength_mpa": [8, 100, 12]}, "row 3, column strength_mpa"),
        ({"strength_mpa": [8, 10, 2]}, "row 4, column strength_mpa"),
    ],
)
def test_a_likely_slip_stops_the_command(load, change, message):
    with pytest.raises(InputError, match=message):
        load("uhpc").predict(MIX, TRIALS.assign(**change))


def test_an_implausible_ratio_stops_the_command(load):
    trial = {"cement": [3500], "water": 180, "sand": 750, "coarse_aggregate": 1000}
    with pytest.raises(InputError, match=r"row 2: implausible value: Water / binder 0\.05"):
        load("concrete").lab(pd.DataFrame(trial).assign(superplasticizer=2, compressive_mpa=40))


def test_an_unusual_trial_is_used_and_named(load):
    trials = load("uhpc").trials(TRIALS.assign(fiber_volume_pct=[1, 2, 4.5])).checked()
    assert list(trials.mixes.index) == [2, 3, 4]
    assert any("row 4 is used, but is unusual" in note for note in trials.notes)


@settings(max_examples=8)
@given(
    st.lists(st.integers(0, 2), max_size=4).flatmap(lambda more: st.permutations([0, 1, 2, *more]))
)
def test_order_and_repeats_change_nothing(load, order):
    once, again = (load("uhpc").predict(MIX, t)[ESTIMATES] for t in (TRIALS, TRIALS.iloc[order]))
    pd.testing.assert_frame_equal(once, again)


def test_a_row_that_waits_for_its_result_is_named_and_no_error(load):
    trials = load("uhpc").trials(TRIALS.assign(strength_mpa=[8, None, 12])).checked()
    assert trials.unused == {3: "no result"}


def test_a_trial_at_another_age_is_named(load, caplog):
    tested = cells(ASH_DEMO, 4).assign(age_days=["28", "28", "29", ""])
    lab = load("ash").lab(tested)
    assert list(lab.trials.mixes.index) == [3, 5]
    assert "row 4 is not used (other age: 29 days)" in caplog.text


def test_every_burning_condition_of_a_lab_counts(load):
    tested = cells(ASH_DEMO, 2).iloc[[0, 1, 1]]
    weaker = str(0.95 * float(tested["strength_mpa"].iloc[1]))
    tested = tested.assign(burning_condition=["", "600 C", "800 C"])
    tested.iloc[2, tested.columns.get_loc("strength_mpa")] = weaker
    assert list(load("ash").trials(tested).mixes["burning_condition"]) == ["600 C", "800 C"]


def test_a_seven_day_result_informs_the_28_day_prediction(load):
    table = pd.read_csv(CONCRETE_DEMO["data"]).drop(columns="source")
    mix = table.loc[[1], :"fiber_volume_pct"]
    early = load("concrete").predict(mix.assign(age_days=7))["compressive"].item()
    before, after = (
        load("concrete").predict(mix, trials).iloc[0]
        for trials in (None, mix.assign(compressive_7d_mpa=1.2 * early))
    )
    assert 1.1 < after["compressive"] / before["compressive"] < 1.25
    assert after["slump"] == before["slump"]


@pytest.fixture
def concrete_mix():
    return pd.read_csv(CONCRETE_DEMO["data"]).drop(columns="source").loc[[1], :"fiber_volume_pct"]


def test_an_earlier_prediction_is_no_result(load, concrete_mix):
    answer = load("concrete").predict(concrete_mix)
    with pytest.raises(InputError, match="no column of results"):
        load("concrete").predict(concrete_mix, answer)
    measured = 1.1 * answer["compressive"].item()
    trials = load("concrete").trials(answer.assign(Strength=measured)).checked()
    assert trials.mixes["compressive_mpa"].item() == pytest.approx(measured)
    assert trials.mixes["slump_mm"].isna().all()


def test_swapped_columns_stop_the_command(load, concrete_mix):
    tested = concrete_mix.assign(compressive_7d_mpa=28, compressive_28d_mpa=40)
    assert load("concrete").trials(tested).problems == []
    with pytest.raises(InputError, match="falls with age"):
        load("concrete").lab(tested.assign(compressive_7d_mpa=40, compressive_28d_mpa=28))
    with pytest.raises(InputError, match="are the two swapped"):
        load("concrete").lab(tested.assign(cement=175, water=350))


def test_no_slump_at_all_is_unusual_and_no_slip(load, concrete_mix):
    trials = load("concrete").trials(concrete_mix.assign(slump_mm=0)).checked()
    assert trials.mixes["slump_mm"].tolist() == [0]
