"""The UHPC recipe's rules, against hand calculations."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mixlens.mix.fibers import classify
from mixlens.simulate.ash import simulate as simulate_ash
from mixlens.simulate.concrete import simulate as simulate_concrete
from mixlens.simulate.uhpc import simulate as simulate_uhpc
from support import (
    ASH_DEMO,
    CONCRETE_DEMO,
    UHPC_DEMO,
    apply_rules,
    cells,
    dataset,
    prepared,
    rows_with,
)

MIX = {
    "source": "A",
    "cement": 800,
    "water": 160,
    "superplasticizer": 16,
    "sand": 1000,
    "silica_fume": 200,
    "slag": 100,
    "fly_ash": 60,
    "quartz_powder": 50,
    "limestone_powder": 30,
    "fiber_type": "hooked steel",
    "fiber_volume_pct": 2,
    "fiber_length_mm": 13,
    "fiber_diameter_mm": 0.2,
    "section_width_mm": 25,
    "section_height_mm": 50,
    "strain_rate": 0.001,
    "strength_mpa": 12,
}


def apply(*changes, **settings):
    return apply_rules("uhpc", [MIX | change for change in changes], **settings)


def test_fusion():
    features, findings = apply({})
    expected = {"SR": 0.001, "Section": 1250, "FS": "H", "FRI": 130, "W/C": 0.2, "SP/C": 0.02}
    expected |= {"S/C": 1.25, "IP/C": 0.1, "RP/C": 0.2, "F/C": 0.25, "TS": 12, "source": "A"}
    assert features.loc[2, list(expected)].to_dict() == pytest.approx(expected)
    assert findings.empty


def test_strain_rate():
    loaded = {"strain_rate": None, "loading_rate_mm_min": 0.6, "gauge_length_mm": 100}
    features, findings = apply(loaded, {"strain_rate": None}, loaded | {"strain_rate": 0.01})
    assert list(features["SR"]) == pytest.approx([1e-4, 9.416e-6, 0.01])
    assert rows_with(findings, "strain rate from loading rate") == [2]
    assert rows_with(findings, "strain rate not stated") == [3]


def test_superplasticizer():
    high = {"superplasticizer": 40}
    changes = [{"superplasticizer": None}, high | {"superplasticizer_state": "Liquid"}, high]
    features, findings = apply(*changes, high | {"source": "B"}, liquid_sources=["b"])
    assert list(features["SP/C"]) == pytest.approx([0.0054, 0.015, 0.05, 0.015])
    assert rows_with(findings, "liquid superplasticizer") == [3, 5]
    assert rows_with(findings, "high superplasticizer dosage") == [4]


def test_fibres():
    features, findings = apply(
        {"fiber_type": "Steel"},
        {"fiber_volume_pct": None, "fiber_kg_m3": 78.5},
        {"fiber_type": None, "fiber_volume_pct": None, "fiber_length_mm": None},
        {"fiber_volume_pct": 0},
        {"fiber_type": "PVA"},
        {"second_fiber": "PE"},
    )
    assert features[["FS", "FRI"]].to_numpy().tolist() == [
        ["S", 130],
        ["H", 65],
        ["N", 0],
        ["N", 0],
    ]
    assert rows_with(findings, "fibre shape not stated") == [2]
    assert rows_with(findings, "fibre is not steel") == [6]
    assert rows_with(findings, "hybrid fibres") == [7]


@pytest.mark.parametrize(
    ("words", "kind"),
    {
        "Straight Seel fiber": "S",
        "straight, copper-plated high-carbon steel": "S",
        "Corrugated": "H",
        "Steel: hooked-ends": "H",
        "twisted fibre": "T",
        "t": "T",
        "No fibre": "N",
        "recycled tyre steel": "unstated",
        "Micro glass": "not steel",
        "straight PE": "not steel",
        "steel and PVA": "hybrid",
        "S/H": "hybrid",
        "Straight steel with hooked ends": "H",
        "high-carbon straight steel": "S",
        "Coconut fibre": "not steel",
        "PVAfiber": "not steel",
        "non-steel": "not steel",
        "twisted polygonal steel": "T",
    }.items(),
)
def test_fibre_spellings(words, kind):
    assert classify(words) == kind


def test_blank_powder_is_zero_but_unreported_is_unknown():
    features, _ = apply({"slag": "-"}, {"slag": None}, {"slag": "NR"}, {"cement": 0})
    assert list(features["RP/C"].fillna(-1)) == [0.075, 0.075, -1, -1]


@given(st.lists(st.integers(0, 177), min_size=1, max_size=5, unique=True))
def test_no_rule_depends_on_other_rows(uhpc, positions):
    rows = cells(UHPC_DEMO).iloc[positions].to_dict("records")
    features, _ = apply_rules("uhpc", rows, liquid_sources=UHPC_DEMO["liquid_sources"])
    expected = uhpc.features.iloc[positions]
    pd.testing.assert_frame_equal(features[expected.columns].set_axis(expected.index), expected)


def test_demo_has_the_papers_gaps_and_folds(uhpc):
    counts = prepared(**UHPC_DEMO).findings["finding"].value_counts()
    assert list(counts) == [85, 10, 9, 9, 5]
    assert uhpc.features["source"].nunique() == 17
    assert uhpc.folds["role"].value_counts().to_dict() == {"cv": 142, "test": 36}
    training = uhpc.folds.query("role == 'cv'")
    assert sorted(training["fold"].value_counts()) == [28, 28, 28, 29, 29]
    per_stratum = pd.crosstab(pd.qcut(uhpc.target.rank(method="first"), 5), training["fold"])
    assert (per_stratum.max(axis=1) - per_stratum.min(axis=1)).max() <= 2


@pytest.mark.parametrize(
    ("generator", "demo"),
    [(simulate_uhpc, UHPC_DEMO), (simulate_ash, ASH_DEMO), (simulate_concrete, CONCRETE_DEMO)],
)
def test_shipped_tables_are_what_the_generators_give(generator, demo):
    pd.testing.assert_frame_equal(pd.read_csv(demo["data"]), generator(), check_dtype=False)


@pytest.mark.parametrize("demo", [UHPC_DEMO, ASH_DEMO])
def test_engineered_table_runs_as_it_is(demo, tmp_path):
    rows = prepared(**demo).properties[""]
    kept = [f.name for f in (*rows.schema.inputs, *rows.schema.helpers, rows.schema.target)]
    raw = rows.features[["source", *kept]]
    raw.to_csv(tmp_path / "engineered.csv", index=False)
    again = dataset(recipe=demo["recipe"], data=str(tmp_path / "engineered.csv")).features
    pd.testing.assert_frame_equal(again.reset_index(drop=True), raw.reset_index(drop=True))
