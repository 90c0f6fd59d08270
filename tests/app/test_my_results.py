"""Trial mixes, in a real headless Chromium. All mixes are invented."""

import shutil

import pandas as pd
import pytest
from playwright.sync_api import expect

from browsing import serving
from mixlens.app.workspace import Workspace
from mixlens.predict import ESTIMATES

RESULT, ADD = "Measured strength (MPa)", "Add as a trial mix"
UHPC_TRIALS = """\
mix,cement,water,superplasticizer,sand,silica_fume,fiber_type,fiber_volume_pct,\
fiber_length_mm,fiber_diameter_mm,strength (psi)
A,800,180,15,1000,200,straight,2,13,0.2,1800
B,820,190,15,1000,NR,straight,1,13,0.2,1400
"""
ASH_TRIALS = """\
mix,scm_type,cement,scm,water,fine_aggregate,coarse_aggregate,age_days,strength_mpa
Control,,380,0,190,720,1050,28,36
R10,RHA,342,38,190,720,1050,28,39
R20,RHA,304,76,190,720,1050,28,37
"""


def saved_results(workbench):
    return list(pd.read_csv(workbench / "uhpc/trials.csv")["strength_mpa"])


def add(tab, result, label=RESULT):
    tab.type(label, result)
    tab.press(ADD)


def test_uploaded_trials_count_as_for_the_command_and_are_kept(
    new_tab, predictors, workbench, tmp_path
):
    (sheet := tmp_path / "tested.csv").write_text(UHPC_TRIALS)
    tab = new_tab("uhpc", "results")
    before = tab.figures()
    tab.upload(sheet)
    tab.press("Add these rows")
    tab.sees("Trial mixes used: 2 of 2")
    fitted = tab.figures()
    assert fitted != before
    mix = pd.DataFrame([Workspace(workbench / "uhpc").choices("mix").read()])
    for trials in (sheet, workbench / "uhpc/trials.csv"):
        expected = predictors["uhpc"].predict(mix, trials).iloc[0]
        assert fitted == pytest.approx(list(expected[ESTIMATES]), rel=0.005)

    tab.choose("Study", "ash")
    tab.misses("Trial mixes used")
    tab.choose("Study", "uhpc")
    assert tab.figures() == fitted
    assert tab.reload().figures() == fitted
    assert sheet.read_text() == UHPC_TRIALS


def test_notes_and_dates_survive_a_wrong_unit_a_failed_upload_and_a_round_trip(new_tab, tmp_path):
    given = pd.DataFrame({"Cement": [340, 380], "Water": 175, "Sand": 780, "Gravel": 1050, "SP": 3})
    notes = {"Cast on": pd.to_datetime(["2026-03-01", "2026-03-02"]), "Ticket": ["007", "8, wet"]}
    given.assign(fc=[5800, 6500], **notes).to_excel(tmp_path / "plant.xlsx", index=False)
    (tmp_path / "damaged.xlsx").write_text("no workbook")
    tab = new_tab("concrete", "results")
    tab.upload(tmp_path / "plant.xlsx")
    tab.type("Unit of fc", "psi")
    tab.page.locator("input[type=file]").set_input_files(tmp_path / "damaged.xlsx")
    tab.sees("damaged.xlsx was not taken")
    tab.press("Add these rows")
    tab.sees("Trial mixes used: 2 of 2")

    download = tab.download("Trial mixes", tmp_path)
    table = pd.read_excel(download)
    assert list(table["compressive_mpa"]) == pytest.approx([39.99, 44.82], abs=0.01)
    for header, cells in notes.items():
        assert list(table[f"Note: {header}"]) == list(cells)
    tab.upload(download)
    tab.press("Add these rows")
    tab.sees("Rows added: 0")


def test_a_trial_counts_once_however_add_is_clicked(new_tab, workbench):
    tab = new_tab("uhpc", "results")
    tab.field(RESULT).fill("11,5")
    tab.button(ADD).click()
    tab.sees("Trial mixes used: 1 of 1")
    expect(tab.field(RESULT)).to_have_value("")
    tab.field(RESULT).fill("12")
    tab.button(ADD).dblclick()
    tab.sees("Trial mixes used: 2 of 2")
    expect(tab.field(RESULT)).to_have_value("")
    add(tab, 12)
    tab.sees("in the table already")
    assert saved_results(workbench) == [11.5, 12]


def test_two_tabs_correct_and_remove_rows_without_losing_each_others(new_tab, workbench):
    first = new_tab("uhpc", "results")
    add(first, 1150)
    first.sees("Row 2: Not used")
    first.sees("Trial mixes used: 0 of 1")
    add(new_tab("uhpc", "results"), 12)

    first.edit_cell(0, RESULT, "11,5")
    first.sees("Trial mixes used: 2 of 2")
    assert saved_results(workbench) == [11.5, 12]
    first.edit_cell(0, "Remove")
    first.sees("Trial mixes used: 1 of 1")
    assert saved_results(workbench) == [12]
    first.press("Undo the removal")
    assert saved_results(workbench) == [12, 11.5]


def test_typed_ash_trials_stand_beside_a_sheet_with_ages_and_a_control(new_tab, tmp_path):
    (sheet := tmp_path / "tested.csv").write_text(ASH_TRIALS)
    tab = new_tab("ash", "results")
    add(tab, tab.figures()[0] + 1, "Compressive strength (MPa)")
    tab.upload(sheet)
    tab.press("Add these rows")
    tab.sees("Trial mixes used: 3 of 4")
    tab.misses("Row 3: Not used")
    assert len(tab.figures()) == 3


def test_work_outlives_the_server_and_the_results_folder(new_tab, trained, workbench, tmp_path):
    tab = new_tab("uhpc")
    tab.type("Fibre volume (%)", 1.25)
    tab.go("My results")
    add(tab, 9)
    (rebuilt := tmp_path / "results/uhpc").mkdir(parents=True)
    shutil.copy(trained / "results/uhpc/model.zip", rebuilt)
    shutil.copytree(workbench, tmp_path / "workbench")
    with serving(tmp_path) as address:
        again = new_tab("uhpc", address=address)
        expect(again.field("Fibre volume (%)")).to_have_value("1.25")
        assert again.figures() == tab.figures()
