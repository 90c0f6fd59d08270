"""Tables for a manuscript: their words and rounding, in Word and in LaTeX."""

import shutil
import subprocess

import docx
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mixlens.outputs.catalogue import catalogue
from mixlens.outputs.headings import FEATURE, RMSE, Heading
from mixlens.outputs.report.audit import row_ranges
from mixlens.outputs.report.content import Part
from mixlens.outputs.report.printed import HEADINGS, printed_columns
from mixlens.outputs.words import number
from support import require

LONG_TABLES = {
    "age_curves",
    "audit",
    "coverage_by_lab",
    "correlations",
    "fold_scores",
    "formula_predictions",
    "interaction_pairs",
    "screening_levels",
}


def test_every_table_has_headings_or_is_known_to_be_too_long():
    assert set(catalogue("tables")) - LONG_TABLES == set(HEADINGS)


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
