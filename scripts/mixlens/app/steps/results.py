"""The trial mixes: one table, typed or uploaded, in which each row says if it is used."""

import streamlit as st

from mixlens.app import mix_tables
from mixlens.app.answer import show_answer
from mixlens.app.bench import Bench
from mixlens.app.edits import button
from mixlens.app.fields import Fields, download, grid
from mixlens.app.mending import is_of_a_header, uploaded_sheet
from mixlens.app.mix_editor import edit_mix, recall_mix
from mixlens.app.text import show_notes, shown_problems
from mixlens.app.trial_table import edit_trials
from mixlens.app.upload import Upload, own_notes, usual_rows
from mixlens.core.settings.reading import Reading
from mixlens.errors import InputError
from mixlens.sheet.export import to_bytes
from mixlens.sheet.loaded import Sheet
from mixlens.sheet.problems import Problem
from mixlens.trained.new_mixes import NewMixes


def show(bench: Bench) -> None:
    with st.container(), shown_problems():
        show_answer(bench)
    with st.container():
        edit_trials(bench)
    typed, uploaded = st.columns(2, gap="medium")
    with typed, shown_problems():
        _type_a_result(bench)
    with uploaded, shown_problems():
        _upload_results(bench)


def _type_a_result(bench: Bench) -> None:
    form, fields = bench.form, Fields(bench.workspace.choices("result"))

    def add() -> str:
        results, mix = form.cells(fields.saved.read()), form.mix_table(bench.saved_mix.read())
        if not results:
            return "To add a trial mix, type its result."
        added = bench.trial_sheet.add([form.cells(mix.iloc[0].to_dict()) | results])
        fields.saved.replace({})
        return "The trial mix is added." if added else "That trial mix is in the table already."

    st.markdown("**I have tested my mix**")
    recall_mix(bench)
    with grid("results"):
        for column in form.results:
            fields.number(column.name, form.caption(column.name), column)
    button("Add as a trial mix", add, type="primary")
    with st.expander("Change my mix"):
        edit_mix(bench)


def _upload_results(bench: Bench) -> None:
    def read(sheet: Sheet, reading: Reading) -> tuple[NewMixes, list[Problem]]:
        trials = bench.predictor.trials(sheet, reading)
        return trials.read, trials.problems

    upload = Upload(bench.workspace, "tested")
    st.markdown("**I have a sheet of tested mixes**")
    download("Template", f"{bench.study}_trials.xlsx", lambda: _template(bench), type="tertiary")
    new = uploaded_sheet(bench, upload, "Upload trial mixes", read)
    if new is None:
        return
    if new.layout.engineered != bench.predictor.layout.engineered:
        raise InputError(upload.name, "to join the table, it needs the template's columns.")
    show_notes([*new.notes, "Columns that are not used are kept as your notes."])

    def add() -> str:
        now = Upload(bench.workspace, upload.purpose)  # A cell may have been left without Enter.
        if not now.name:
            return "Those rows are in the table already."
        mended, _ = read(now.mended(new.sheet), now.reading())
        rows, notes = usual_rows(mended), own_notes(mended)
        added = bench.trial_sheet.add(cells | notes[row] for row, cells in rows.items())
        now.discard()
        return f"Rows added: {added}." + (" The others were there." if added < len(rows) else "")

    undecided = any(map(is_of_a_header, (*new.problems, *new.doubts)))
    button("Add these rows", add, type="primary", disabled=undecided)


def _template(bench: Bench) -> bytes:
    """The engineer's mix as the first row, with blank results."""
    mix = mix_tables.typed(bench.mix_table)
    blank = dict.fromkeys(column.name for column in bench.form.results)
    return to_bytes({"Trials": mix.assign(**blank)}, ".xlsx")
