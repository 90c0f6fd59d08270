"""The engineer's own materials, prices, CO2 factors and densities, kept as a materials file."""

from functools import partial

import streamlit as st

from mixlens.app.answer import show_answer
from mixlens.app.bench import Bench
from mixlens.app.edits import bound_key, button
from mixlens.app.fields import Fields, fault, grid, section
from mixlens.app.material_sheet import DENSITY, MaterialSheet
from mixlens.app.text import as_typed, literal, shown_problems
from mixlens.core.settings.material import Material, MaterialRole
from mixlens.mix import physical
from mixlens.mix.materials_file import meant_material
from mixlens.sheet.problems import CellError

FIGURES = {
    "price_per_kg": "price per kg",
    "co2_kg_per_kg": "CO₂ (kg/kg)",
    DENSITY: "density (kg/m³)",
}
ROLES = {
    MaterialRole.SCM: "An SCM",
    MaterialRole.CEMENT: "A cement",
    MaterialRole.FILLER: "A filler",
    MaterialRole.AGGREGATE: "An aggregate",
    MaterialRole.ADMIXTURE: "An admixture",
}


def show(bench: Bench) -> None:
    with st.container(), shown_problems():
        show_answer(bench)
    st.caption("Grey figures are the study's. Type your own over them, in any one currency.")
    sheet = MaterialSheet(bench.workspace.materials, bench.trained)
    materials, mix = bench.predictor.materials, bench.mix.imputed
    in_mix = physical.in_use(bench.predictor.describe(mix).masses) if len(mix) else []
    in_data = physical.in_use(bench.subjects.tested_masses)
    added = [name for name in bench.listed if name not in (*in_mix, *in_data)]
    for name in (*in_mix, *added):
        _figures(bench, sheet, materials[name])
        if name in added and not _is_held(bench, name):
            label = f"Remove {literal(materials[name].label)}"
            button(label, partial(sheet.remove, name), type="tertiary", icon=":material/close:")
    if bench.predictor.recipe.for_materials:
        _add(bench, sheet)
    if others := [name for name in in_data if name not in in_mix]:
        with section("Materials that are not in my mix", bench.study, not in_mix):
            for name in others:
                _figures(bench, sheet, materials[name])


def _is_held(bench: Bench, name: str) -> bool:
    mixes = (bench.saved_mix.read(), *bench.trial_rows)
    return any(mix.get(name, "") not in ("", "0") for mix in mixes)


def _figures(bench: Bench, sheet: MaterialSheet, material: Material) -> None:
    with st.container(horizontal=True, wrap=False, key=f"material-{material.name}"):
        for figure in FIGURES:
            with st.container(gap=None):
                _figure(
                    sheet, material, figure, bench.listed.get(material.name, {}).get(figure, "")
                )


def _figure(sheet: MaterialSheet, material: Material, figure: str, saved: str) -> None:
    def save(old: str, new: str) -> None:
        sheet.set_figure(material.name, figure, new)

    typed = st.text_input(
        literal(f"{material.label}, {FIGURES[figure]}"),
        saved,
        key=bound_key(f"{sheet.saved.path}/{material.name}/{figure}", saved, save),
        placeholder=as_typed(getattr(material, figure)),
        autocomplete="off",
        help=literal(material.source) if figure == "co2_kg_per_kg" else None,
    )
    try:
        sheet.as_saved(material.name, figure, typed)
    except CellError as error:
        fault(f"'{typed}' {error}. It is not saved.")


def _add(bench: Bench, sheet: MaterialSheet) -> None:
    fields, materials = Fields(bench.workspace.choices("material")), bench.predictor.materials
    in_form = {column.name for column in bench.form.inputs}

    def add() -> str:
        typed = fields.saved.read()
        name = meant_material(label := typed.get("name", ""), materials)
        if name in in_form:
            return literal(f"My mix has a field for it already: {materials[name].label}.")
        if name in materials.named(MaterialRole.FIBER):
            return "A fibre needs no adding: name it as the fibre type under My mix."
        sheet.add(label, typed.get("role", MaterialRole.SCM), typed.get("density", ""))
        fields.saved.replace({})
        return "The material is added. Give its mass under My mix."

    known = {
        m.label: m.label for m in materials.values() if m.role in ROLES and m.name not in in_form
    }
    with grid("material"):
        label = fields.open_choice("name", "Add a material", known, placeholder="Pick or type one")
        if label and meant_material(label, materials) not in materials:
            fields.choice("role", "It is", ROLES, MaterialRole.SCM)
            fields.text("density", "Density (kg/m³)")
    if label:
        st.caption(
            "It will count in the volume, CO₂, cost and batch sheet. The model has no data on it, "
            "so a mix that holds it is outside the data."
        )
        button("Add the material", add)
