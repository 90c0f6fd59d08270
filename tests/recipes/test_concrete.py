import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mixlens.core.findings import Findings
from mixlens.core.schema import Law
from mixlens.data.ages import sheet_rows
from mixlens.errors import InputError
from mixlens.mix.materials import Materials
from mixlens.mix.physical import volume_m3
from mixlens.recipes import get_recipe
from mixlens.simulate.concrete import MASSES
from support import CONCRETE_DEMO, apply_rules, imputed_mixes, prepared, rows_with, study

RECIPE = get_recipe("concrete")
MIX = {"cement": 300, "fly_ash": 100, "water": 160, "sand": 720, "coarse_aggregate": 810}
MIX |= {"recycled_aggregate": 270, "limestone_powder": 40, "superplasticizer": 4}
STEEL = {"fiber_type": "hooked", "fiber_volume_pct": 1, "fiber_length_mm": 30}
STEEL |= {"fiber_diameter_mm": 0.5}


def apply(*changes, **settings):
    return apply_rules("concrete", [MIX | change for change in changes], **settings)


@pytest.fixture
def sheet():
    return pd.read_csv(CONCRETE_DEMO["data"], nrows=60)


@pytest.fixture
def prepare(tmp_path):
    def prepare(table, **settings):
        table.to_csv(tmp_path / "mixes.csv", index=False)
        return prepared(recipe="concrete", data=str(tmp_path / "mixes.csv"), **settings)

    return prepare


def test_inputs_by_hand():
    second = {"second_fiber": "PVA", "second_fiber_kg_m3": 6.5, "second_fiber_length_mm": 8}
    second |= {"second_fiber_diameter_mm": 0.04, "specimen": "100 x 100 x 400"}
    features, _ = apply(STEEL | second)
    expected = {"water_binder": 0.4, "water_cement": 160 / 300, "aggregate_binder": 4.5}
    expected |= {"fly_ash_share": 25}
    expected |= {"limestone_powder_binder": 10, "superplasticizer_binder": 1, "coarse_share": 60}
    expected |= {"recycled_aggregate_share": 15, "steel_fiber_index": 60, "age_days": 28}
    expected |= {"deformed_fiber_index": 60, "pva_fiber_pct": 0.5, "pva_fiber_index": 100}
    expected |= {"specimen_shape": "prism", "beam_depth_mm": 100, "slag_share": 0}
    assert features.loc[2, list(expected)].to_dict() == pytest.approx(expected)


@pytest.mark.parametrize(
    "fiber",
    [
        {"fiber_kg_m3": 78.5},
        {"Steel fibre (%)": 1},
        {"Steel fibres (kg/m3)": 78.5},
        {"Steel fibre (%)": 1, "Fibre type": "straight steel"},
        {"second_fiber": "steel", "second_fiber_volume_pct": 1},
    ],
)
def test_every_way_to_give_a_fibre(fiber):
    assert apply(fiber)[0].at[2, "steel_fiber_pct"] == pytest.approx(1)


def test_fibres_that_cannot_be_told_apart_are_left_out():
    three = {"steel_fiber_pct": 1, "pva_fiber_pct": 1, "basalt_fiber_pct": 1}
    features, findings = apply({"fiber_type": "steel + PVA", "fiber_volume_pct": 2}, three, {})
    assert list(features.index) == [4]
    assert rows_with(findings, "two fibres in one cell") == [2]
    assert rows_with(findings, "more than two fibres") == [3]


@settings(max_examples=10)
@given(st.floats(1.01, 1.5), st.sampled_from([0.02, 1]), st.sampled_from([0, 1]))
def test_water_and_steel_act_only_through_inputs_with_a_law(more, size, volume):
    batch = {name: size * mass for name, mass in MIX.items()} | STEEL | {"fiber_volume_pct": volume}
    wetter = batch | {"water": batch["water"] * more}
    features, _ = apply(batch, wetter, batch | {"fiber_volume_pct": volume + more})
    laws = {feature.name: feature.law for feature in RECIPE.for_property("flexural").inputs}
    for row, law in ((3, Law.FALLS), (4, Law.RISES)):
        changed = features.loc[2].compare(features.loc[row]).index
        assert {laws[name] for name in changed} == {law}


