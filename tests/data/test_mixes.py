import hashlib

import numpy as np
import pandas as pd
import pytest

from mixlens.errors import InputError
from support import apply_rules, prepared, rows_with

UHPC = {"cement": 850, "water": 190, "sand": 950, "fiber_type": "straight"}


@pytest.fixture
def graded():
    random = np.random.default_rng(1)
    numbers = random.uniform([350, 150, 35], [480, 210, 55], (30, 3)).round(1)
    table = pd.DataFrame(numbers, columns=["Cement", "Water", "Strength"])
    table.insert(0, "Curing", ["Good", "Average", "Poor"] * 10)
    return table


def prepare(table, folder):
    table.to_csv(folder / "mixes.csv", index=False)
    settings = {"target": "Strength", "features": ["Curing", "Cement", "Water"]}
    return prepared(recipe="custom", data=str(folder / "mixes.csv"), **settings)


def test_a_category_named_average_is_no_summary(graded, tmp_path):
    assert len(prepare(graded, tmp_path).mixes) == 30


@pytest.mark.parametrize(("word", "how"), [("Mean", "mean"), ("Total", "sum")])
def test_a_summary_under_that_category_still_is_one(graded, tmp_path, word, how):
    graded.loc[30] = [word, *graded.iloc[:, 1:].agg(how).round(1)]
    result = prepare(graded, tmp_path)
    assert (len(result.mixes), rows_with(result.findings, "summary row")) == (30, [32])


def test_the_digest_is_of_the_file(graded, tmp_path):
    digests = prepare(graded, tmp_path).digests
    assert digests == {
        "mixes.csv": hashlib.sha256((tmp_path / "mixes.csv").read_bytes()).hexdigest()
    }


def test_a_constant_names_the_one_ash_of_a_sheet():
    control = {"cement": 400, "scm": 0, "water": 170, "strength_mpa": 30}
    rows = [control, control | {"cement": 360, "scm": 40, "strength_mpa": 33}]
    features, _ = apply_rules("scm", rows, constants={"scm_type": "Rice husk ash"})
    assert features.loc[3, ["SCM_ID", "Strength_ratio_vs_control"]].tolist() == ["RHA", 1.1]


def test_an_ash_named_under_columns_is_pointed_to_constants(tmp_path):
    (tmp_path / "ash.csv").write_text("cement,scm,water,strength_mpa\n360,40,170,33\n")
    with pytest.raises(InputError, match=r"`constants: \{scm_type: RHA\}`"):
        prepared(recipe="scm", data=str(tmp_path / "ash.csv"), columns={"scm_type": "RHA"})


@pytest.mark.parametrize(("name", "expected"), [("Peak flexural strength", 25), ("", 9)])
def test_a_study_reads_its_own_property(name, expected):
    row = UHPC | {"Flexural strength (MPa)": 25, "Tensile strength (MPa)": 9}
    assert apply_rules("uhpc", [row], target_name=name)[0].at[2, "TS"] == expected


def test_steel_fibre_as_people_head_it():
    row = UHPC | {"Steel fibre (%)": 2, "Lf (mm)": 13, "df (mm)": 0.2, "strength_mpa": 9}
    assert apply_rules("uhpc", [row])[0].at[2, "FRI"] == 130


def test_a_loading_rate_without_a_gauge_length_is_unknown_and_not_static():
    rows = [UHPC | {"strength_mpa": 9, "loading_rate_mm_min": rate} for rate in (600, None)]
    features, findings = apply_rules("uhpc", rows)
    assert features["SR"].tolist() == pytest.approx([np.nan, 9.416e-6], nan_ok=True)
    assert rows_with(findings, "strain rate unknown") == [2]
