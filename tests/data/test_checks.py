"""One set of checks tells a likely slip from what is merely unusual. All values are made up."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mixlens.core.findings import Finding, Findings
from mixlens.data.checks import check_mixes
from mixlens.data.mixes import complete, read_mixes
from mixlens.recipes.layout import layouts
from mixlens.sheet.loaded import Sheet
from support import audit_table, prepared, rows_with, study

UHPC = {"cement": 850, "water": 190, "superplasticizer": 15, "sand": 950, "silica_fume": 190}
UHPC |= {"fiber_volume_pct": 2, "fiber_length_mm": 13, "fiber_diameter_mm": 0.2, "strength_mpa": 9}
CONCRETE = {"cement": 350, "water": 175, "sand": 780, "coarse_aggregate": 1050}
CONCRETE |= {"superplasticizer": 2, "compressive_mpa": 40, "slump_mm": 100}
MIXES = {"uhpc": UHPC, "concrete": CONCRETE}
CUSTOM = {"recipe": "custom", "target": "Strength (MPa)", "features": ["Density", "w/b", "Age"]}
OWN = pd.DataFrame({"Density": np.linspace(2, 2.4, 24), "w/b": np.linspace(0.3, 0.5, 24)})
OWN = OWN.assign(Age=[3, 7, 28, 90] * 6, **{"Strength (MPa)": np.linspace(60.1, 30.3, 24)})


def checked(rows, reference=None, **settings):
    preparation, log = study(**settings).preparation, Findings()

    def completed(table):
        sheet = Sheet.of(Path("a"), pd.DataFrame(table))
        found = read_mixes(sheet, preparation, layouts(preparation))
        return complete(found.table.values, found.layout, Findings()), found.layout

    others = None if reference is None else completed(reference)[0]
    check_mixes(*completed(rows), preparation, log, others)
    return log


@pytest.fixture
def saved(tmp_path):
    def save(table, **settings):
        pd.DataFrame(table).to_csv(tmp_path / "a.csv", index=False)
        return {"data": str(tmp_path / "a.csv")} | settings

    return save


@pytest.mark.parametrize("recipe", MIXES)
def test_a_sound_mix_passes_as_a_cubic_metre_or_as_a_batch(recipe):
    mix = MIXES[recipe]
    batch = mix | {
        name: mass / 50 for name, mass in mix.items() if not name.endswith(("mm", "pct", "mpa"))
    }
    assert checked([mix, batch], recipe=recipe).records == []


@pytest.mark.parametrize(
    ("recipe", "change", "column", "detail"),
    [
        ("uhpc", {"fiber_volume_pct": 0.02}, "fiber_volume_pct", "a fraction for a percentage"),
        ("uhpc", {"fiber_volume_pct": 20}, "fiber_volume_pct", "20 is outside"),
        ("uhpc", {"fiber_diameter_mm": 200}, "fiber_diameter_mm", "micrometres"),
        ("uhpc", {"strength_mpa": 1300}, "strength_mpa", "psi for MPa"),
        ("uhpc", {"water": 19}, "W/C", "0.02235 is outside"),
        ("concrete", {"water": 0.5}, "water_binder", "is outside"),
        ("concrete", {"superplasticizer": 2000}, "admixture", "5.71 times"),
        ("concrete", {"cement": 35, "water": 17}, "aggregate", "52.3 times"),
    ],
)
def test_a_likely_slip_is_named_once(recipe, change, column, detail):
    (slip,) = checked([MIXES[recipe] | change], recipe=recipe).slips
    assert slip.column == column
    assert detail in slip.detail


def test_a_mix_far_from_a_cubic_metre_is_unusual_and_no_slip():
    log = checked([CONCRETE | {"sand": 1780}], recipe="concrete")
    # 350 / 3140 + 175 / 1000 + 2830 / 2650 + 2 / 1080
    assert [(r.finding, r.detail) for r in log.unusual] == [
        (Finding.NOT_A_CUBIC_METRE, "the masses fill 1.356 m³")
    ]
    assert log.slips == []


@pytest.mark.parametrize(
    ("change", "slip"),
    [
        ({"compressive_mpa": 340}, "kgf/cm²"),
        ({"compressive_mpa": 5.5}, "ksi"),
        ({"slump_mm": 4}, "inches"),
        ({"superplasticizer": 0.002}, "1,000 times too small"),
        ({"compressive_mpa": 75, "superplasticizer": 8, "slump_mm": 20}, None),
    ],
)
def test_the_tested_mixes_show_a_slip_that_is_plausible_alone(change, slip):
    tested = [CONCRETE | {"compressive_mpa": 30 + 2 * i, "slump_mm": 80 + 5 * i} for i in range(9)]
    assert checked([CONCRETE | change], recipe="concrete").slips == []
    slips = checked([CONCRETE | change], tested, recipe="concrete").slips
    assert [slip in found.detail for found in slips] == ([True] if slip else [])


def test_slips_in_a_studys_own_inputs(saved):
    table = OWN.copy()
    table.loc[4:7, "Density"], table.loc[9, "w/b"], table.loc[10, "Age"] = 2150, 45, 365
    assert rows_with(audit_table(**saved(table, **CUSTOM)), Finding.UNIT_SLIP) == [6, 7, 8, 9, 11]
    new = checked(table[3:5], table, **CUSTOM)  # The slips among the tested mixes excuse none.
    assert [(slip.row, slip.column) for slip in new.slips] == [(4, "Density")]


def test_an_input_that_spans_decades_has_no_slips():
    assert checked(OWN.assign(Density=[1e-6, 1e-4, 0.01, 1] * 6), **CUSTOM).records == []


def test_inputs_that_give_the_answer_away(saved):
    noise = np.random.default_rng(0).normal(size=(3, 24))
    table = {"w/b": 0.4 + noise[0] / 50, "fc": 40 - 2 * noise[0] + 3 * noise[1]}
    table |= {"Cube": table["fc"] + noise[2], "psi": 145 * table["fc"], "paper_id": [1, 2] * 12}
    table |= {"Tag": [f"K{i}" for i in range(24)]}
    inputs = [name for name in table if name != "fc"]
    audit = audit_table(**saved(table, recipe="custom", target="fc", features=inputs))
    assert audit[audit["row"].isna()].set_index("column")["finding"].to_dict() == {
        "Cube": Finding.NEARLY_THE_TARGET,
        "psi": Finding.NEARLY_THE_TARGET,
        "paper_id": "input names the source",
        "Tag": "input names the rows",
    }


@pytest.mark.parametrize(
    "settings",
    [
        {"recipe": "scm", "constants": {"scm_type": "RHA"}, "split": {"folds": 3}},
        {
            "recipe": "custom",
            "source": "source",
            "target": "strength_mpa",
            "features": ["scm", "age_days"],
        },
    ],
)
def test_a_source_whose_strength_falls_with_age_is_flagged_in_use(saved, settings):
    rows = [
        {"source": lab, "cement": 400 - ash, "scm": ash, "water": 170 + number, "age_days": age}
        | {"strength_mpa": (30.3 + number + ash / 41) * (0.8 if (lab, age) == ("F", 90) else gain)}
        for number, lab in enumerate("ABCDEF")
        for ash in (0, 40, 80, 120)
        for age, gain in ((7, 0.7), (28, 1), (90, 1.15))
    ]
    audit = audit_table(**saved(rows, **settings))
    falls = audit[audit["finding"] == Finding.FALLS_WITH_AGE]
    assert (set(falls["source"]), len(falls)) == ({"F"}, 12)
    assert {66, 69, 72} <= set(falls.loc[falls["in_use"], "row"])
    assert "in F, it falls in 4 of 8 steps" in set(falls["detail"])


def test_equal_coarse_readings_are_no_reprints(saved):
    rows = [
        {"Lab": f"L{lab}", "Water": water, "Slump": 2 * water - 280 + 5 * (lab * water % 3)}
        for lab in range(6)
        for water in range(160, 210, 5)
    ]
    settings = saved(rows, recipe="custom", source="Lab", target="Slump", features=["Water"])
    used = prepared(**settings).properties[""]
    assert (len(used.features), used.groups.nunique()) == (60, 6)


@pytest.mark.parametrize(
    ("unread", "repeats"),
    [
        ({"Retarder": [0, 3, 3]}, [28]),
        ({"Cast on": ["May", "June", "July"]}, []),
        ({"Sample ID": [*"abc"]}, [27, 28]),
    ],
)
def test_rows_that_differ_in_an_unread_column_are_no_repeats(saved, unread, repeats):
    copies = OWN.iloc[[0] * 3].assign(Age=56, **unread)
    findings = prepared(**saved(pd.concat([OWN, copies]), **CUSTOM)).findings
    assert rows_with(findings, Finding.REPEAT) == repeats


@pytest.mark.parametrize(("slag", "slips"), [(0, 1), (700, 0)])
def test_cement_and_water_are_swapped_only_if_no_binder_explains_the_water(slag, slips):
    reference = [CONCRETE | {"cement": 300 + 10 * i, "water": 160 + 3 * i} for i in range(10)]
    mix = CONCRETE | {"cement": 175, "water": 350, "slag": slag}
    found = checked([mix], reference, recipe="concrete").slips
    assert ["swapped" in slip.detail for slip in found] == [True] * slips
