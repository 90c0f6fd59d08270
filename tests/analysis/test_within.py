"""Effects within labs, and thresholds, on simulations whose truth is known."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import ttest_ind

from labs_simulation import as_dataset, labs
from mixlens.analysis.explain.attribution import partial_dependence, shap_table, subjects
from mixlens.analysis.verdicts import Verdict
from mixlens.analysis.within.effects import by_input, find_effects
from mixlens.core.schema import Law
from mixlens.fitting.estimator import StrengthModel
from mixlens.outputs.tables.findings import category_effects, drivers, thresholds


def effects_of(table, **features):
    return by_input(find_effects(as_dataset(table, **features)).effects).set_index("feature")


def explain(data):
    explained = list(subjects(StrengthModel("lightgbm", data.schema, {}, 0), data, 1000))
    return explained, pd.concat(map(shap_table, explained), ignore_index=True)


def thresholds_of(table, name="real", **features):
    data = as_dataset(table, **features)
    (explained, shap), (effects, _, adjusted) = explain(data), find_effects(data)
    return thresholds(partial_dependence(explained, name), shap, effects, adjusted, data, 0)


def test_a_real_effect_holds_though_the_model_prefers_a_mark_of_labs():
    data = as_dataset(labs())
    table = drivers(find_effects(data).effects, explain(data)[1], data, 0).set_index("feature")
    assert table["share_pct"].idxmax() == "marker"
    assert table.index[0] == "real"
    assert table["verdict"].to_dict() == {
        "real": Verdict.HOLDS,
        "marker": Verdict.MARKS_LABS,
        "fickle": Verdict.DISAGREE,
        "bystander": Verdict.DISAGREE,
    }
    real = table.loc["real"]
    assert real["effect_low"] < 4 * (real["high"] - real["low"]) < real["effect_high"]
    assert table["share_pct"].between(table["share_low"], table["share_high"]).all()


def test_false_alarms_are_rare_and_intervals_cover():
    found = pd.concat(effects_of(labs(seed, count=8)) for seed in range(100))
    holds = (found["verdict"] == Verdict.HOLDS).groupby("feature").mean()
    # The rate is meant to be 5% at most, which 100 draws keep within 10%, 99 times in 100.
    assert holds.drop("real").max() <= 0.10
    assert holds["marker"] == 0
    assert holds["real"] >= 0.8
    real = found.loc["real"]
    truth = 4 * (real["high"] - real["low"])
    assert truth.between(real["effect_low"], real["effect_high"]).mean() >= 0.9


def test_each_labs_effect_is_its_own_slope():
    table = pd.DataFrame({"source": [*"aabbccddee"], "x": [0.0, 1] * 5})
    found = find_effects(as_dataset(table.assign(y=[10.0, 11, 20, 22, 5, 8, 40, 44, 9, 8])))
    assert list(found.lab_effects["effect"]) == pytest.approx([1, 2, 3, 4, -1])
    # Equal designs weigh equally, so the interval is Student's: 1.8 + 2.776 * 1.924 / sqrt(5).
    row = found.effects.iloc[0]
    assert list(row[["effect", "effect_high"]]) == pytest.approx([1.8, 4.188], abs=1e-3)
    assert list(row[["labs_varied", "labs_agree", "verdict"]]) == [5, 4, Verdict.UNSETTLED]


@settings(max_examples=10)
@given(st.lists(st.floats(-100, 100), min_size=16, max_size=16))
def test_no_offset_between_labs_changes_an_effect(offsets):
    table = labs()
    shifted = table.assign(y=table["y"] + np.take(offsets, pd.factorize(table["source"])[0]))
    pd.testing.assert_frame_equal(effects_of(table), effects_of(shifted), atol=1e-6)


def test_inputs_that_always_change_together_are_not_told_apart():
    table = labs()
    found = effects_of(table.assign(bystander=2 * table["real"]))
    assert set(found.loc[["real", "bystander"], "verdict"]) == {Verdict.TIED}
    assert found.at["real", "changed_with"] == "bystander"


def test_a_second_measure_of_an_input_does_not_hide_it():
    table = labs()
    found = effects_of(table.assign(bystander=2 * table["real"]), bystander={"measures": "real"})
    assert set(found.loc[["real", "bystander"], "verdict"]) == {Verdict.HOLDS}


def test_one_large_lab_does_not_outvote_the_rest():
    table, large = labs(), labs(1, count=1, mixes=1000)
    large = large.assign(source="large", y=-4 * large["real"])
    real = effects_of(pd.concat([table, large], ignore_index=True)).loc["real"]
    assert (real["verdict"], real["effect"] > 2) == (Verdict.HOLDS, True)


def test_an_input_that_few_labs_varied_is_not_judged():
    table = labs()
    few = table["source"].isin(["lab 0", "lab 1", "lab 2"])
    table["real"] = table["real"].where(few, table.groupby("source")["real"].transform("mean"))
    real = effects_of(table).loc["real"]
    assert (real["verdict"], real["labs_varied"]) == (Verdict.TOO_FEW, 3)


def test_gaps_and_constant_inputs_say_nothing():
    table = labs().assign(same=1.0, never=np.nan)
    found = effects_of(table.assign(fickle=table["fickle"].mask(table.index % 3 == 0)))
    assert found.at["real", "verdict"] == Verdict.HOLDS
    assert not {"same", "never"} & set(found.index)


def test_without_sources_nothing_is_said_of_labs():
    table = labs(count=1, mixes=100).drop(columns=["source", "marker"])
    found = effects_of(table)
    assert list(found.loc[["real", "bystander"], "verdict"]) == [Verdict.CLEAR, Verdict.UNSETTLED]
    assert found["labs_agree"].isna().all()


def test_levels_are_compared_with_each_other_and_not_with_none():
    table = labs().drop(columns=["bystander", "fickle"])
    shape = np.resize(["hooked", "straight", "straight", "none"], len(table))
    amount = table["real"] * (shape != "none")
    y = table["y"] + 4 * (amount - table["real"]) + 3 * (shape == "hooked")
    data = as_dataset(table.assign(shape=shape, real=amount, y=y))
    levels = category_effects(find_effects(data).effects, explain(data)[1], data, 0)
    hooked, none = (levels.set_index("level").loc[name] for name in ("hooked", "none"))
    assert hooked["verdict"] == Verdict.HOLDS
    assert hooked["effect_low"] < 3 < hooked["effect_high"]
    assert hooked["mean_shap_low"] > 0
    assert (none["verdict"], none["mixes"]) == ("", (shape == "none").sum())


def test_a_type_that_no_lab_compared_is_judged_lab_against_lab():
    table = pd.DataFrame({"source": [*"abcdefgh"], "kind": [*"xxxxzzzz"]}).loc[[*range(8), 0, 0]]
    means = np.array([10.0, 11, 12, 13, 20, 22, 24, 30])
    table = table.assign(y=means[table.index]).reset_index(drop=True)
    found = find_effects(as_dataset(table)).effects.set_index("level").loc["x"]
    welch = ttest_ind(means[:4], means[4:], equal_var=False).confidence_interval()
    assert list(found[["between_labs_low", "between_labs_high"]]) == pytest.approx(list(welch))
    assert found["verdict"] == Verdict.BETWEEN
    mixed = table.assign(kind=[*"xzxzzxzxxx"])
    assert set(find_effects(as_dataset(mixed)).effects["verdict"]) == {Verdict.MARKS_LABS}


def with_response(response, seed=0, **columns):
    table = labs(seed).assign(**columns)[["source", "real", "marker"]]
    noise = np.random.default_rng(seed).normal(0, 0.3, len(table))
    return table.assign(y=30 + table["marker"] / 3 + response(table["real"]) + noise)


def test_a_real_bend_is_located():
    found = thresholds_of(with_response(lambda x: 10 * np.minimum(x, 0.5)))
    (corner,) = found.query("kind == 'breakpoint' and located").itertuples()
    assert corner.value_low < 0.5 < corner.value_high


def test_the_steps_of_a_tree_on_a_straight_line_are_not_located():
    found = pd.concat(thresholds_of(with_response(lambda x: 3 * x, seed)) for seed in range(8))
    corners = found.query("kind == 'breakpoint'")
    assert len(corners) > 0
    assert not corners["located"].any()


def test_a_crossing_is_not_located_if_the_curve_turns_back():
    rising = thresholds_of(with_response(lambda x: 6 * x))
    turning = thresholds_of(with_response(lambda x: 6 * x - 9 * (x > 0.85)))
    assert rising.query("kind == 'zero crossing'")["located"].item()
    assert not turning.query("kind == 'zero crossing'")["located"].any()


def test_the_age_at_which_a_mix_passes_the_average_is_no_threshold():
    table = labs().assign(y=lambda t: t["y"] + 20 * t["real"], real=lambda t: t["real"] + 1)
    plain, age = (
        thresholds_of(table, real=law).set_index("kind").loc["zero crossing"]
        for law in ({}, {"law": Law.AGE})
    )
    assert plain["located"]
    assert (age["located"], age["why_not"]) == (False, "it only shows which ages were tested")


def test_three_ages_locate_nothing():
    table = with_response(np.log, real=lambda t: np.resize([7.0, 28, 90], len(t)))
    assert set(thresholds_of(table)["why_not"]) == {"the input takes only 3 values"}


def test_a_mark_of_labs_has_no_threshold():
    found = thresholds_of(labs(), "marker")
    assert set(found["why_not"]) == {"the input only tells labs apart"}
