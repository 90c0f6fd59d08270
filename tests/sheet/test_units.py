"""A unit in a header or a cell is converted, or the run stops and names it."""

from pathlib import Path

import pandas as pd
import pytest

from mixlens.core.schema import Column
from mixlens.core.settings.reading import Reading
from mixlens.sheet.headers import match_headers
from mixlens.sheet.loaded import Sheet
from mixlens.sheet.problems import CellError
from mixlens.sheet.table import read_columns, read_number

MASSES = [
    *(Column(name, "mass", about=name) for name in ("cement", "water", "fly_ash")),
    Column("sp", "mass", about="sp", dose_of=("cement", "fly_ash")),
]


def read(cells, columns, /, **settings):
    """Read one row, or several if the cells are lists."""
    rows = pd.DataFrame({h: c if isinstance(c, list) else [c] for h, c in cells.items()})
    sheet, reading = Sheet.of(Path("a"), rows), Reading(**settings)
    match = match_headers(sheet.headers, columns, reading.columns, reading.ignore)
    return read_columns(sheet, match, columns, reading)


def read_one(header, cell, unit, kind="number", **settings):
    return read({header: cell}, [Column("x", kind, unit)], columns={"x": header}, **settings)


@pytest.mark.parametrize(
    ("header", "cell", "unit", "value"),
    [
        ("Length m", 0.35, "mm", 350),
        ("Length_m", 0.35, "mm", 350),
        ("Length/m", 0.35, "mm", 350),
        ("L/cm", 35, "mm", 350),
        ("Slump in", 4, "mm", 101.6),
        ("Slump (in mm)", 40, "mm", 40),
        ("Slump (in.)", "3½", "mm", 88.9),
        ("Slump (mm)", '4"', "mm", 101.6),
        ("fc (100 mm)", 40, "MPa", 40),
        ("fc (N mm-2)", 40, "MPa", 40),
        ("Rate /s", 0.1, "1/s", 0.1),
        ("Cement grade", "42.5R", "MPa", 42.5),
        ("Diameter d", 0.2, "mm", 0.2),
        ("Fibre length (L)", 13, "mm", 13),
        ("fc (bar)", 400, "MPa", 40),
        ("fc (kgf/cm²)", 400, "MPa", 39.2266),
        ("fc, kg/cm2", 400, "MPa", 39.2266),
        ("fc [N/mm²]", 40, "MPa", 40),
        ("fc (lb/in2)", 4000, "MPa", 27.579),
        ("fc (cube)", "4 ksi", "MPa", 27.579),
        ("fc (OPC)", "41.2 ± 1.3", "MPa", 41.2),
        ("Strain rate (1/min)", 0.06, "1/s", 0.001),
        ("Strain rate (min⁻¹)", 0.06, "1/s", 0.001),
        ("Strain rate (µε/s)", 20, "1/s", 2e-5),
        ("Speed (in/min)", 0.05, "mm/min", 1.27),
        ("speed_mm_s", 0.01, "mm/min", 0.6),
        ("Age (hours)", 18, "days", 0.75),
        ("Age (h)", 18, "days", 0.75),
        ("Age", "4 weeks", "days", 28),
        ("Curing (°F)", 194, "°C", 90),
        ("Temp F", 32, "°C", 0),
        ("Temperature (K)", 293.15, "°C", 20),
        ("Temperature (o C)", 20, "°C", 20),
        ("Density (t/m³)", 2.4, "kg/m³", 2400),
        ("Density (pcf)", 150, "kg/m³", 2402.77),
        ("Replacement (% of binder)", 20, "%", 20),
    ],
)
def test_units_are_converted(header, cell, unit, value):
    table = read_one(header, cell, unit)
    assert table.problems_in(table.values.index) == []
    assert table.values.at[0, "x"] == pytest.approx(value, rel=1e-5)


@pytest.mark.parametrize("kind", ["number", "auto"])
@pytest.mark.parametrize(
    ("header", "cell", "unit", "named"),
    [
        ("Fibre (kg/m3)", 82, "%", "kg/m3"),
        ("Fibre g", 82, "%", "g"),
        ("fc (kN)", 900, "MPa", "kN"),
        ("fc (t/ft2)", 300, "MPa", "t/ft2"),
        ("fc (torr)", 300, "MPa", "torr"),
        ("fc (x1000 psi)", 4, "MPa", "x1000 psi"),
        ("Rate (10^-3/s)", 4, "1/s", "10^-3/s"),
        ("Length", "20%", "mm", "%"),
    ],
)
def test_any_other_unit_is_refused_by_name(header, cell, unit, named, kind):
    table = read_one(header, cell, unit, kind)
    assert f"is in {named}," in table.problems_in(table.values.index)[0]


