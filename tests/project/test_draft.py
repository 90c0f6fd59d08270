"""`mixlens init` drafts what a sheet holds. Every value here is made up."""

from datetime import date
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from mixlens.cli import main
from mixlens.data.prepare import prepare
from mixlens.project.config import load_studies, read_config
from support import ASH_DEMO, UHPC_DEMO, cells

ROWS = 40
RANDOM = np.random.default_rng(0)
CEMENT, NOISE = RANDOM.integers(300, 450, ROWS), RANDOM.normal(0, 3, (4, ROWS)).round(1)
STRENGTH = (CEMENT / 10 + NOISE[0]).round(1)
ORDINARY = {"Cement": CEMENT, "Water": 175, "Sand": 1150 - CEMENT, "Gravel": 1050}


@pytest.fixture
def draft(tmp_path, monkeypatch):
    def drafted(table, *options):
        path = tmp_path / "My mixes.xlsx"
        if isinstance(table, openpyxl.Workbook):
            table.save(path)
        else:
            pd.DataFrame(table).to_excel(path, index=False)
        assert main(["init", str(tmp_path / "new"), "--data", str(path), *options]) == 0
        monkeypatch.chdir(tmp_path / "new")
        return load_studies(read_config(Path("config.yaml")))["my_mixes"]

    return drafted


def workbook(rows, *merges):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for span in merges:
        book.active.merge_cells(span)
    return book


def test_a_plain_project_has_every_demo_and_template(tmp_path):
    assert main(["init", str(tmp_path)]) == 0
    studies = load_studies(read_config(tmp_path / "config.yaml")).values()
    assert {s.recipe for s in studies if (tmp_path / s.data[0]).exists()} == {
        "uhpc",
        "scm",
        "concrete",
    }
    assert (tmp_path / "data/templates/concrete.csv").exists()


def test_a_plants_log_in_us_units(draft):
    head = [
        ["QC log"],
        ["Date", "Ticket #", "Weights (lb/yd³)", *[None] * 4, "Water (gal)", "HRWR (oz/cwt)"],
        [None, None, "Cement Type I/II", "Class F Fly Ash", "#57 Stone", "#8 Stone", "C-33 Sand"],
    ]
    head[1] += ["w/cm", "Slump (in.)", "Compressive Strength (psi)"]
    head[2] += [*[None] * 4, "7 day", "28 day"]
    masses = [100, 1400, 400, 1300, 30, 5, 0.42]
    rows = [
        [
            date(2024, 1, 1 + i % 28),
            900 + i,
            500 + 5 * i,
            *masses,
            "4 1/2",
            3000 + 30 * i,
            4000 + 40 * i,
        ]
        for i in range(ROWS)
    ]
    study = draft(workbook(head + rows, "C2:G2", "L2:M2"))
    first = prepare(study.preparation, study.split).mixes.loc["4@28d"]
    # By hand: 1 lb/yd³ is 0.59328 kg/m³, a gallon of water is 8.3454 lb, and a fl oz is 29.574 mL.
    expected = {
        "cement": 296.64,
        "fly_ash": 59.33,
        "coarse_aggregate": 1067.9,
        "water": 148.53,
        "superplasticizer": 6 * 5 * 0.029574 / 0.76455,
        "slump_mm": 114.3,
        "compressive_mpa": 27.579,
    }
    assert first[list(expected)].to_dict() == pytest.approx(expected, rel=1e-4)


def test_long_headers_with_remarks_need_no_guess(draft):
    table = {f"{name} (component 1)(kg in a m^3 mixture)": v for name, v in ORDINARY.items()}
    table |= {"Age (day)": 28, "Concrete compressive strength(MPa, megapascals) ": STRENGTH}
    assert draft(table).recipe == "concrete"
    assert "CHECK" not in Path("config.yaml").read_text(encoding="utf-8")


