"""The fields of the engineer's mix, each with what is wrong with it."""

from collections import defaultdict

import streamlit as st

from mixlens.app.bench import Bench
from mixlens.app.edits import button
from mixlens.app.fields import Fields, fault, grid
from mixlens.app.form import Form
from mixlens.app.text import complaint, literal
from mixlens.app.workspace import Row
from mixlens.core.schema import Column
from mixlens.trained.new_mixes import NewMixes

RARE = "Other materials"


def edit_mix(bench: Bench) -> None:
    form, mix = bench.form, bench.mix
    fields = Fields(bench.saved_mix, form.followers)
    groups: dict[str, list[Column]] = defaultdict(list)
    for column in form.inputs:
        groups[RARE if form.is_rare(column) else column.group or "Mix"].append(column)
    if any(column.kind == "mass" for column in form.inputs):
        st.caption("Masses are in kg/m³, or all for one batch. Leave out what you don't know.")
    for number, (title, columns) in enumerate(groups.items()):
        in_use = any(fields.values.get(column.name) not in (None, "", "0") for column in columns)
        at_fault = any(p.column == column.name for p in mix.problems for column in columns)
        place = st.expander(title, in_use or at_fault) if number else st.container()
        with place, grid(f"mix-{number}"):
            for column in columns:
                with st.container(gap=None):
                    _field(fields, form, column)
                    _faults(mix, column)
                    if column.hint:
                        st.caption(f":small[{literal(column.hint)}]")


def _field(fields: Fields, form: Form, column: Column) -> None:
    label = form.caption(column.name)
    if not form.is_text(column):
        fields.text(column.name, label)
        return
    levels = form.levels(column)
    if own := fields.values.get(column.name):
        levels.setdefault(own, own)
    options = levels | {"": "not stated"}
    fields.choice(column.name, label, options, "", accept_new_options=True)


def _faults(mix: NewMixes, column: Column) -> None:
    for colour, problems in (("red", mix.problems), ("orange", mix.doubts)):
        for problem in problems:
            if problem.column == column.name:
                fault(complaint(problem), colour)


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