def test_a_setting_gives_the_unit_that_a_header_lacks():
    table = read_one("fc (torr)", 4000, "MPa", given_in={"x": "psi"})
    assert table.values.at[0, "x"] == pytest.approx(27.579, rel=1e-5)
    assert table.notes[0].detail == "column A (fc (torr)): from psi to MPa"


@pytest.mark.parametrize(
    ("cells", "masses", "per_volume"),
    [
        ({"Cement kg": 8.5, "Fly ash g": 1112, "Water": 2}, [8.5, 2, 1.112], False),
        ({"cement (g)": "0.8 kg", "water (g)": 200}, [800, 200], False),
        ({"Cement (pcy)": 600, "Water (gal)": 30}, [355.966, 148.534], True),
        ({"Cement (t/m³)": 0.4, "Water (L)": 180}, [400, 180], True),
        ({"Cement (kg/m3)": 400, "SP (mL/m3)": 2500}, [400, 2.5], True),
        ({"Cement": 300, "Fly ash (F)": 100, "SP (% of binder)": 1}, [300, 100, 4], None),
        ({"Cement": 300, "Fly ash": 100, "SP (% bwoc)": 1}, [300, 100, 3], None),
        ({"Cement": 300, "Fly ash": 100, "SP (mL/100 kg)": 500}, [300, 100, 2], None),
        ({"Cement (lb)": 600, "SP (fl oz/cwt)": 5}, [600, 1.95595], False),
    ],
)
def test_masses_take_one_unit(cells, masses, per_volume):
    named = {"columns": {"fly_ash": "Fly ash (F)"}} if "Fly ash (F)" in cells else {}
    table = read(cells, MASSES, **named)
    assert table.problems_in(table.values.index) == []
    assert list(table.values.loc[0]) == pytest.approx(masses, rel=1e-5)
    assert table.per_volume is per_volume


@pytest.mark.parametrize(
    "cells",
    [
        {"Cement": 400, "SP (ml)": 2500},
        {"Cement": [400, 410, "400 g"]},
        {"Cement (lb/yd3)": 600, "Water (kg)": 180},
        {"Cement (kg)": 400, "SP (%)": 1},
    ],
)
def test_masses_that_cannot_be_compared_are_refused(cells):
    table = read(cells, MASSES)
    assert len(table.problems_in(table.values.index)) == 1


def test_a_headers_unit_chooses_between_columns_of_one_name():
    columns = [
        Column("volume", "percent", "%", "Volume", ("steel fibre",)),
        Column("mass", "mass", "kg/m³", "Mass", ("steel fibre",)),
    ]
    assert list(read({"Steel fibre (kg/m3)": 78}, columns).values) == ["mass"]
    assert list(read({"Steel fibre (%)": 1}, columns).values) == ["volume"]
    assert "Give its unit" in str(read({"Steel fibre": 1}, columns).problems[0])


def test_powers_of_ten_are_numbers_and_grades_are_words():
    cells = {"Rate": ["8 x 10^-3", "7 x 10^-2"], "Grade": ["42.5N", "52.5N"]}
    table = read(cells, [Column(name, "auto") for name in cells])
    assert table.values.to_dict("list") == {"Rate": [0.008, 0.07], "Grade": ["42.5N", "52.5N"]}


def test_a_text_listed_as_missing_says_nothing_of_the_decimal_mark():
    table = read_one("Dose", ["1.125", "0.6,0.9,0", "0,5"], "", missing=["0.6,0.9,0", "0,5"])
    assert table.values["x"].fillna(-1).tolist() == [1.125, -1, -1]


def test_a_bad_cell_keeps_its_parts():
    (problem,) = read_one("Slump", ["80", "60-70"], "mm").bad_cells
    assert (problem.row, problem.column, problem.header, problem.cell) == (1, "x", "Slump", "60-70")
    assert (problem.message, problem.setting) == ("is a range or a date", "ranges")


def test_a_typed_field():
    strength = Column("x", "strength", "MPa")
    assert read_number("1,5", strength) == 1.5
    assert read_number(" 4500 psi", strength) == pytest.approx(31.026, rel=1e-4)
    with pytest.raises(CellError, match=r"thousands mark$"):
        read_number("1,250", strength)
