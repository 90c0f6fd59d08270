"""The engineer's mix, beside what to expect of it and why."""

import pandas as pd
import streamlit as st

from mixlens.app import charts, mix_tables
from mixlens.app.answer import assumptions, show_answer
from mixlens.app.bench import Bench, remembered
from mixlens.app.fields import Fields
from mixlens.app.mix_editor import edit_mix, offer_other_starts
from mixlens.app.text import show_notes, shown_problems
from mixlens.core.schema import with_unit
from mixlens.design.subjects import AGE
from mixlens.design.sweep import sweep

MOST_REASONS = 10
LOG_AXIS_SPAN = 50


def show(bench: Bench) -> None:
    show_answer(bench)
    left, right = st.columns(2, gap="medium")
    with left:
        edit_mix(bench)
        offer_other_starts(bench)
    if bench.form.faults(bench.mix):
        return
    with right:
        with shown_problems():
            _insight(bench)
        show_notes(assumptions(bench))


def _insight(bench: Bench) -> None:
    fields, subjects = Fields(bench.workspace.choices("view")), bench.subjects
    views = {"why": "Why", "nearest": "Nearest mixes", "vary": "Vary one thing"}
    if subjects[subjects.main].takes_age:
        views = {"age": "Over age"} | views
    view, name = fields.switch("view", "View", views), subjects.main
    labels = {
        name: subject.label
        for name, subject in subjects.properties.items()
        if subject.takes_age or view != "age"
    }
    if len(labels) > 1:
        name = fields.choice("property", "Property", labels, subjects.main)
    if view == "why":
        _reasons(bench, name)
    elif view == "nearest":
        _nearest(bench, name)
    elif view == "age":
        _sweep(bench, name, AGE)
    else:
        numeric = (c.name for c in bench.form.inputs if c.name in subjects.variables)
        options = {column: bench.form.caption(column) for column in numeric}
        usual = subjects.lever if subjects.lever in options else next(iter(options), None)
        if column := fields.choice("vary", "Quantity to vary", options, usual):
            _sweep(bench, name, column)


def _reasons(bench: Bench, name: str) -> None:
    key, subject = bench.subjects.key(name), bench.subjects[name]
    values = remembered(lambda: bench.lab.reasons(bench.mix, key), name, bench.mix_state)
    title = with_unit("Change in the prediction", subject.unit)
    st.altair_chart(charts.reasons(values.head(MOST_REASONS), title))
    st.caption("How each input moves this prediction. These are associations, not causes.")


def _nearest(bench: Bench, name: str) -> None:
    mixes = bench.predictor.nearest_mixes(bench.mix, bench.subjects.key(name))
    table = mix_tables.results(bench, mixes).join(mix_tables.contents(bench, mixes))
    sources = mixes["source"].fillna("")
    mix_tables.show_side_by_side(table, [f"{source} row {row}" for row, source in sources.items()])
    kind = "simulated" if bench.predictor.simulated else "tested"
    st.caption(f"The {kind} mixes that are most like yours, with their results.")


def _sweep(bench: Bench, name: str, column: str) -> None:
    subject = bench.subjects[name]
    swept = remembered(lambda: sweep(bench.lab, bench.mix_table, column), column, bench.mix_state)
    estimates = swept[bench.predictor.estimate_columns(bench.subjects.key(name))]
    x, inside = swept[column], swept.get(f"{name}_in_domain", swept["in_domain"])
    table = pd.DataFrame(estimates.to_numpy(), x.index, ["prediction", "lower", "upper"])
    log_x = bool(0 < LOG_AXIS_SPAN * x.min() < x.max())
    titles = bench.form.caption(column), with_unit(subject.label, subject.unit)
    st.altair_chart(charts.band(table.assign(x=x, inside=inside), *titles, log_x))
    level = f"{bench.predictor.level:.0%}"
    st.caption(f"The band is the {level} interval. Grey crosses mark steps outside the data.")
