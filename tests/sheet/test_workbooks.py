"""A workbook is read as the spreadsheet shows it."""

import hashlib

import openpyxl
import pandas as pd
import pytest
import xlsxwriter
from openpyxl.worksheet.formula import ArrayFormula

from mixlens.core.schema import Column
from mixlens.core.settings.reading import Reading
from mixlens.sheet.files import worksheets
from mixlens.sheet.headers import match_headers
from mixlens.sheet.locate import load_sheet
from mixlens.sheet.table import read_columns

COLUMNS = [
    Column("source", "id"),
    Column("fume", "mass", blank_is_zero=True),
    Column("ash", "mass", blank_is_zero=True),
    Column("fibre", "percent", "%"),
    Column("fc", "strength", "MPa"),
]
ROWS = [[column.name for column in COLUMNS], ["A", 100, 50, 0.5, 4000], ["B", 120, 60, 1, 5000]]


def read(path):
    sheet = load_sheet(path, Reading(), COLUMNS)
    return read_columns(sheet, match_headers(sheet.headers, COLUMNS, {}), COLUMNS, Reading())


@pytest.fixture
def saved(tmp_path):
    def save(edit=lambda sheet: None, rows=ROWS):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        edit(book.active)
        book.save(tmp_path / "a.xlsx")
        return tmp_path / "a.xlsx"

    return save


@pytest.mark.parametrize(
    ("cell", "shown", "name", "value"),
    [
        ("D2", "0.0%", "fibre", 50),
        ("D2", '0.0" %"', "fibre", 0.5),
        ("D2", '0.0 "vol%"', "fibre", 0.5),
        ("D2", "0.0_%", "fibre", 0.5),
        ("D2", r"0.0\%", "fibre", 0.5),
        ("E2", '#,##0 "psi"', "fc", 27.579),
    ],
)
def test_number_formats(saved, cell, shown, name, value):
    path = saved(lambda sheet: setattr(sheet[cell], "number_format", shown))
    assert read(path).values.at[2, name] == pytest.approx(value, rel=1e-5)


def test_a_formula_that_no_spreadsheet_calculated_is_an_error(saved, tmp_path):
    table = pd.DataFrame(ROWS[1:], columns=ROWS[0]).assign(ash=["=B2/2", 60])
    table.to_excel(tmp_path / "b.xlsx", index=False, engine="xlsxwriter")
    array = saved(lambda sheet: sheet.cell(2, 3, ArrayFormula("C2", "=SUM(B2:B3/2)")))
    for path in (tmp_path / "b.xlsx", array):
        (problem,) = read(path).bad_cells
        assert (problem.row, problem.column) == (2, "ash")
        assert "never calculated" in problem.message


def test_a_formula_with_its_result_is_that_result(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(ROWS):
            sheet.write_row(number, 0, row)
        sheet.write_formula("C2", "=B2/4", value=25)
    assert read(tmp_path / "a.xlsx").values.at[2, "ash"] == 25


def test_a_hidden_row_is_named(saved):
    table = read(saved(lambda sheet: setattr(sheet.row_dimensions[3], "hidden", True)))
    assert [(note.row, note.finding) for note in table.notes] == [(3, "hidden row")]


def test_an_amount_merged_over_two_columns_is_not_zero_in_the_second(saved):
    (problem,) = read(saved(lambda sheet: sheet.merge_cells("B2:C2"))).bad_cells
    assert (problem.row, problem.column) == (2, "ash")
    unknown = saved(lambda sheet: (sheet.cell(2, 2, "NR"), sheet.merge_cells("B2:C2")))
    assert read(unknown).values.loc[2, ["fume", "ash"]].isna().all()


def test_an_error_is_no_source(saved):
    (problem,) = read(saved(lambda sheet: sheet.cell(3, 1, "#REF!"))).bad_cells
    assert str(problem).startswith("row 3, column A (source): '#REF!' is a spreadsheet error.")


@pytest.mark.parametrize(
    ("head", "headers"),
    [
        (
            [["Lab", "Binder (lb)", None, "Age"], [None, "Cement", "Slag"]],
            ["Lab", "Cement (lb)", "Slag (lb)", "Age"],
        ),
        (
            [["Lab", "Cement", "Strength (psi)"], [None, None, 7, 28]],
            ["Lab", "Cement", "Strength (psi): 7", "Strength (psi): 28"],
        ),
        (
            [["Sand", None, "Water", "Age"], ["Type", "Amount", "(kg)", "days"]],
            ["Sand: Type", "Sand: Amount", "Water (kg)", "Age (days)"],
        ),
        (
            [["Plant:", "North", None, "2024"], ["Lab", "Cement", "Slag", "Age"]],
            ["Lab", "Cement", "Slag", "Age"],
        ),
    ],
)
def test_headers_in_several_rows(saved, head, headers):
    sheet = load_sheet(saved(rows=[*head, ["A", 300, 100, 28], ["B", 310, 90, 7]]), Reading())
    assert (sheet.headers, list(sheet.cells.index)) == (headers, [3, 4])


def test_a_sheet_knows_its_file(saved):
    path = saved(lambda sheet: sheet.parent.create_sheet("Notes"))
    sheet = load_sheet(path, Reading(), COLUMNS)
    assert (worksheets(path), sheet.worksheet) == (["Sheet", "Notes"], "Sheet")
    assert sheet.digest == hashlib.sha256(path.read_bytes()).hexdigest()
