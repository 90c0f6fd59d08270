"""The SCM recipe's pairing, predictors, imputation and weights, against hand calculations."""

import numpy as np
import pandas as pd
import pytest

from mixlens.data.dataset import Dataset
from mixlens.fitting.estimator import StrengthModel, inverse_frequency_weights
from mixlens.fitting.preprocessing import MedianImputer
from mixlens.fitting.validation import UnsupportedError, run_sensitivity
from mixlens.mix.built_in import ASHES
from mixlens.recipes.scm import OXIDE_SUM, RATIO, RECIPE
from mixlens.recipes.scm.ashes import abbreviate
from support import apply_rules, imputed_mixes, rows_with

CONTROL = {"source": "A", "scm_type": "RHA", "cement": 400, "scm": 0, "water": 200}
ASH = CONTROL | {"cement": 360, "scm": 40}


def control(strength, **changes):
    return CONTROL | {"strength_mpa": strength} | changes


def mix(strength, **changes):
    return ASH | {"strength_mpa": strength} | changes


def ratios(*rows):
    features, findings = apply_rules("scm", rows)
    return features[RATIO].to_dict(), findings


def test_replicate_controls_are_averaged_and_a_stated_control_wins():
    found, findings = ratios(control(38), control(42), mix(44), mix(44, control_strength_mpa=55))
    assert found == {4: 1.1, 5: 0.8}
    assert rows_with(findings, "control mix") == [2, 3]


def test_series_choose_the_control():
    first, second = {"series": "a"}, {"series": "b"}
    found, _ = ratios(
        control(40, **first), control(50, **second), mix(40, **second), mix(40, **first)
    )
    assert found == {4: 0.8, 5: 1.0}


def test_without_series_water_binder_chooses_and_nothing_is_guessed():
    rows = [control(40), control(50, water=160), mix(45, water=160), mix(45, water=180)]
    found, findings = ratios(*rows, mix(45, source="B"))
    assert found == {4: 0.9}
    assert rows_with(findings, "several different controls") == [5]
    assert rows_with(findings, "no control") == [6]


def test_an_ash_of_unstated_amount_is_no_second_control():
    rows = [control(30, replacement_pct=0), control(20), mix(30, replacement_pct=10)]
    found, findings = ratios(*rows)
    assert found == {4: 1.0}
    assert rows_with(findings, "replacement not stated") == [3]


def test_controls_of_another_fineness_are_no_replicates():
    _, findings = ratios(control(30, cement_ssa=0.3), control(50, cement_ssa=0.55), mix(30))
    assert rows_with(findings, "several different controls") == [4]


def test_a_blank_series_follows_the_row_above_only_in_blocks():
    assert ratios(control(40, series="a"), mix(30))[0] == {3: 0.75}
    assert ratios(control(40, series="a"), mix(30, series="a"), mix(20))[0] == {3: 0.75}


def test_a_burning_condition_at_its_own_level_does_not_shield_the_others():
    rows = [mix(36, burning_condition="500"), mix(44, burning_condition="700")]
    found, _ = ratios(control(40), *rows, mix(30, scm=90, burning_condition="900"))
    assert found == {4: 1.1, 5: 0.75}


def test_without_any_cao_a_missing_ca_si_takes_its_types_median(ash):
    rows = ash.features.assign(SCM_CaO_pct=np.nan, SCM_ID="RHA")
    gaps = rows["SCM_Ca/Si"].isna()
    filled = MedianImputer(ash.schema).fit_transform(rows)["SCM_Ca/Si"]
    assert set(filled[gaps]) == {rows["SCM_Ca/Si"].median()}


def test_other_ages_and_additives_are_left_out():
    rows = [control(30, age_days=7), control(40, age_days=28), mix(36, age_days=28)]
    rows += [control(80, age_days=28, other_additive="silica fume"), mix(20)]
    found, findings = ratios(*rows)
    assert found == {4: 0.9}
    left_out = ("other age", "further additive", "age not stated")
    assert [rows_with(findings, reason) for reason in left_out] == [[2], [5], [6]]


def test_unlike_pairs_are_flagged_and_kept():
    found, findings = ratios(
        control(40), mix(40, water=220), mix(40, water=224), mix(40, cement=410, water=225)
    )
    assert len(found) == 3
    assert rows_with(findings, "water/binder unlike the control's") == [4]
    assert rows_with(findings, "binder unlike the control's") == [5]


def test_best_burning_is_judged_on_shared_levels_only():
    hot, cool = {"burning_condition": "700 C"}, {"burning_condition": "500 C"}
    rows = [control(40), mix(44, **hot), mix(20, cement=280, scm=120, **hot), mix(42, **cool)]
    found, findings = ratios(*rows)
    assert found == {3: 1.1, 4: 0.5}
    assert rows_with(findings, "not the best burning condition") == [5]


