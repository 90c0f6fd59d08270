"""The table of trial mixes, in which any cell can be corrected and any row removed."""

from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from mixlens.app import mix_tables
from mixlens.app.bench import Bench
from mixlens.app.edits import bound_key, button
from mixlens.app.fields import download
from mixlens.app.form import NAME, Form
from mixlens.app.text import literal, sentence, show_notes, shown_problems
from mixlens.app.workspace import Row, as_table
from mixlens.core.findings import Finding
from mixlens.data.ages import sheet_row
from mixlens.sheet.export import to_workbook

FIRST_ROW = 2
"""Rows have the numbers that they have in the saved sheet, by which messages name them."""
STATUS, REMOVE = "(status)", "(remove)"
USED = "Used."
EXPECTED = {Finding.NO_RESULT: "Awaits its result.", Finding.CONTROL_MIX: "A control."}


def edit_trials(bench: Bench) -> None:
    removed = bench.workspace.choices("removed")
    if bench.trial_rows:
        statuses: dict[int, str] = {}
        with st.container(), shown_problems():
            statuses = _statuses(bench)
        _editor(bench, statuses)
        plain = (USED, *EXPECTED.values())
        show_notes([f"Row {row}: {text}" for row, text in statuses.items() if text not in plain])
    else:
        st.info("Three tested mixes are a good start: they fit every answer to your lab.")

    def restore() -> None:
        bench.trial_sheet.put_back(removed.read().get("rows", []))
        removed.replace({})

    with st.container(horizontal=True):
        button("Add an empty row", bench.trial_sheet.add_empty, icon=":material/add:")
        if removed.read():
            button("Undo the removal", restore, icon=":material/undo:")
        if bench.trial_rows:
            download("Trial mixes", f"{bench.study}_trials.xlsx", lambda: _workbook(bench))
    st.caption(f"They are saved in {literal(bench.workspace.trials.path)}.")


def _editor(bench: Bench, statuses: dict[int, str]) -> None:
    form, rows = bench.form, bench.trial_rows
    table = as_table(rows, form.trial_columns).set_axis(range(FIRST_ROW, FIRST_ROW + len(rows)))
    results = [name for name in table if form.is_result(name)]
    order = [NAME, STATUS, REMOVE, *results, *table.columns.drop([NAME, *results])]
    table = table.assign(**{STATUS: pd.Series(statuses, dtype="str"), REMOVE: False})

    def save(old: list[Row], new: list[Row]) -> None:
        changes = [pair for pair in zip(old, new, strict=True) if pair[0] != pair[1]]
        bench.trial_sheet.correct(changes)
        if gone := [before for before, after in changes if not after]:
            bench.workspace.choices("removed").replace({"rows": gone})

    # Text columns, since a number column would read 1,5 as 15.
    labels = {name: form.short(form.caption(name)) for name in table}
    columns = {name: st.column_config.TextColumn(label) for name, label in labels.items()} | {
        "_index": st.column_config.NumberColumn("Row", disabled=True),
        STATUS: st.column_config.TextColumn("Status", disabled=True, width=150),
        REMOVE: st.column_config.CheckboxColumn("Remove"),
    }
    key = bound_key(f"{bench.workspace.trials.path}", rows, save, partial(_edited, form))
    st.data_editor(table[order], column_config=columns, hide_index=False, key=key, placeholder="")


def _edited(form: Form, rows: list[Row], editor: Mapping[str, Any]) -> list[Row]:
    """Apply the editor's changes, of which it lists all since it was made."""
    edited = list(rows)
    for position, cells in editor["edited_rows"].items():
        typed = {name: text for name, text in cells.items() if name != REMOVE}
        edited[position] = {} if cells.get(REMOVE) else form.cells(rows[position] | typed)
    return edited


def _statuses(bench: Bench) -> dict[int, str]:
    trials = bench.trials
    if trials is None:
        return {}
    used, reasons = set(map(sheet_row, trials.mixes.index)), defaultdict(list)
    faults = {problem.row: bench.form.complaint(problem) for problem in trials.problems}
    for test, text in (trials.remarks | trials.unused | faults).items():
        for row in trials.read.sheet.cells.index if test is None else [sheet_row(test)]:
            reasons[row].append(text)
    return {row: _status(row in used, reasons[row]) for row in trials.read.sheet.cells.index}


def _status(is_used: bool, reasons: list[str]) -> str:
    for finding, status in EXPECTED.items():
        if len(reasons) == 1 and reasons[0].startswith(finding):
            return status
    return " ".join([USED if is_used else "Not used.", *map(sentence, dict.fromkeys(reasons))])


def _workbook(bench: Bench) -> bytes:
    table = as_table(bench.trial_rows, bench.form.trial_columns)
    return to_workbook({"Trials": mix_tables.typed(table)})
