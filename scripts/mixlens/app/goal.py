"""What the engineer wants of a mix. The mixes to cast and the design share it."""

import math
from dataclasses import dataclass

import pandas as pd
import streamlit as st

from mixlens.app.bench import Bench, fingerprint
from mixlens.app.candidates import Candidates
from mixlens.app.edits import button
from mixlens.app.fields import Fields, fault, grid
from mixlens.core.schema import Column, with_unit
from mixlens.design.requirements import CONFIDENCE, Goal, Objective, Requirement
from mixlens.design.subjects import Subject

LIMITS = {"at_least": "at least", "at_most": "at most"}
DIRECTIONS = {"least": "least", "most": "most"}
AGE, PERCENT = Column("", "number", "days"), Column("", "percent", "%")


@dataclass(frozen=True)
class Question:
    """What `design` and `suggest` are given. `state` changes with anything that they depend on."""

    mixes: pd.DataFrame
    goal: Goal
    vary: tuple[str, ...]
    state: str


def edit_goal(bench: Bench, candidates: Candidates) -> Question | None:
    """Return the question, or None while a field cannot be read."""
    fields = Fields(bench.workspace.choices("goal"))
    count = fields.values.get("requirements", 1)
    listed = [_requirement(bench, fields, number) for number in range(1, count + 1)]
    button(
        "Add a requirement",
        lambda: fields.saved.update({"requirements": count + 1}),
        icon=":material/add:",
        type="tertiary",
    )
    variables = {name: bench.form.caption(name) for name in _variables(bench)}
    with grid("aim"):
        objective = _objective(bench, fields, next(iter(variables), bench.subjects.main))
        confidence = _confidence(fields)
    vary = _vary(bench, fields, variables) if len(candidates.mixes) == 1 else ()
    if confidence is None or None in listed:
        return None
    goal = Goal(tuple(one for found in listed for one in found or ()), objective, confidence)
    return Question(candidates.mixes, goal, vary, fingerprint(candidates.state, goal, vary))


def _requirement(bench: Bench, fields: Fields, number: int) -> list[Requirement] | None:
    """Return the requirement, no requirement for a blank limit, or None for a bad field."""
    subjects = bench.subjects
    options = _labels(subjects.properties | subjects.totals | subjects.objectives, bench)
    with grid(f"requirement-{number}"):
        name = fields.choice(f"{number}/subject", f"Requirement {number}", options, subjects.main)
        own, unit = f"{number}/{name}", subjects[name].unit  # 40 MPa must not become 40 mm.
        usual = "at_least" if name in subjects.properties else "at_most"
        side = fields.choice(f"{own}/side", "Must be", LIMITS, usual)
        limit = fields.number(
            f"{own}/limit", with_unit("Limit", unit), Column("", "number", unit), placeholder="none"
        )
        age: float | None = math.nan
        if subjects[name].takes_age:
            age = fields.number(f"{own}/age", "At age (days)", AGE, placeholder="the mix's")
    if limit is None or age is None:
        return None
    days = None if math.isnan(age) else age
    limits = (limit, math.inf) if side == "at_least" else (-math.inf, limit)
    return [] if math.isnan(limit) else [Requirement(name, *limits, days)]


def _objective(bench: Bench, fields: Fields, fallback: str) -> Objective:
    subjects = bench.subjects
    usual = subjects.usual_objective() or Objective(fallback)
    name = fields.choice("aim", "Aim", _labels(subjects.objectives, bench), usual.subject)
    most = usual.maximize if name == usual.subject else name in subjects.properties
    direction = fields.choice(
        f"direction/{name}", "Find the", DIRECTIONS, "most" if most else "least"
    )
    return Objective(name, direction == "most")


def _confidence(fields: Fields) -> float | None:
    with st.container(gap=None):
        chance = fields.number("chance", "Chance needed (%)", PERCENT, f"{100 * CONFIDENCE:g}")
        if chance is not None and not 1 <= chance < 100:
            fault("Give a chance from 1 to 99.9%.")
            return None
    return None if chance is None else chance / 100


def _variables(bench: Bench) -> list[str]:
    return [column.name for column in bench.form.inputs if column.name in bench.subjects.variables]


def _labels(subjects: dict[str, Subject], bench: Bench) -> dict[str, str]:
    """Leave out the columns that the mix has no field for."""
    hidden = bench.subjects.variables.keys() - set(_variables(bench))
    return {name: one.label for name, one in subjects.items() if name not in hidden}


def _vary(bench: Bench, fields: Fields, variables: dict[str, str]) -> tuple[str, ...]:
    """Return what may change. Nothing means what the study's users usually vary."""
    subjects = bench.subjects
    if subjects.lever:
        usual = bench.form.caption(subjects.lever)
    else:
        usual = "Every material in my mix" if subjects.totals else "The input that I aim at"
    return tuple(fields.several("vary", "What may change", variables, placeholder=usual))
