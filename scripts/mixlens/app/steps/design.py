"""The mix to batch, its alternatives, and the trade-off on which another can be picked."""

from typing import Any

import pandas as pd
import streamlit as st

from mixlens.app import charts, mix_tables
from mixlens.app.bench import Bench, remembered
from mixlens.app.candidates import choose_candidates
from mixlens.app.edits import bound_key, button
from mixlens.app.fields import Fields, download
from mixlens.app.form import NAME
from mixlens.app.goal import edit_goal
from mixlens.app.mix_editor import start_from
from mixlens.app.steps.cast import show_casts
from mixlens.app.text import literal, show_notes
from mixlens.design import wording
from mixlens.design.batch import batch_workbook
from mixlens.design.search import Design, design

MEETS, FALLS_SHORT, START = "Meets the goal", "Falls short", "My mix"
KINDS = {MEETS: charts.BLUE, FALLS_SHORT: charts.GREY, START: charts.RED}


def show(bench: Bench) -> None:
    if not (candidates := choose_candidates(bench)):
        return
    question, fields = edit_goal(bench, candidates), Fields(bench.workspace.choices("design"))
    asked = fields.asked("Find the design", question.state if question else "", not question)
    if not (asked and question):
        return
    if not question.goal.requirements:
        st.info("Give the limit that the mix must meet.")
        return
    with st.spinner("Searching"):
        found = remembered(
            lambda: design(bench.lab, question.mixes, question.goal, question.vary), question.state
        )
    (st.success if found.found else st.warning)(literal(found.headline))
    offered = pd.concat([found.mixes, found.trade_off.drop(found.mixes.index, errors="ignore")])
    left, right = st.columns(2, gap="medium")
    with left:
        names = dict(zip(offered.index.tolist(), mix_tables.names(offered), strict=True))
        row = fields.choice("picked", "Mix to batch", names, next(iter(names)))
        _trade_off(fields, found, offered, row)
    with right:
        _picked(bench, found, offered.loc[[row]])
    show_notes(found.notes)
    with st.expander("The design beside its alternatives"):
        _compare(bench, found.mixes)
    if len(found.to_cast):
        st.markdown("**Cast these next.** Their results may show that the goal can be met.")
        show_casts(bench, found.to_cast)
    download(
        "The whole design",
        f"{bench.study}_design.xlsx",
        lambda: batch_workbook(bench.lab, found.mixes, design=found),
    )


def _trade_off(fields: Fields, found: Design, offered: pd.DataFrame, picked: int) -> None:
    *traded, strength = found.axes
    if not traded:
        return
    axis = traded[0]
    if len(traded) > 1:
        axis = fields.switch("axis", "Against", {name: found.axes[name] for name in traded})
    mixes = pd.concat([found.start, offered])
    kinds = [START] * len(found.start) + [
        MEETS if ok else FALLS_SHORT for ok in offered["qualifies"]
    ]
    points = pd.DataFrame(
        {
            "row": mixes.index,
            "name": mix_tables.names(mixes),
            "x": mixes[axis],
            "y": mixes[strength],
            "chance": mixes["chance"].map(wording.percent),
            "kind": kinds,
            "picked": mixes.index == picked,
        }
    )

    def clicked(shown: int, chart: Any) -> int:
        rows = (point["row"] for point in chart["selection"].get(charts.PICK, ()))
        return next((row for row in rows if row in offered.index), shown)

    def pick(old: int, row: int) -> None:
        fields.saved.update({"picked": row})

    key = bound_key(f"{fields.saved.path}/chart", picked, pick, clicked)
    on_top_last = points[::-1].sort_values("picked", kind="stable")
    chart = charts.trade_off(on_top_last, found.axes[axis], found.axes[strength], KINDS)
    st.altair_chart(chart, key=key, on_select="rerun")
    st.caption("Click a mix to pick it.")


def _picked(bench: Bench, found: Design, mix: pd.DataFrame) -> None:
    """Show the mix beside the starting one, and hand it to the batch sheet."""
    cells = bench.form.cells(
        mix.filter(c.name for c in bench.trained.layout.inputs).iloc[0].to_dict()
    )
    limits = (wording.requirement(bench.subjects, one) for one in found.request.goal.requirements)
    bench.workspace.choices("picked").replace(
        {
            "cells": cells,
            "name": mix_tables.names(mix)[0],
            "chance": float(mix["chance"].iloc[0]),
            "qualifies": bool(mix["qualifies"].iloc[0]),
            "requirements": " and ".join(limits),
            "lab_state": bench.lab_state,
        }
    )
    _compare(bench, pd.concat([mix, found.start.assign(**{NAME: START})]))
    button("Make it my mix", lambda: start_from(bench, cells))


def _compare(bench: Bench, mixes: pd.DataFrame) -> None:
    table = mix_tables.predictions(bench, mixes).join(mix_tables.ingredients(bench, mixes))
    mix_tables.show_side_by_side(table, mix_tables.names(mixes))
