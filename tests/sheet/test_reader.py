"""Files as people save them give what a clean CSV gives, or a message that names the cause."""

import re

import openpyxl
import pandas as pd
import pytest
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st

from mixlens.core.schema import Column
from mixlens.core.settings.reading import Reading
from mixlens.errors import InputError
from mixlens.sheet.cells import CellReader
from mixlens.sheet.conversion import Conversion
from mixlens.sheet.table import read_number
from support import ASH_DEMO, UHPC_DEMO, cells, prepared

SPLIT = {"folds": 3, "source_folds": 3}
SAMPLES = {"uhpc": cells(UHPC_DEMO, 57), "scm": cells(ASH_DEMO, 96)}
NUMBER = Column("x", "number")


def features(path, recipe="uhpc", **settings):
    return prepared(recipe=recipe, data=str(path), split=SPLIT, **settings).properties[""].features


def problems(path, **settings):
    with pytest.raises(InputError) as caught:
        features(path, **settings)
    return str(caught.value)


def typed(text):
    return float(text) if re.fullmatch(r"[\d.]+(e-\d+)?", text) else text or None


def write(path, table, separator=",", title=False, encoding="utf-8"):
    blank = [""] * table.shape[1]
    lead = [["Table 1. Mixes", *blank[1:]], blank] if title else []
    rows = [*lead, list(table), *table.to_numpy().tolist()]
    if title:
        rows.insert(9, blank)
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append([typed(text) for text in row])
        book.create_sheet("Notes", 0).append(["Compiled by hand"])
        book.save(path)
    elif path.suffix == ".xls":
        book = xlwt.Workbook()
        sheet = book.add_sheet("Mixes")
        for i, row in enumerate(rows):
            for j, text in enumerate(row):
                sheet.write(i, j, typed(text))
        book.save(path)
    else:
        pd.DataFrame(rows).to_csv(path, sep=separator, index=False, header=False, encoding=encoding)
    return path


def dressed(header):
    for plain, fancy in {
        "_mm_min": " (mm/min)",
        "_mm": " [mm]",
        "_pct": ", %",
        "_mpa": " (MPa)",
    }.items():
        header = re.sub(f"{plain}$", fancy, header)
    header += " (kg/m³)" * (header in ("cement", "water", "sand"))
    return (
        " "
        + header.replace("fiber", "fibre").replace("sio2", "SiO₂").replace("_", "\u2009").title()
    )


CHANGES = {
    "decimal commas": lambda t: t.replace(r"(\d)\.(\d)", r"\1,\2", regex=True),
    "headers": lambda t: t.rename(columns=dressed),
    "dashes": lambda t: t.replace("", "-"),
    "unreported": lambda t: t.assign(
        **{c: t[c].replace("", "NR") for c in t.filter(regex="_mm|_loi")}
    ),
    "percent signs": lambda t: t.assign(**{c: t[c] + "%" for c in t.filter(like="_pct")}),
    "blocks": lambda t: t.assign(source=t["source"].mask(t["source"].duplicated(), "")),
    "spaces": lambda t: t + "\u00a0",
    "column order": lambda t: t[t.columns[::-1]],
}


@pytest.mark.parametrize("recipe", SAMPLES)
@settings(max_examples=20)
@given(
    changes=st.sets(st.sampled_from(list(CHANGES))),
    suffix=st.sampled_from([".csv", ".tsv", ".xlsx", ".xls"]),
    separator=st.sampled_from(",;\t"),
    title=st.booleans(),
    encoding=st.sampled_from(["utf-8", "utf-8-sig"]),
)
def test_saved_forms_give_the_same_features(
    tmp_path_factory, recipe, changes, suffix, separator, title, encoding
):
    folder, table = tmp_path_factory.mktemp("my mixes"), SAMPLES[recipe]
    clean = features(write(folder / "clean.csv", table), recipe)
    for name in (
        "unreported",
        "percent signs",
        "blocks",
        "decimal commas",
        "dashes",
        "spaces",
        "headers",
        "column order",
    ):
        if name in changes and not (name == "dashes" and "blocks" in changes):
            table = CHANGES[name](table)
    messy = features(write(folder / f"a b{suffix}", table, separator, title, encoding), recipe)
    pd.testing.assert_frame_equal(messy.reset_index(drop=True), clean.reset_index(drop=True))
    assert messy.index[0] == clean.index[0] + 2 * title


@given(st.decimals(0, 10**7, places=2), st.sampled_from([",.", ".,", " ,", "'."]))
def test_grouped_numbers(value, marks):
    text = f"{value:,}".translate(str.maketrans(",.", marks))
    assert read_number(text, NUMBER) == float(value)


@given(st.text(st.sampled_from("0123456789.,-+e% <'~a"), max_size=9))
def test_any_text_is_a_number_or_a_message(text):
    try:
        result = CellReader(Reading(ranges="midpoint", bounds="half")).number(
            text, NUMBER, Conversion()
        )
    except ValueError as error:
        result = str(error)
    assert isinstance(result, float) or result.startswith(("is ", "could "))


