"""Predictions for a whole sheet of mixes."""

from pathlib import Path

import streamlit as st

from mixlens.app import mix_tables
from mixlens.app.bench import Bench, remembered
from mixlens.app.fields import download
from mixlens.app.form import NAME
from mixlens.app.mending import uploaded_sheet
from mixlens.app.text import show_notes
from mixlens.app.upload import Upload
from mixlens.core.settings.reading import Reading
from mixlens.sheet.export import to_bytes
from mixlens.sheet.loaded import Sheet
from mixlens.sheet.problems import Problem
from mixlens.trained.new_mixes import NewMixes

MOST_ROWS_SHOWN = 1000


def show(bench: Bench) -> None:
    def read(sheet: Sheet, reading: Reading) -> tuple[NewMixes, list[Problem]]:
        new = bench.predictor.read(sheet, reading)
        return new, [*new.problems, *new.doubts]

    def template() -> bytes:
        return to_bytes({"Mixes": mix_tables.typed(bench.mix_table)}, ".xlsx")

    upload = Upload(bench.workspace, "mixes")
    download("Template", f"{bench.study}_mixes.xlsx", template, type="tertiary")
    new = uploaded_sheet(bench, upload, "Upload a sheet of mixes", read)
    if new is None or new.imputed.empty:
        return
    with st.spinner("Predicting"):
        worksheets = remembered(lambda: bench.lab.tables(new), bench.lab_state, upload.values)
    predicted = next(iter(worksheets.values()))
    counts = f"**{len(new.imputed)} of {len(predicted)} mixes are predicted.**"
    st.markdown(f"{counts} Inside the data: {predicted['in_domain'].sum()}.")
    name, units = f"{Path(upload.name).stem}_predictions", bench.predictor.units
    with st.container(horizontal=True):
        download(
            "Excel workbook",
            f"{name}.xlsx",
            lambda: to_bytes(worksheets, ".xlsx", units=units),
            type="primary",
        )
        download("CSV", f"{name}.csv", lambda: to_bytes(predicted, ".csv", new.sheet.dialect))
    shown = predicted.head(MOST_ROWS_SHOWN)
    table = mix_tables.predictions(bench, shown).assign(Remark=shown["why"])
    table.insert(0, "The data", shown["in_domain"].map({True: "inside", False: "outside"}))
    if NAME in new.table.values:
        table.insert(0, "Mix", new.table.values[NAME])
    st.dataframe(table.rename_axis("Row"), placeholder="")
    show_notes(new.notes)
