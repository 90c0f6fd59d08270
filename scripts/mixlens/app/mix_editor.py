"""The fields of the engineer's mix, each with what is wrong with it."""

from collections import defaultdict

import streamlit as st

from mixlens.app.bench import Bench
from mixlens.app.edits import button
from mixlens.app.fields import Fields, fault, grid, section
from mixlens.app.form import Form
from mixlens.app.text import complaint, literal
from mixlens.app.workspace import Row
from mixlens.core.schema import Column

RARE = "Other materials"


def edit_mix(bench: Bench) -> None:
    form, faults = bench.form, defaultdict(list)
    for problem in (*bench.mix.problems, *bench.mix.doubts):
        faults[problem.column].append(complaint(problem))
    fields = Fields(bench.saved_mix, form.followers)
    groups: dict[str, list[Column]] = defaultdict(list)
    for column in form.inputs:
        groups[RARE if form.is_rare(column) else column.group or "Mix"].append(column)
    if any(column.kind == "mass" for column in form.inputs):
        st.caption("Masses are in kg/m³, or all for one batch. A blank is none, and NR is unknown.")
    for number, (title, columns) in enumerate(groups.items()):
        in_use = any(fields.values.get(column.name) not in (None, "", "0") for column in columns)
        at_fault = any(faults[column.name] for column in columns)
        place = section(title, bench.study, in_use or at_fault) if number else st.container()
        with place, grid(f"mix-{number}"):
            for column in columns:
                with st.container(gap=None):
                    _field(fields, form, column)
                    for text in faults[column.name]:
                        fault(text)
                    if column.hint:
                        st.caption(f":small[{literal(column.hint)}]")


def _field(fields: Fields, form: Form, column: Column) -> None:
    label = form.caption(column.name)
    if form.is_text(column):
        fields.open_choice(column.name, label, form.levels(column) | {"": "not stated"})
    else:
        fields.text(column.name, label)


def recall_mix(bench: Bench) -> None:
    """Say in a line what the mix is, on a step that doesn't show its fields."""
    form = bench.form
    stated = (
        f"{form.caption(column.name)} {form.level_name(text)}"
        for column in form.inputs
        if (text := bench.mix_table.at[0, column.name]) not in ("", "0")
    )
    st.caption(f"**My mix:** {literal(' · '.join(stated))}")


def start_from(bench: Bench, cells: Row) -> str:
    """Replace the mix, and keep the old one for the way back."""
    if (old := bench.saved_mix.read()) != cells:
        bench.workspace.choices("previous mix").replace(old)
        bench.saved_mix.replace(cells)
    return "My mix has changed. The previous one can be brought back there."


def offer_other_starts(bench: Bench) -> None:
    with st.container(horizontal=True):
        button("Start from a typical mix", lambda: start_from(bench, bench.form.starting_mix()))
        if previous := bench.workspace.choices("previous mix").read():
            button("Bring back the previous mix", lambda: start_from(bench, previous))