@pytest.mark.parametrize(
    ("text", "setting", "value"),
    [
        ("1,048", {"decimal": "."}, 1048),
        ("12-13", {"ranges": "midpoint"}, 12.5),
        ("<0.1", {"bounds": "half"}, 0.05),
    ],
)
def test_ambiguous_cell_names_itself_and_its_setting(tmp_path, text, setting, value):
    table = SAMPLES["uhpc"].assign(cement="100")
    table.loc[3, "water"] = text
    path = write(tmp_path / "a.csv", table)
    message = problems(path)
    assert f"row 5, column D (water): '{text}'" in message
    assert f"`{next(iter(setting))}" in message
    assert features(path, **setting).at[5, "W/C"] == pytest.approx(value / 100)


def test_a_point_is_doubtful_beside_decimal_commas(tmp_path):
    table = SAMPLES["uhpc"].copy()
    table.loc[0, ["cement", "strength_mpa"]] = "1.125", "7,08"
    assert "row 2, column C (cement): '1.125'" in problems(write(tmp_path / "a.csv", table, ";"))


def test_a_total_is_no_mix_even_without_sources(tmp_path):
    table = SAMPLES["uhpc"].drop(columns="source")
    total = table[-1:].assign(mix="Total:", cement="50000", fiber_volume_pct="120")
    assert len(features(write(tmp_path / "a.csv", pd.concat([table, total])))) == len(table)


def test_a_full_stop_makes_no_new_source(tmp_path):
    table = SAMPLES["uhpc"].copy()
    table.loc[1, "source"] += "."
    assert features(write(tmp_path / "a.csv", table)).at[3, "source"] == "Simulated lab 01"


def test_two_columns_with_one_header(tmp_path):
    table = SAMPLES["uhpc"].rename(columns={"sand": "Water (kg)"})
    path = write(tmp_path / "a.csv", table)
    assert "`columns: {water: $D}`" in problems(path)
    assert features(path, columns={"water": "$D"})["W/C"].max() < 0.5


@pytest.mark.parametrize(
    ("column", "header"),
    [
        ("silica_fume", "Silca fume"),
        ("loading_rate_mm_min", "loading_rate_mm_min (crosshead)"),
        ("superplasticizer", "SP (solids)"),
    ],
)
def test_misspelt_optional_column_is_not_dropped_in_silence(tmp_path, column, header):
    path = write(tmp_path / "a.csv", SAMPLES["uhpc"].rename(columns={column: header}))
    assert f"is '{header}' the column `{column}`?" in problems(path)


def test_units_in_headers_are_converted_or_refused(tmp_path):
    table = SAMPLES["uhpc"]
    clean = features(write(tmp_path / "a.csv", table))
    micro = write(
        tmp_path / "b.csv", table.rename(columns={"fiber_diameter_mm": "Fibre diameter (µm)"})
    )
    assert list(features(micro)["FRI"]) == pytest.approx(list(1000 * clean["FRI"]))
    share = write(tmp_path / "c.csv", table.rename(columns={"superplasticizer": "SP (%)"}))
    assert "must be a mass" in problems(share)


def test_a_cell_formatted_as_a_percentage_reads_as_shown(tmp_path):
    path = write(tmp_path / "a.xlsx", SAMPLES["uhpc"])
    clean, book = features(path), openpyxl.load_workbook(path)
    for (cell,) in book["Sheet"].iter_rows(
        2, None, *[list(SAMPLES["uhpc"]).index("fiber_volume_pct") + 1] * 2
    ):
        cell.value, cell.number_format = cell.value / 100, "0.0%"
    book.save(path)
    pd.testing.assert_frame_equal(features(path), clean)


def test_other_encodings_are_a_setting(tmp_path):
    table = SAMPLES["uhpc"].replace("Simulated lab 01", "模拟实验室")
    path = write(tmp_path / "a.csv", table, encoding="gbk")
    assert "`encoding`" in problems(path)
    assert features(path, encoding="gbk").at[2, "source"] == "模拟实验室"


def test_all_problems_come_at_once(tmp_path):
    table = SAMPLES["uhpc"].rename(columns={"water": "watr"})
    table.loc[0, "cement"], table.loc[1, "strength_mpa"] = "-5", "0"
    table.loc[2, "fiber_volume_pct"], table.loc[3, "sand"] = "101", "lots"
    lines = problems(write(tmp_path / "a.csv", table)).splitlines()
    expected = [
        "a.csv has 5",
        "nearest is 'watr'",
        "negative mass",
        "not positive",
        "above 100",
        "not a number",
    ]
    assert all(part in line for part, line in zip(expected, lines, strict=True))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda t: t[:0], "no rows under the header"),
        (lambda t: t[:12], "too few rows"),
        (lambda t: t.assign(strength_mpa="9"), "is constant"),
        (lambda t: t.assign(fiber_type="PVA", fiber_volume_pct="2"), "no row is left"),
    ],
)
def test_unusable_tables(tmp_path, change, message):
    assert message in problems(write(tmp_path / "a.csv", change(SAMPLES["uhpc"])))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"", "empty"),
        ("a.xlsx", b"not a workbook", "not a readable"),
        ("a.csv", b"cement,water\n" + b"1,2\n" * 101_000, "100,000 rows"),
        ("a.csv", b"cement,water\n" + b"1," * 600, "500 columns"),
        ("a.csv", b"cement,water,strength\n800,160,5,12\n", "beyond the header"),
        ("a.csv", b"mix,A,B\ncement,800,700\nwater,160,150\nsand,900,990\n", "mixes in columns"),
    ],
    ids=["empty", "damaged", "long", "wide", "ragged", "transposed"],
)
def test_refused_files(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    assert message in problems(tmp_path / name)
