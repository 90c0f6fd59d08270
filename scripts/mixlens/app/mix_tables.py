"""Tables of mixes, in words and units."""

from pathlib import Path

import pandas as pd
import streamlit as st

from mixlens.app.answer import SUMS
from mixlens.app.bench import Bench
from mixlens.app.form import NAME
from mixlens.app.text import as_typed, literal, rounded
from mixlens.core.schema import NOT_STATED, with_unit
from mixlens.design.subjects import PER_M3
from mixlens.design.wording import percent
from mixlens.sheet.loaded import Sheet


def show_side_by_side(table: pd.DataFrame, names: list[str]) -> None:
    """Give each mix a column, so that its first figures are in view on any screen."""
    cells = table.map(literal).set_axis([literal(name) for name in names])
    st.table(cells.rename(columns=literal).T, border="horizontal")


def ingredients(bench: Bench, mixes: pd.DataFrame) -> pd.DataFrame:
    """Return what is in the mixes of a sheet that `predict` would read."""
    inputs = [c.name for c in bench.predictor.layout.columns if not bench.form.is_result(c.name)]
    new = bench.predictor.read(mixes.filter(inputs)).checked()
    return contents(bench, new.imputed).reindex(new.mixes.index).set_axis(mixes.index).fillna("")


def contents(bench: Bench, imputed: pd.DataFrame) -> pd.DataFrame:
    """Return each material in kg/m³, and the other fields in which any of the mixes has a value."""
    form, materials = bench.form, bench.predictor.materials
    masses = bench.predictor.describe(imputed).masses
    others = [c.name for c in form.inputs if c.kind != "mass" and c.name in imputed]
    table = pd.concat(
        [
            masses.rename(columns=lambda name: with_unit(materials[name].label, PER_M3)),
            imputed[others].rename(columns=form.caption),
        ],
        axis=1,
    ).map(lambda value: form.level_name(as_typed(value, digits=3)))
    return table.loc[:, ~table.isin(["", "0", NOT_STATED]).all()]


def results(bench: Bench, mixes: pd.DataFrame) -> pd.DataFrame:
    tested = [c.name for c in bench.form.results if c.name in mixes and mixes[c.name].count()]
    return mixes[tested].map(rounded).rename(columns=bench.form.caption)


def predictions(bench: Bench, mixes: pd.DataFrame) -> pd.DataFrame:
    """Return what `predict` and `design` have added to the mixes, as text."""
    subjects, texts = bench.subjects, {}
    if "chance" in mixes:
        texts["Chance of meeting all"] = mixes["chance"].map(percent)
    for name, subject in subjects.properties.items():
        value, lower, upper = bench.predictor.estimate_columns(subjects.key(name))
        texts[with_unit(subject.label, subject.unit)] = _intervals(mixes[[value, lower, upper]])
        for aged, days in _ages(mixes, value).items():
            label = with_unit(f"{subject.label} at {days} days", subject.unit)
            texts[label] = _intervals(mixes[[aged, f"{aged}_lower", f"{aged}_upper"]])
    for name, (label, unit) in SUMS.items():
        if name in mixes and mixes[name].count():
            texts[with_unit(label, unit)] = mixes[name].map(rounded)
    return pd.DataFrame(texts)


def _ages(mixes: pd.DataFrame, prediction: str) -> dict[str, str]:
    """Find the columns such as `compressive_7d`, and their ages."""
    found = mixes.columns.to_series().str.extract(rf"^{prediction}_([\d.]+)d$")[0]
    return dict(found.dropna())


def _intervals(estimates: pd.DataFrame) -> pd.Series:
    texts = [
        "{} ({} to {})".format(*row) if row[0] else "" for row in estimates.map(rounded).to_numpy()
    ]
    return pd.Series(texts, estimates.index)


def names(mixes: pd.DataFrame) -> list[str]:
    """Give each mix a name of its own."""
    given = mixes.get(NAME, pd.Series("", mixes.index))
    own = [as_typed(name) or f"Mix {number}" for number, name in enumerate(given, 1)]
    return [f"{name} ({n})" if own.count(name) > 1 else name for n, name in enumerate(own, 1)]


def typed(cells: pd.DataFrame) -> pd.DataFrame:
    """Return a table of text with its numbers as numbers and its dates as dates, for a workbook."""
    table = Sheet.of(Path("the table"), cells).typed([NAME])
    for name, texts in cells.items():
        dates = pd.to_datetime(texts, format="%Y-%m-%d", errors="coerce")
        if name != NAME and 0 < dates.count() == texts.ne("").sum():
            table[name] = dates
    return table
