"""What to expect of the engineer's mix: each property with its interval, and its sums."""

import pandas as pd
import streamlit as st

from mixlens.app.bench import Bench, remembered
from mixlens.app.text import bullets, complaint, literal, rounded
from mixlens.data.ages import sheet_rows
from mixlens.design.request import FIGURES
from mixlens.mix import physical
from mixlens.predict.columns import sums

SUMS = {
    "volume_m3": ("Volume", "m³"),
    "co2_kg_m3": ("CO₂", "kg/m³"),
    "cost_per_m3": ("Cost", "per m³"),
}
OF_THE_CONTROL = (
    "The strength is the ratio times the control's. If you change the water, the binder or the "
    "aggregate, give the strength of that control."
)
MOST_FAULTS = 2
"""The answer stays in view, and must not cover the fields, which show every fault."""


def show_answer(bench: Bench) -> None:
    """Always makes two containers, so that the fields below stay where they are."""
    strip, remarks = st.container(key="answer", gap="xsmall"), st.container()
    mix = bench.mix
    if faults := bench.form.faults(mix):
        strip.error(f"**No prediction.**\n\n{bullets(faults[:MOST_FAULTS])}")
        return
    answer = remembered(lambda: bench.lab.estimate(mix).iloc[0], bench.mix_state)
    with strip:
        with st.container(horizontal=True, key="figures"):
            _properties(bench, answer)
        with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
            _standing(bench, answer)
    if not answer["in_domain"]:
        remarks.warning(f"**Do not rely on this.** {bullets([answer['why']])}")


def masses(bench: Bench) -> pd.DataFrame:
    """The mix's materials in kg/m³."""
    return bench.predictor.describe(bench.mix.imputed).masses


def _properties(bench: Bench, answer: pd.Series) -> None:
    subjects = bench.subjects
    for name, subject in subjects.properties.items():
        value, lower, upper = answer[bench.predictor.estimate_columns(subjects.key(name))]
        outside = not answer.get(f"{name}_in_domain", True)
        interval = f"{rounded(lower)} to {rounded(upper)}" + (", no data near" if outside else "")
        _figure(bench.form.short(subject.label), f"{rounded(value)} {subject.unit}", interval)
    if bench.predictor.recipe.relative_to:
        interval = f"{answer['lower']:.2f} to {answer['upper']:.2f}"
        _figure("Ratio to the control", f"{answer['prediction']:.2f}", interval)


def _figure(label: str, value: str, interval: str) -> None:
    st.metric(literal(label), literal(value), interval, "off", delta_arrow="off", width="content")


def _standing(bench: Bench, answer: pd.Series) -> None:
    if answer["in_domain"]:
        st.badge("Inside the data", color="green")
    else:
        st.badge("Outside the data", color="orange")
    used = sheet_rows(bench.trials.mixes.index).nunique() if bench.trials else 0
    parts = [f"{bench.predictor.level:.0%} interval for {answer['interval_for']}"]
    if bench.trial_rows:
        parts.append(f"Trial mixes used: {used} of {len(bench.trial_rows)}")
    if bench.subjects.totals:
        totals = sums(masses(bench), bench.predictor.materials).iloc[0].dropna()
        parts += [f"{SUMS[n][0]} {rounded(value)} {SUMS[n][1]}" for n, value in totals.items()]
    st.caption(literal(" · ".join(parts)), width="content")


def assumptions(bench: Bench) -> list[str]:
    """Name what was guessed on the way to the answer, and what its sums lack."""
    weighed, materials = masses(bench), bench.predictor.materials
    unusual = [complaint(problem) for problem in bench.mix.unusual]
    notes = [*unusual, *bench.mix.notes, *physical.assumptions(weighed, materials)]
    if bench.predictor.recipe.relative_to:
        notes.insert(0, OF_THE_CONTROL)
    for total, figure in FIGURES.items():
        if lacking := physical.lacking(weighed, materials, figure):
            labels = ", ".join(materials[name].label.lower() for name in lacking)
            needs = f"needs a {physical.FIGURE_LABELS[figure]} for {labels}"
            notes.append(f"{bench.subjects[total].label} {needs}. Give it under Materials.")
    return notes