def test_units_that_a_sheet_leaves_out_are_guessed_aloud(draft):
    study = draft(
        ORDINARY
        | {"SP (%)": 0.8, "Strength 1": 145 * STRENGTH + 50, "Strength (mean)": 145 * STRENGTH}
    )
    assert study.columns["compressive_mpa"] == ["Strength (mean)"]
    assert study.given_in == {"superplasticizer": "% of binder", "compressive_mpa": "psi"}
    assert "compressive_mpa: psi  # CHECK" in Path("config.yaml").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("table", "options", "recipe"),
    [
        (cells(UHPC_DEMO, 40), [], "uhpc"),
        (cells(UHPC_DEMO, 40), ["--recipe", "concrete"], "concrete"),
        (cells(ASH_DEMO, 60), [], "scm"),
        (ORDINARY | {"Fibre volume (%)": 0.5, "Strength": STRENGTH}, [], "concrete"),
        (ORDINARY | {"Strength": STRENGTH}, ["--recipe", "custom"], "custom"),
        (
            {"Author": "A", "W/B": CEMENT / 1000, "Fiber type": "PE", "Peak (MPa)": STRENGTH},
            [],
            "custom",
        ),
    ],
)
def test_the_recipe_suits_the_sheet(draft, table, options, recipe):
    assert draft(table, *options).recipe == recipe


def test_abbreviations_and_replicates_by_age(draft):
    table = dict(zip(["C", "W", "FA", "CA 20mm"], ORDINARY.values(), strict=True))
    table |= {"7d cyl 1": 0.7 * STRENGTH, "28d avg": STRENGTH, "28d cyl 1": STRENGTH + 1}
    assert draft(table).columns == {
        "cement": ["C"],
        "water": ["W"],
        "sand": ["FA"],
        "coarse_aggregate": ["CA 20mm"],
        "compressive_7d_mpa": ["7d cyl 1"],
        "compressive_28d_mpa": ["28d avg"],
    }


def test_results_replicates_and_names_are_no_inputs(draft):
    table = {
        "Specimen": [f"K{i}" for i in range(ROWS)],
        "Tag": [f"T{i}" for i in range(ROWS)],
        "paper_id": np.arange(ROWS) // 8,
        "w/b": (175 / CEMENT).round(2),
        "Cube 1": STRENGTH + NOISE[1],
        "Second": STRENGTH + NOISE[2] / 3,
        "Mean strength": STRENGTH,
        "Slump (mm)": 100 + NOISE[3],
    }
    study = draft(table)
    assert (study.target, study.source, study.features) == ("Mean strength", "paper_id", ["w/b"])


def test_columns_under_a_merged_header_are_kept(draft):
    head = [["Source", "Binder", None, "Curing temp", "Strength"], [None, "Cement", "Silica fume"]]
    rows = [["L0", 700 + i, 100 + i % 7, 20 + i % 2 * 70, STRENGTH[i]] for i in range(ROWS)]
    assert draft(workbook(head + rows, "B1:C1")).features == [
        "Cement",
        "Silica fume",
        "Curing temp",
    ]


def test_two_sheets_are_a_question(tmp_path, capsys):
    book = workbook([["Powder", "Dose", "28D"], ["P0", 14, 28.6]])
    book.copy_worksheet(book.active)
    book.save(tmp_path / "a.xlsx")
    assert main(["init", str(tmp_path / "new"), "--data", str(tmp_path / "a.xlsx")]) == 1
    assert "--sheet" in capsys.readouterr().err
    assert not (tmp_path / "new").exists()


def test_a_draft_that_cannot_run_says_why(draft, capsys):
    draft(ORDINARY | {"Strength": ["broke", *STRENGTH[1:]]})
    assert "row 2, column E (Strength): 'broke' is not a number" in capsys.readouterr().out


