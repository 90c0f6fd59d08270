"""What is kept on disk. No browser is needed."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mixlens.app.form import Form
from mixlens.app.trial_sheet import TrialSheet
from mixlens.app.upload import usual_rows
from mixlens.app.workspace import Workspace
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


def test_an_edit_of_a_row_that_another_tab_changed_is_refused(sheet):
    sheet.add([trial(40)])
    (seen,) = sheet.saved.read()
    sheet.correct([(seen, seen | {"compressive_mpa": "41,5"})])
    with pytest.raises(InputError, match="changed elsewhere"):
        sheet.correct([(seen, {})])
    assert results(sheet) == ["41.5"]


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


@given(hundredths=st.integers(1, 10**6))
def test_either_decimal_mark_is_saved_as_the_same_number(form, hundredths):
    typed = f"{hundredths / 100:.2f}"
    saved = form.cells({"cement": typed, "water": typed.replace(".", ",")})
    assert saved["cement"] == saved["water"]
    assert float(saved["water"]) == hundredths / 100
