"""What is kept on disk. No browser is needed."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mixlens.app.form import Form
from mixlens.app.material_sheet import MaterialSheet
from mixlens.app.trial_sheet import TrialSheet
from mixlens.app.upload import own_notes, usual_rows
from mixlens.app.workspace import Workspace
from mixlens.core.settings.reading import Reading
from mixlens.errors import InputError

MIX = {"cement": "350", "water": "175", "sand": "750", "coarse_aggregate": "1050"}


@pytest.fixture(scope="module")
def form(predictors):
    return Form(predictors["concrete"])


@pytest.fixture
def sheet(form, tmp_path):
    return TrialSheet(Workspace(tmp_path).trials, form)


def trial(result, **changes):
    return MIX | {"compressive_mpa": str(result)} | changes


def results(sheet):
    return [row.get("compressive_mpa") for row in sheet.saved.read()]


def test_tabs_that_add_at_once_lose_no_row(form, sheet, tmp_path):
    def add(result):
        TrialSheet(Workspace(tmp_path).trials, form).add([trial(result)])

    with ThreadPoolExecutor(4) as tabs:
        list(tabs.map(add, range(30, 46)))
    assert sorted(map(int, results(sheet))) == list(range(30, 46))


def test_a_result_joins_the_row_that_waits_for_it_and_a_replicate_gets_its_own(sheet):
    sheet.add([MIX | {"mix": "Monday"}])
    assert sheet.add([trial(40, fly_ash="0"), trial(40), trial(42)]) == 2
    assert [row["mix"] for row in sheet.saved.read()] == ["Monday", "Trial 2"]
    assert results(sheet) == ["40", "42"]


def test_a_note_joins_its_row_and_is_never_written_over(sheet):
    sheet.add([MIX | {"Note: By": "Jo"}])
    monday, friday = (trial(40) | {"Note: Cast": day} for day in ("Monday", "Friday"))
    assert sheet.add([trial(40), monday, monday, friday]) == 3
    notes = [(row.get("Note: By"), row["Note: Cast"]) for row in sheet.saved.read()]
    assert notes == [("Jo", "Monday"), (None, "Friday")]


def test_removed_rows_come_back_whole_and_an_empty_one_is_no_mix_to_cast(sheet):
    sheet.add([MIX])
    sheet.add_empty()
    sheet.put_back([MIX | {"mix": "Again"}])
    assert [row["mix"] for row in sheet.waiting()] == ["Trial 1", "Again"]


def test_a_result_at_any_age_has_words_and_takes_a_decimal_comma(form):
    assert form.caption("compressive_56d_mpa") == "Compressive strength at 56 days (MPa)"
    assert form.cells({"compressive_56d_mpa": "41,5"}) == {"compressive_56d_mpa": "41.5"}


def test_an_edit_of_a_row_that_another_tab_changed_is_refused(sheet):
    sheet.add([trial(40)])
    (seen,) = sheet.saved.read()
    sheet.correct([(seen, seen | {"compressive_mpa": "41,5"})])
    with pytest.raises(InputError, match="changed elsewhere"):
        sheet.correct([(seen, {})])
    assert results(sheet) == ["41.5"]


def test_rows_past_the_limit_are_refused_and_leave_the_table_usable(sheet, monkeypatch):
    monkeypatch.setattr("mixlens.app.trial_sheet.MAX_TRIALS", 2)
    sheet.add([trial(40)])
    with pytest.raises(InputError, match="up to 2"):
        sheet.add([trial(41), trial(42)])
    assert results(sheet) == ["40"]


def test_a_failed_save_leaves_the_sheet_whole(sheet, monkeypatch):
    def locked_by_excel(*_):
        raise PermissionError(13, "Permission denied")

    sheet.add([trial(40)])
    monkeypatch.setattr(Path, "replace", locked_by_excel)
    with pytest.raises(InputError, match="open elsewhere"):
        sheet.add([trial(42)])
    assert results(sheet) == ["40"]


def test_a_sheet_that_excel_saved_again_keeps_its_numbers_and_notes(sheet, predictors):
    sheet.saved.path.write_text(
        "mix;cement;water;sand;coarse_aggregate;superplasticizer;compressive_mpa;Notes\n"
        "=A;350;175;750;1050;2,5;40,5;cracked\n"
    )
    sheet.add([trial(42, superplasticizer="1.125")])
    used = predictors["concrete"].trials(sheet.saved.path).checked().mixes
    assert list(used["superplasticizer"]) == [2.5, 1.125]
    assert list(used["compressive_mpa"]) == [40.5, 42]
    assert sheet.saved.read()[0].items() >= {"mix": "=A", "Notes": "cracked"}.items()


def test_an_unreadable_sheet_is_never_replaced(sheet):
    sheet.saved.path.write_bytes(content := "mix,cement\nSüd,350\n".encode("cp1252"))
    with pytest.raises(InputError):
        sheet.add([trial(40)])
    assert sheet.saved.path.read_bytes() == content


def test_uploaded_rows_are_converted_and_a_bad_or_unknown_cell_stays_so(predictors):
    given = pd.DataFrame([MIX] * 2).assign(**{"Slag": ["NR", ""], "fc (psi)": [5000, "45OO"]})
    first, second = usual_rows(predictors["concrete"].trials(given).read).values()
    assert float(first["compressive_mpa"]) == pytest.approx(34.474, abs=0.001)
    assert (first["slag"], second["slag"]) == ("NR", "0")
    assert second["compressive_mpa"] == "45OO (fc (psi))"


def test_unread_columns_become_notes_that_no_command_reads(sheet, predictors):
    predictor, unread = predictors["concrete"], ["56-day strength", "Slag supplier", "By", "By", ""]
    given = pd.DataFrame([[*MIX.values(), 40, "55 or so", "Acme", "Jo", "Al", "cracked"]])
    given.columns = [*MIX, "compressive_mpa", *unread]
    new = predictor.trials(given, Reading(ignore=unread[:2])).read
    sheet.add([usual_rows(new)[2] | own_notes(new)[2]])
    (saved,) = sheet.saved.read()
    assert {name: text for name, text in saved.items() if name.startswith("Note")} == {
        "Note: 56-day strength": "55 or so",
        "Note: Slag supplier": "Acme",
        "Note: By": "Jo",
        "Note: column I (By)": "Al",
        "Note: column J": "cracked",
    }
    assert list(predictor.trials(sheet.saved.path).checked().mixes["compressive_mpa"]) == [40]


def test_a_materials_file_is_edited_by_any_of_its_names_and_stays_readable(predictors, tmp_path):
    materials = MaterialSheet(Workspace(tmp_path).materials, predictors["concrete"])
    materials.saved.path.write_text("material,price_per_kg\nGGBS,0.07\n")
    materials.set_figure("slag", "price_per_kg", "0,08")
    materials.add("Zeolite", "scm", "2200")
    for label, density in (("Pumice", ""), ("Pumice", "2,4"), ("Slump", "2400"), ("?", "2400")):
        with pytest.raises(InputError):
            materials.add(label, "scm", density)
    assert materials.saved.read() == [
        {"material": "GGBS", "price_per_kg": "0.08"},
        {"material": "Zeolite", "role": "scm", "density_kg_m3": "2200"},
    ]


def test_the_starting_mix_is_not_scaled_out_of_the_data(predictors, tmp_path):
    (dense := tmp_path / "dense.csv").write_text("material,density\nsand,4500\ngravel,4500\n")
    predictor = predictors["concrete"].with_materials(dense)
    form = Form(predictor)
    assert predictor.predict(form.mix_table(form.starting_mix()))["in_domain"].all()


@given(hundredths=st.integers(1, 10**6))
def test_either_decimal_mark_is_saved_as_the_same_number(form, hundredths):
    typed = f"{hundredths / 100:.2f}"
    saved = form.cells({"cement": typed, "water": typed.replace(".", ",")})
    assert saved["cement"] == saved["water"]
    assert float(saved["water"]) == hundredths / 100