def test_predictors():
    details = {"scm_sio2": 80, "scm_al2o3": 5, "scm_fe2o3": 3, "scm_cao": 4, "replacement_pct": 12}
    details |= {"scm_ssa": 4500, "scm_ssa_unit": "cm²/g", "scm_ssa_method": "blaine"}
    details |= {"fine_aggregate": 600, "coarse_aggregate": 1000, "superplasticizer": 6}
    row = mix(45, control_strength_mpa=50, scm_type="Rice-husk ash", **details)
    features = apply_rules("scm", [row])[0].loc[2]
    expected = {"SCM_pct": 10, "SCM_Ca/Si": 0.05, OXIDE_SUM: 88, "SCM_SSA_Value": 0.45}
    expected |= {"SP_pct_by_Binder_mass": 1.5, "Water_to_Binder_ratio": 0.5, "SCM_ID": "RHA"}
    expected |= {"Binder_to_Aggregate_ratio": 0.25, "SCM_SSA_Method": "Blaine", RATIO: 0.9}
    expected |= {"Fine_Aggregate_to_Coarse_Aggregate_ratio": 0.6}
    assert features[list(expected)].to_dict() == pytest.approx(expected)
    assert len(RECIPE.inputs) == 21


def test_ash_names():
    assert len(ASHES) == 18
    names = ["corncob ash", "bnla", "Sugar cane bagasse ash (SCBA)", "Olive ash"]
    assert [abbreviate(name) for name in names] == ["CCA", "BnLA", "SCBA", "Olive ash"]


def test_rare_types_only_train_and_others_spread_over_the_folds(ash):
    types, scored = ash.features["SCM_ID"], ash.folds["role"] == "cv"
    assert (len(types), types.nunique(), types[~scored].nunique()) == (670, 18, 2)
    counts = pd.crosstab(types[scored], ash.folds["fold"])
    assert counts.shape == (16, 10)
    assert (counts.max(axis=1) - counts.min(axis=1)).max() <= 1


def test_imputation_hierarchy(ash):
    nan = np.nan
    columns = ["SCM_ID", "SCM_SSA_Method", "SCM_SSA_Value", "SCM_SiO2_pct", "SCM_CaO_pct"]

    def rows(*values):
        table = ash.features.iloc[: len(values)].assign(SCM_Al2O3_pct=2.0, SCM_Fe2O3_pct=1.0)
        table[columns] = pd.DataFrame(values, index=table.index)
        return table.assign(**{"SCM_Ca/Si": nan, OXIDE_SUM: nan})

    train = rows(
        ("A", "BET", 10, 80, 4),
        ("A", "BET", 30, 90, 13),
        ("A", "Blaine", 1, nan, nan),
        ("B", "BET", 50, 40, 20),
    )
    gaps = (nan, nan, nan)
    held_out = rows(
        ("A", "BET", *gaps),
        ("A", "not stated", *gaps),
        ("C", "BET", *gaps),
        ("A", "BET", 999, 1, 1),
    )
    filled = MedianImputer(ash.schema).fit(train).transform(held_out)[:3]
    assert list(filled["SCM_SSA_Value"]) == [20, 10, 20]
    assert list(filled["SCM_SiO2_pct"]) == [85, 85, 80]  # The held-out 1 has no part in these.
    assert list(filled[OXIDE_SUM]) == [88, 88, 83]
    assert list(filled["SCM_Ca/Si"]) == pytest.approx([0.1, 0.1, 13 / 80])
    for_boosters = MedianImputer(ash.schema, keep_gaps=True).fit(train).transform(held_out)
    assert for_boosters[["SCM_SSA_Value", "SCM_SiO2_pct"]].isna().sum().tolist() == [3, 0]


def test_weights():
    weights = inverse_frequency_weights(pd.Series(["A", "A", "A", "B"]))
    assert weights == pytest.approx([2 / 3, 2 / 3, 2 / 3, 2])


def test_sensitivity_runs(ash):
    complete, imputed, removed = RECIPE.sensitivities
    booster = StrengthModel("lightgbm", ash.schema, {"n_estimators": 20}, 0, weighted=True)
    kept = run_sensitivity(booster, ash, complete)["row"]
    assert ash.features.loc[kept].filter(like="_pct").notna().all(axis=None)
    scrambled = Dataset(ash.features.assign(SCM_SSA_Value=ash.target), ash.folds, ash.schema)
    same = [run_sensitivity(booster, data, removed)["predicted"] for data in (ash, scrambled)]
    assert same[0].equals(same[1])
    with pytest.raises(UnsupportedError, match="imputed already"):
        run_sensitivity(StrengthModel("svr", ash.schema, {}, 0), ash, imputed)


@pytest.mark.parametrize(
    "ash",
    [
        {"scm": 100},
        {"replacement_pct": 25},
        {"replacement_pct": 25, "scm": ""},
        {"replacement_pct": 25, "scm": "NR"},
        {"replacement_pct": 24, "scm": 100},
    ],
)
@pytest.mark.parametrize(("whole", "mass"), [("binder", 8), ("cement", 6)])
def test_a_dose_is_of_the_whole_binder_however_the_scm_is_given(ash, whole, mass):
    row = {"scm_type": "RHA", "cement": 300, "water": 200, f"SP (% of {whole})": 2} | ash
    mixes = imputed_mixes("scm", [row | {"strength_mpa": 40}])
    assert mixes.loc[2, ["scm", "superplasticizer"]].tolist() == pytest.approx([100, mass])
