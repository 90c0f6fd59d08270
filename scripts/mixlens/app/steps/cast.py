"""The mixes to cast next."""

import pandas as pd
import streamlit as st

from mixlens.app import mix_tables
from mixlens.app.bench import Bench, fingerprint, remembered
from mixlens.app.candidates import choose_candidates
from mixlens.app.edits import button
from mixlens.app.fields import Fields, download
from mixlens.app.goal import Question, edit_goal
from mixlens.app.text import show_notes
from mixlens.design.requirements import Goal
from mixlens.design.suggestions import USUAL_COUNT, suggest
from mixlens.sheet.export import to_workbook

PURPOSES = {"learn": "To learn about my lab", "goal": "To reach a goal"}
COUNTS = {count: str(count) for count in range(1, 9)}


def show(bench: Bench) -> None:
    if not (candidates := choose_candidates(bench)):
        return
    fields = Fields(bench.workspace.choices("cast"))
    if fields.switch("purpose", "Purpose", PURPOSES) == "goal":
        question = edit_goal(bench, candidates)
    else:
        question = Question(candidates.mixes, Goal(), (), candidates.state)
    count = fields.choice("count", "Mixes to cast", COUNTS, USUAL_COUNT, width=160)
    state = fingerprint(question and question.state, count)
    asking = Fields(bench.workspace.choices("suggestion"))
    if not asking.asked("Suggest mixes", state, disabled=not question) or not question:
        return
    with st.spinner("Choosing the mixes"):
        suggestion = remembered(
            lambda: suggest(bench.lab, question.mixes, question.goal, count, question.vary), state
        )
    show_casts(bench, suggestion.sheet)
    show_notes(suggestion.notes)


def show_casts(bench: Bench, sheet: pd.DataFrame) -> None:
    if sheet.empty:
        return
    mix_tables.show_side_by_side(mix_tables.ingredients(bench, sheet), mix_tables.names(sheet))

    def add() -> str:
        if not bench.trial_sheet.add(map(bench.form.cells, sheet.to_dict("records"))):
            return "Those mixes are under My results already."
        return "The mixes wait for their results under My results. Batch sheet has their weights."

    with st.container(horizontal=True):
        button("Add to My results", add, icon=":material/add:")
        download(
            "Trial sheet", f"{bench.study}_trials.xlsx", lambda: to_workbook({"Trials": sheet})
        )
