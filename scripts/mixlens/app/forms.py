"""What the engineer enters: a mix, trial mixes and files."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import streamlit as st

from mixlens.core.schema import Column, with_unit
from mixlens.design.sweep import columns_in_use, trained_layout
from mixlens.errors import InputError
from mixlens.predict import Predictor

FILE_TYPES = ["csv", "tsv", "txt", "xlsx", "xls"]


def literal(text: object) -> str:
    """Keep a user's text from being read as Markdown."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", str(text))


def caption(column: Column) -> str:
    name = (column.about or column.name).partition(",")[0]
    return with_unit(name[0].upper() + name[1:], column.unit)


def mix_form(predictor: Predictor, study: str) -> pd.DataFrame:
    """Ask for one mix, starting from a typical one of the data."""
    mixes, recipe = predictor.saved.mixes, predictor.recipe
    typical = mixes.loc[[predictor.domain.typical_row]].iloc[0]
    st.caption("Masses are in any one unit, such as kg/m³. Clear a value that you do not know.")
    mix: dict[str, object] = {}
    for column in columns_in_use(predictor):
        seen, start = mixes[column.name].dropna(), typical[column.name]
        if column.name in recipe.not_in_form or column.name.endswith("_unit"):
            continue
        label, key = literal(caption(column)), f"{study}/{column.name}"
        if seen.dtype.kind == "f":
            value = None if pd.isna(start) else float(start)
            step = 10.0 ** (int(f"{seen.abs().median() or 1:e}".partition("e")[2]) - 1)
            mix[column.name] = st.number_input(label, value=value, step=step, format="%g", key=key)
        else:
            levels = sorted(
                {*seen.unique(), *(["liquid"] if column.name.endswith("_state") else [])}
            )
            mix[column.name] = st.selectbox(
                label,
                levels,
                None if pd.isna(start) else levels.index(start),
                format_func=lambda level: recipe.level_names.get(level, level),
                key=key,
            )
    return pd.DataFrame([mix])


def trial_form(predictor: Predictor, study: str, mix: pd.DataFrame) -> pd.DataFrame | None:
    """Collect tested mixes, typed or uploaded."""
    layout = trained_layout(predictor)
    typed: list[pd.DataFrame] = st.session_state.setdefault(f"{study}/trials", [])
    st.write(
        "Enter a mix that you tested on the left, and its result here. Three are a good start."
    )
    results = {
        column.name: st.number_input(
            literal(caption(column)), value=None, format="%g", key=f"{study}/result/{column.name}"
        )
        for column in layout.columns
        if column.name in layout.measured
    }
    with st.container(horizontal=True):
        if st.button("Add as a trial mix", disabled=None in results.values(), type="primary"):
            trial = mix.assign(**results)
            with shown_problems():
                predictor.reader.trials(trial)
                typed.append(trial)
        if st.button("Clear the typed mixes", disabled=not typed):
            typed.clear()
    tables = list(typed)
    with shown_problems(), uploaded("Or upload a sheet of tested mixes", f"{study}/tested") as path:
        if path:
            predictor.reader.trials(path)
            tables.append(predictor.reader.read(path, tested=True).mixes)
    if not tables:
        return None
    trials = pd.concat(tables, ignore_index=True).dropna(how="all", axis=1)
    st.dataframe(trials, hide_index=True)
    return trials


@contextmanager
def uploaded(label: str, key: str) -> Iterator[Path | None]:
    file = st.file_uploader(label, FILE_TYPES, key=key)
    with TemporaryDirectory() as folder:
        path = Path(folder, Path(file.name).name) if file else None
        if file and path:
            path.write_bytes(file.getvalue())
        yield path


@contextmanager
def shown_problems() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        st.error(literal(InputError(Path(error.file).name, *error.problems)).replace("\n", "  \n"))