def test_the_same_study_from_kg_per_m3_batches_proportions_and_ages_in_rows(sheet, prepare):
    def rows(table):
        features = prepare(table).properties["compressive"].features
        return features.sort_values(["source", "water_binder", "age_days"], ignore_index=True)

    aged = list(sheet.filter(like="compressive_"))
    in_rows = sheet.melt(sheet.columns.drop(aged), aged, "age_days", "compressive_mpa")
    in_rows["age_days"] = in_rows["age_days"].str.extract(r"(\d+)")
    worded = {name: f"{name.split('_')[1][:-1]}-day strength (MPa)" for name in aged}
    for table in (
        sheet.assign(**sheet[MASSES] * 0.035),
        sheet.assign(**sheet[MASSES].div(sheet["cement"], axis=0)),
        in_rows.dropna(subset="compressive_mpa"),
        sheet.rename(columns=worded),
    ):
        pd.testing.assert_frame_equal(rows(table), rows(sheet), rtol=1e-9)


def test_each_test_has_its_own_id_and_tells_its_row(sheet, prepare):
    result = prepare(sheet, exclude=[{"rows": [3], "reason": "cracked"}])
    compressive, slump = (result.properties[name].features for name in ("compressive", "slump"))
    assert list(compressive.index[:4]) == ["2@7d", "2@28d", "2@90d", "4@7d"]
    assert compressive.at["2@90d", "compressive"] == sheet.at[0, "compressive_90d_mpa"]
    assert list(sheet_rows(slump.index)) == [2, *range(4, 62)]
    assert "age_days" not in slump
    left_out = result.findings.query("action == 'left out'")
    assert len(result.read) == len(result.mixes) + len(left_out)


def test_a_slump_that_stands_beside_each_age_counts_once(sheet, prepare):
    mixes = sheet[["source", *MASSES, "slump_mm"]]
    ages = [mixes.assign(age=age, strength=mixes["cement"] * age**0.2 / 15) for age in (7, 28)]
    properties = prepare(pd.concat(ages)).properties
    assert {name: len(rows.features) for name, rows in properties.items()} == {
        "compressive": 120,
        "slump": 60,
    }


def test_a_property_with_too_few_rows_is_named_and_the_rest_runs(sheet, prepare):
    result = prepare(sheet.assign(flow_mm=pd.Series([400, 450, 500])))
    assert "flow" not in result.properties
    named = result.findings.query("finding == 'property not modelled'").iloc[0]
    assert (named["column"], named["detail"][:15]) == ("flow", "too few rows: 3")


@pytest.mark.parametrize(
    ("header", "column", "age", "value"),
    [
        ("7-day strength", "compressive", 7, 1000),
        ("f'c 56 (psi)", "compressive", 56, 6.895),
        ("fc7", "compressive", 7, 1000),
        ("90 d (MPa)", "compressive", 90, 1000),
        ("Flexural strength at 14 days (psi)", "flexural", 14, 6.895),
        ("Split tensile strength (3 days)", "splitting", 3, 1000),
        ("Concrete compressive strength(MPa, megapascals)", "compressive", 28, 1000),
        ("Slump (in)", "slump", 28, 25400),
    ],
)
def test_results_as_people_head_them(header, column, age, value):
    features, _ = apply({header: 1000})
    assert features[[column, "age_days"]].iloc[0].tolist() == pytest.approx([value, age], rel=1e-3)


@pytest.mark.parametrize("header", ["Cube 3", "Density at 28 days", "Shrinkage 56 d"])
def test_other_numbers_in_a_header_are_no_strength(header):
    assert apply({header: 50})[0]["compressive"].isna().all()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"fly_ash": "FA"}, "is 'FA' the column `fly_ash`"),
        ({"compressive_7d_mpa": "Strength"}, "could each be `compressive_28d_mpa`"),
        ({"compressive_7d_mpa": "28 days"}, "could each be `compressive_28d_mpa`"),
    ],
)
def test_an_ambiguous_header_is_asked_about(sheet, prepare, change, message):
    with pytest.raises(InputError, match=message):
        prepare(sheet.rename(columns=change))


def test_ages_under_the_header_curing_are_not_taken_for_28_days(sheet, prepare):
    with pytest.raises(InputError, match="name that column `age_days`"):
        prepare(sheet[MASSES].assign(Curing=7, strength=sheet["compressive_28d_mpa"]))


def test_a_zero_is_a_missing_test_unless_a_rare_mix_has_not_set(sheet, prepare):
    early = pd.Series(np.r_[0, np.linspace(5, 20, 59)])
    table = sheet.assign(compressive_1d_mpa=early).fillna({"compressive_90d_mpa": 0})
    features = prepare(table).properties["compressive"].features
    assert list(features.index[features["compressive"] == 0]) == ["2@1d"]


def test_spellings_merge_and_a_constant_fills_blanks():
    settings = {"spellings": {"curing": {"steam": ["Steam cured"]}}, "constants": {"curing": "air"}}
    features, _ = apply({"curing": "STEAM  cured"}, {"curing": "Steam"}, {}, **settings)
    assert list(features["curing"]) == ["steam", "steam", "air"]