def test_an_ash_study_takes_the_28_day_strength_and_the_ashs_analysis(draft):
    level = np.tile([0, 10, 20, 30], ROWS // 4)
    table = ORDINARY | {"Author": np.arange(ROWS) // 4, "Cement": 400 - 4 * level, "Sand": 750}
    table |= {"Type of ash": "RHA", "Replacement (%)": level, "SiO2 (%)": 88}
    table |= {f"Compressive strength {days} days": STRENGTH + days for days in (7, 28, 56)}
    study = draft(table | {"Split tensile strength 28 days": STRENGTH / 10})
    assert study.columns["strength_mpa"] == ["Compressive strength 28 days"]
    assert study.columns["scm_sio2"] == ["SiO2 (%)"]


def test_an_scm_in_percent_is_drafted_as_a_share_of_the_binder(draft):
    study = draft(ORDINARY | {"Fly ash (%)": 20, "Slag CaO (%)": 40, "Strength": STRENGTH})
    mixes = prepare(study.preparation, study.split).mixes
    assert (mixes["fly_ash"] / mixes["cement"]).tolist() == pytest.approx([0.25] * len(mixes))
    assert not study.columns.get("slag")


def test_stone_by_its_size_and_strength_in_kgf(draft):
    table = {"Cement": CEMENT, "Water": 175, "Sand": 1150 - CEMENT, "20mm": 650, "4/10 mm": 400}
    study = draft(table | {"Strength": STRENGTH / 0.0980665})
    mixes = prepare(study.preparation, study.split).mixes
    assert set(mixes["coarse_aggregate"]) == {1050}
    assert mixes["compressive_mpa"].iloc[0] == pytest.approx(STRENGTH[0])


def test_cubes_side_by_side_are_averaged_at_each_age(draft):
    table = ORDINARY | {f"7d cube {mark}": 20 + n for n, mark in enumerate("ABC")}
    table |= {"28d cube 1": [42, *STRENGTH[1:]], "28d cube 2": [30, 0, None, *STRENGTH[3:] + 1]}
    study = draft(table)
    result = prepare(study.preparation, study.split)
    strength = result.mixes["compressive_mpa"]
    tests = ["2@7d", "2@28d", "3@28d", "4@28d", "5@28d"]
    assert strength[tests].tolist() == pytest.approx([21, 36, *STRENGTH[1:3], STRENGTH[3] + 0.5])
    flagged = result.findings.query("finding == 'replicates disagree'")
    assert set(flagged["detail"]) == {"42, 30"}


def test_ages_of_one_and_two_days_are_no_replicates(draft):
    table = ORDINARY | {"Type of ash": "RHA", "Replacement (%)": 10}
    study = draft(table | {f"Strength {days} days": STRENGTH + days for days in (1, 2)})
    assert len(study.columns["strength_mpa"]) == 1


@pytest.mark.parametrize(
    ("header", "ratio", "water"),
    [("W/C", 0.5, 150), ("w/cm", 0.5, 200), ("Water-binder ratio", 0.4, 160), ("W/C (%)", 45, 135)],
)
def test_water_is_found_from_its_ratio(draft, header, ratio, water):
    table = {"Cement": 300, "Fly ash": 100, header: ratio, "Sand": 1100 - CEMENT, "Gravel": 1050}
    study = draft(table | {"Strength": STRENGTH})
    assert study.recipe == "concrete"
    assert set(prepare(study.preparation, study.split).mixes["water"]) == {water}


def test_a_workbook_typed_with_decimal_commas_and_wide_brackets(draft):
    head = ["Cement", "Fly ash \uff08%\uff09", "W/B", "Sand", "Gravel", "Strength"]
    rows = [[300, 25, "0,45", 700 + i, 1050, f"{30 + i},5"] for i in range(ROWS)]
    study = draft(workbook([head, *rows]))
    first = prepare(study.preparation, study.split).mixes.iloc[0]
    assert first[["fly_ash", "water", "compressive_mpa"]].tolist() == [100, 180, 30.5]


def test_a_sheet_in_the_folders_place_is_pointed_to_its_option(capsys):
    assert main(["init", UHPC_DEMO["data"]]) == 1
    assert "mixlens init FOLDER --data" in capsys.readouterr().err


def test_bare_gradings_and_a_pair_of_cubes_beside_an_early_strength(draft):
    table = {"Cement": CEMENT, "Water": 175, "0/4": 1150 - CEMENT, "4/20": 1050, "7d": STRENGTH}
    table |= {"28d (1)": STRENGTH + 9, "28d (2)": STRENGTH + 11, "56d shrinkage": 300}
    columns = draft(table).columns
    assert (columns["sand"], columns["coarse_aggregate"]) == (["0/4"], ["4/20"])
    assert columns["compressive_28d_mpa"] == ["28d (1)", "28d (2)"]
    assert "compressive_56d_mpa" not in columns
