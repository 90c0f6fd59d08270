"""Tables for a manuscript: their words and rounding, in Word and in LaTeX."""

import shutil
import subprocess
from dataclasses import replace
from datetime import date

import docx
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mixlens.outputs.catalogue import catalogue
from mixlens.outputs.headings import FEATURE, RMSE, Heading
from mixlens.outputs.report.audit import row_ranges
from mixlens.outputs.report.content import Content, Part
from mixlens.outputs.report.printed import HEADINGS, printed_columns, printed_tables
from mixlens.outputs.words import number
from support import ROOT, UHPC_DEMO, require, study


def test_every_built_in_table_has_headings():
    assert set(catalogue("tables")) == set(HEADINGS)


def test_the_methods_page_lists_every_table_and_figure():
    methods = (ROOT / "docs/methods.md").read_text(encoding="utf-8")
    files = [f"{name}.csv" for name in catalogue("tables")]
    files += [f"{name}.png" for name in catalogue("figures")]
    assert [file for file in files if f"`{file}`" not in methods] == []


def test_a_users_own_table_is_printed_without_headings(uhpc, monkeypatch):
    entry = replace(catalogue("tables")["rows"], caption="Mine.")
    monkeypatch.setitem(catalogue("tables"), "mine", entry)
    mine = pd.DataFrame({"mean_gain": 1 / 3, "cast": date(2024, 5, 1), "count": range(200)})
    part = Part(uhpc, {"mine": mine, "correlations": mine})
    (table,) = printed_tables(Content("a", study(**UHPC_DEMO), {"": part}, {}))
    assert table.caption == "Mine. These are the first 120 of its 200 rows. Simulated data."
    assert [column.header for column in table.columns] == ["Mean gain", "Cast", "Count"]
    assert list(table.rows)[-1] == ("0.333", "2024-05-01", "119")


def test_an_ash_has_the_same_name_in_the_tables_as_in_the_text(ash):
    table = pd.DataFrame({"scm_type": ["BLA", "XYZ"]})
    (column,) = printed_columns(table, HEADINGS["screening"], Part(ash, {}))
    assert column.cells == ["Bamboo or banana leaf ash", "XYZ"]


def test_cells_are_worded_and_rounded(uhpc):
    table = pd.DataFrame(
        {
            "feature": ["W/C", "FRI"],
            "rmse": [3.14159, 1234.56],
            "rmse_low": [2.0, None],
            "rmse_high": [4.567, None],
            "held": [0.896, -0.001],
            "blank": [None, None],
            "note": ["two\nlines\x0b", ""],
        }
    )
    headings = {
        "feature": FEATURE,
        "rmse": RMSE,
        "held": Heading("Held", share=True),
        "blank": Heading("Blank"),
        "absent": Heading("Absent"),
        "note": Heading("Note"),
    }
    assert {c.header: c.cells for c in printed_columns(table, headings, Part(uhpc, {}))} == {
        "Input": ["Water / cement, W/C", "Fibre reinforcing index, FRI"],
        "RMSE (MPa) [95% interval]": ["3.14 [2.00 to 4.57]", "1,235"],
        "Held (%)": ["90", "0"],
        "Note": ["two lines", ""],
    }


@given(st.floats(-1e9, 1e9, allow_subnormal=False))
def test_rounding_keeps_three_digits(value):
    assert float(number(value).replace(",", "")) == pytest.approx(value, rel=0.005)


@given(st.sets(st.integers(2, 40), min_size=1))
def test_ranges_name_exactly_their_rows(rows):
    spans = [span.split("-") for span in row_ranges(sorted(rows)).split(", ")]
    assert {row for span in spans for row in range(int(span[0]), int(span[-1]) + 1)} == rows


def test_the_word_file_opens_and_holds_the_data_table(awkward, awkward_settings):
    document = docx.Document(awkward.folder / "results/own/tables.docx")
    captions = [p.text for p in document.paragraphs if p.style.name == "Caption"]
    assert len(captions) == len(document.tables)
    assert all(caption.endswith("Simulated data.") for caption in captions)
    header, *rows = ([cell.text for cell in row.cells] for row in document.tables[1].rows)
    shown = pd.DataFrame(rows, columns=header).set_index("Quantity").loc["水泥", ["Mean", "SD"]]
    values = pd.read_csv(awkward_settings["data"]).drop([1, 2, 3])["水泥"]
    assert list(shown.astype(float)) == pytest.approx([values.mean(), values.std()], rel=0.005)


def test_the_latex_compiles_and_users_text_stays_text(awkward, tmp_path):
    require(shutil.which("pdflatex") and shutil.which("pdftotext"), "pdflatex and poppler-utils")
    source = awkward.folder / "results/own/tables.tex"
    done = subprocess.run(
        ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", source],
        cwd=tmp_path,
        capture_output=True,
    )
    assert done.returncode == 0, done.stdout[-2000:]
    command = ["pdftotext", "-raw", tmp_path / "tables.pdf", "-"]
    printed = subprocess.run(command, capture_output=True, check=True).stdout.decode()
    assert all(text in printed for text in ("$5 mix$", "w/b [%]", "<b>"))