@pytest.mark.parametrize(
    ("column", "value"), [("water", 190), ("slag", 120), ("sand", 900), ("fiber_volume_pct", 2)]
)
def test_a_varied_mix_keeps_its_volume(column, value):
    preparation, rules = study(recipe="concrete").preparation, RECIPE.rules
    start = imputed_mixes("concrete", [MIX | STEEL])
    varied = rules.vary(start, column, pd.Series(float(value), start.index), preparation)
    before, after = (volume_m3(rules.masses(m, preparation), Materials()) for m in (start, varied))
    assert (varied.at[2, column], after[2]) == pytest.approx((value, before[2]))
    pd.testing.assert_frame_equal(rules.impute(varied, preparation, Findings()), varied)


def test_more_scm_than_there_is_cement_is_refused():
    start, preparation = imputed_mixes("concrete", [MIX]), study(recipe="concrete").preparation
    with pytest.raises(ValueError, match="leaves no room"):
        RECIPE.rules.vary(start, "slag", pd.Series(400.0, start.index), preparation)


@pytest.mark.parametrize(
    ("header", "days"),
    [("Strength 12h", 0.5), ("24 hour strength (MPa)", 1), ("fc 8 weeks", 56), ("CS 1 year", 365)],
)
def test_an_age_in_a_header_may_be_in_any_unit(header, days):
    assert apply({header: 30})[0][["compressive", "age_days"]].iloc[0].tolist() == [30, days]


@pytest.mark.parametrize(
    ("shares", "expected"),
    [
        ({"Fly ash (% of binder)": 25}, [100, 0, 4]),
        ({"Fly ash (% cement replacement)": 25}, [100, 0, 4]),
        ({"Fly ash (% of binder)": 30, "Slag (% replacement)": 10}, [150, 50, 5]),
        ({"Fly ash (% of binder)": 20, "slag": 100}, [100, 100, 5]),
        ({"Fly ash (% of cement)": 10}, [30, 0, 3.3]),
        ({"Fly ash (% of cement)": 20, "Slag (% of binder)": 10}, [60, 40, 4]),
        ({"Fly ash (% of binder)": "25%", "SP (% of binder)": "0.5 %"}, [100, 0, 2]),
    ],
)
def test_an_scm_as_a_share(shares, expected):
    mix = {"cement": 300, "SP (% of binder)": 1, "water": 160, "sand": 750, "gravel": 1000}
    mixes = imputed_mixes("concrete", [mix | shares])
    assert mixes.loc[2, ["fly_ash", "slag", "superplasticizer"]].tolist() == pytest.approx(expected)


def test_a_ratio_to_the_cement_counts_the_users_own_cements(sheet, prepare, tmp_path):
    (tmp_path / "materials.csv").write_text("material,role,density\nwhite,cement,3100\n")
    result = prepare(
        sheet.assign(cement=200, white=160, water=0.5, fly_ash=40),
        materials=str(tmp_path / "materials.csv"),
        given_in={"water": "kg/kg of cement"},
    )
    assert set(result.read["water"]) == {180}
    converted = result.findings[result.findings["finding"] == "unit converted"]
    assert converted["detail"].str.endswith("as a share of cement + white").tolist() == [True]


def test_slumps_are_averaged_but_a_custom_target_may_be_a_sum(sheet, prepare, tmp_path):
    readings = sheet.assign(first=0, second=2 * sheet["water"])
    both = ["first", "second"]
    read = prepare(readings, columns={"slump_mm": both}, ignore=["slump_mm"]).read
    assert read["slump_mm"].dropna().tolist() == sheet["water"].tolist()
    custom = {"target": "wear", "features": ["cement"], "columns": {"wear": both}}
    read = prepared(recipe="custom", data=str(tmp_path / "mixes.csv"), **custom).read
    assert read["wear"].tolist() == (2 * sheet["water"]).tolist()


def test_shares_that_leave_no_cement_are_refused(sheet, prepare):
    shares = {"Fly ash (% of binder)": 60, "Slag (% of binder)": 40}
    with pytest.raises(InputError, match=r"row 2, .* leave no room for cement"):
        prepare(sheet.drop(columns=["fly_ash", "slag"]).assign(**shares))


def test_a_hidden_row_is_named_at_each_of_its_ages(sheet, tmp_path):
    with pd.ExcelWriter(tmp_path / "mixes.xlsx", engine="openpyxl") as writer:
        sheet.to_excel(writer, index=False)
        writer.book.active.row_dimensions[3].hidden = True
    result = prepared(recipe="concrete", data=str(tmp_path / "mixes.xlsx"))
    tests = result.read.index[sheet_rows(result.read.index) == 3]
    assert len(tests) > 1
    assert rows_with(result.findings, "hidden row") == sorted(tests)
