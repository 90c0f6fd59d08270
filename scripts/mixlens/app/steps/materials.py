"""The engineer's own prices, CO2 factors and densities, kept as a materials file."""

from contextlib import suppress
from functools import partial

import streamlit as st

from mixlens.app.answer import show_answer
from mixlens.app.bench import Bench
from mixlens.app.edits import bound_key
from mixlens.app.fields import fault
from mixlens.app.text import as_typed, literal, shown_problems
from mixlens.app.workspace import SavedSheet, filled
from mixlens.core.settings.material import Material
from mixlens.mix import physical
from mixlens.mix.materials_file import read_figure
from mixlens.sheet.problems import CellError

MATERIAL = "material"
FIGURES = {
    "price_per_kg": "price per kg",
    "co2_kg_per_kg": "CO₂ (kg/kg)",
    "density_kg_m3": "density (kg/m³)",
}


def show(bench: Bench) -> None:
    with st.container(), shown_problems():
        show_answer(bench)
    st.caption("Grey figures are the study's. Type your own over them, in any one currency.")
    trained = bench.trained
    mix = trained.read(bench.mix_table).imputed
    own = physical.in_use(trained.describe(mix).masses) if len(mix) else []
    others = [name for name in physical.in_use(bench.subjects.tested_masses) if name not in own]
    for name in own:
        _material(bench, trained.materials[name])
    if others:
        with st.expander("Materials that are not in my mix", expanded=not own):
            for name in others:
                _material(bench, trained.materials[name])


def _material(bench: Bench, material: Material) -> None:
    sheet = bench.workspace.materials
    row = next((row for row in bench.material_rows if row.get(MATERIAL) == material.name), {})
    with st.container(horizontal=True, wrap=False, key=f"material-{material.name}"):
        for figure, label in FIGURES.items():
            text, usual = row.get(figure, ""), as_typed(getattr(material, figure))
            key = bound_key(
                f"{sheet.path}/{material.name}/{figure}",
                text,
                partial(_save, sheet, material.name, figure),
            )
            with st.container(gap=None):
                st.text_input(
                    literal(f"{material.label}, {label}"),
                    text,
                    key=key,
                    placeholder=usual,
                    autocomplete="off",
                    help=literal(material.source) if figure == "co2_kg_per_kg" else None,
                )
                try:
                    read_figure(figure, text)
                except CellError as error:
                    fault(f"'{text}' {error}.")


def _save(sheet: SavedSheet, name: str, figure: str, old: str, text: str) -> None:
    with suppress(CellError):
        text = as_typed(read_figure(figure, text))
    with sheet.change([MATERIAL, *FIGURES]) as rows:
        before = next((row for row in rows if row.get(MATERIAL) == name), {})
        after = filled(before | {MATERIAL: name, figure: text})
        rows[:] = [row for row in rows if row is not before]
        if len(after) > 1:
            rows.append(after)
