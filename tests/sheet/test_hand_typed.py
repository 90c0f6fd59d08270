"""Habits of hand-compiled sheets that could be misread in silence."""

import openpyxl
import pandas as pd
import pytest

from mixlens.core.schema import Column
from mixlens.errors import InputError
from mixlens.sheet.table import read_number
from support import ASH_DEMO, UHPC_DEMO, apply_rules, cells, prepared

UHPC, ASH = cells(UHPC_DEMO, 57), cells(ASH_DEMO, 96)
MIX = {"cement": 800, "water": 160, "strength_mpa": 9}
FRESH = pd.DataFrame(
    {"Cure": ["Std", "Max", "Air", "Oven"] * 5, "Sand": range(20), "Slump (cm)": range(20)}
)
CUSTOM = {"recipe": "custom", "target": "Slump", "features": ["Cure", "Sand"]}


@pytest.fixture
def read(tmp_path):
    def features(table, edit=None, recipe="uhpc", **settings):
        path = tmp_path / "a.xlsx"
        table.to_excel(path, index=False)
        if edit:
            book = openpyxl.load_workbook(path)
            edit(book.active)
            book.save(path)
        split = {"folds": 3, "source_folds": 3}
        return (
            prepared(recipe=recipe, data=str(path), split=split, **settings).properties[""].features
        )

    return features


def test_a_merged_cell_holds_for_all_its_rows(read):
    merged = read(UHPC.assign(cement=1000), lambda sheet: sheet.merge_cells("H2:H4"))
    assert list(merged["F/C"][:3]) == [0.172] * 3


def test_a_formula_without_a_result_is_no_zero(read):
    with pytest.raises(InputError, match=r"row 2, column H .*formula without a result"):
        read(UHPC, lambda sheet: sheet.cell(2, 8, "=C2*0.25"))


@pytest.mark.parametrize("mark", ['"', "-"])
def test_ditto_marks(read, mark):
    marked = UHPC.assign(source=UHPC["source"].mask(UHPC["source"].duplicated(), mark))
    pd.testing.assert_frame_equal(read(marked), read(UHPC))


def test_an_ash_named_once_for_its_block(read):
    once = ASH.assign(scm_type=ASH["scm_type"].mask(ASH.duplicated(["source", "scm_type"]), ""))
    pd.testing.assert_frame_equal(read(once, recipe="scm"), read(ASH, recipe="scm"))


def test_summary_rows_need_a_summarys_name(read):
    summaries = pd.DataFrame(
        {"Cure": ["Mean value", "Max"], "Sand": [9.5, 19], "Slump (cm)": [9.5, 19]}
    )
    assert list(read(pd.concat([FRESH, summaries]), **CUSTOM)["Sand"]) == list(range(20))


def test_a_custom_study_converts_to_its_units(read):
    table = FRESH.assign(Sand=[f"{mass} kg" for mass in range(20)])
    assert list(read(table, **CUSTOM, units={"Slump": "mm"}).loc[5, ["Sand", "Slump"]]) == [3, 30]


def test_the_target_cannot_be_an_input_under_another_spelling(read):
    with pytest.raises(InputError, match="is the target"):
        read(FRESH, **CUSTOM | {"features": ["Sand", "Slump (cm)"]})


@pytest.mark.parametrize(
    ("header", "mpa"),
    [
        ("Strength (28 days)", 1000),
        ("fc at 28 d", 1000),
        ("fc (psi, 28 d) cube", 6.89476),
        ("Mix M", 1000),
    ],
)
def test_an_age_in_a_header_is_no_unit(header, mpa):
    row = {"cement": 800, "water": 160, header: 1000}
    features, _ = apply_rules("uhpc", [row], columns={"strength_mpa": header})
    assert features.at[2, "TS"] == pytest.approx(mpa)


def test_a_column_that_may_be_the_age_is_not_ignored(read):
    with pytest.raises(InputError, match="is 'Age of cubes' the column `age_days`"):
        read(ASH.rename(columns={"age_days": "Age of cubes"}), recipe="scm")


@pytest.mark.parametrize(
    "fibre",
    [
        {"fiber_type": "NR", "fiber_volume_pct": "NR"},
        {"Fibre": 2, "fiber_length_mm": 13, "fiber_diameter_mm": 0.2},
    ],
)
def test_an_unknown_fibre_is_not_no_fibre(fibre):
    assert apply_rules("uhpc", [MIX | fibre])[0]["FRI"].isna().all()


@pytest.mark.parametrize(
    ("text", "value"), [("10⁻⁴", 1e-4), ("2.5 x 10^-3", 0.0025), ("3\u00d710²", 300)]
)
def test_powers_of_ten(text, value):
    assert read_number(text, Column("x", "number")) == value


@pytest.mark.parametrize("text", ["800²", "10²", "7.1¹"])
def test_a_footnote_mark_is_no_digit(text):
    with pytest.raises(ValueError, match="raised digit"):
        read_number(text, Column("x", "number"))
