"""What mixlens writes opens in the user's spreadsheet as numbers, and their text as text."""

from datetime import datetime

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mixlens.core.settings.reading import Reading
from mixlens.errors import InputError
from mixlens.sheet.export import Dialect, save_tables, to_bytes, to_csv
from mixlens.sheet.locate import load_sheet


def loaded(tmp_path, content):
    (tmp_path / "in.csv").write_bytes(content)
    return load_sheet(tmp_path / "in.csv", Reading())


@pytest.mark.parametrize(
    ("given_text", "written"),
    [
        ("mix,w/b\n007,0.45\n", "mix,w/b,fc\n007,0.45,41.5\n"),
        ("mix;w/b\nA;0,45\nB;-\n", "mix;w/b;fc\nA;0,45;41,5\nB;-;41,5\n"),
        ("mix;cement\nA;400\n", "mix;cement;fc\nA;400;41,5\n"),
        ("mix;w/b\nA;0.45\nB;0.5\n", "mix;w/b;fc\nA;0.45;41.5\nB;0.5;41.5\n"),
        ("\ufeffmix\tw/b\nÉ\t0.45\n", "\ufeffmix\tw/b\tfc\nÉ\t0.45\t41.5\n"),
    ],
)
def test_a_csv_is_written_as_its_input_was(tmp_path, given_text, written):
    sheet = loaded(tmp_path, given_text.encode())
    assert to_bytes(sheet.typed().assign(fc=41.5), ".csv", sheet.dialect).decode() == written


def test_text_that_the_inputs_encoding_lacks_gets_a_bom():
    assert Dialect().encode("m³").decode() == "\ufeffm³"
    assert Dialect(encoding="cp1252").encode("m³") == b"m\xb3"


def test_a_workbook_has_numbers_dates_units_and_inert_text(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["cast", "mix", "fibre", "cement"])
    book.active.append([datetime(2024, 3, 1), "007", 0.02, 400])
    book.active["C2"].number_format = "0.0%"
    book.save(tmp_path / "in.xlsx")
    table = load_sheet(tmp_path / "in.xlsx", Reading()).typed().assign(why="=1+1", fc=None)
    tables = {"Mixes": table, "a/b": table[["cement"]]}
    (tmp_path / "out.xlsx").write_bytes(to_bytes(tables, ".xlsx", Dialect(), {"fc": "MPa"}))

    written = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert written.sheetnames == ["Mixes", "a b"]
    assert list(written["Mixes"].values) == [
        ("cast", "mix", "fibre", "cement", "why", "fc (MPa)"),
        (datetime(2024, 3, 1), "007", 0.02, 400, "=1+1", None),
    ]
    assert (written["Mixes"]["C2"].number_format, written["Mixes"]["E2"].data_type) == ("0.0%", "s")


@given(
    st.lists(st.decimals(-1e4, 1e4, places=2).map(float), min_size=1, max_size=5),
    st.sampled_from([Dialect(), Dialect(";", ","), Dialect("\t", ","), Dialect(",", ",")]),
    st.sampled_from([".csv", ".xlsx"]),
)
def test_numbers_come_back(tmp_path_factory, numbers, dialect, suffix):
    path = tmp_path_factory.mktemp("out") / f"a{suffix}"
    save_tables(pd.DataFrame({"mix": "A", "value": numbers}), path, dialect)
    assert list(load_sheet(path, Reading(decimal=dialect.decimal)).typed()["value"]) == numbers


def test_printed_csv_is_plain():
    assert to_csv(pd.DataFrame({"mix": ["=A1"], "fc": [1 / 3]})) == "mix,fc\n'=A1,0.3333333333\n"


@pytest.mark.parametrize("name", ["a.yaml", "missing/a.csv", "folder.csv"])
def test_a_file_that_cannot_be_written_leaves_nothing(tmp_path, name):
    (tmp_path / "folder.csv").mkdir()
    with pytest.raises(InputError):
        save_tables(pd.DataFrame({"a": [1]}), tmp_path / name)
    assert [path.name for path in tmp_path.iterdir()] == ["folder.csv"]
