"""Where a search looks: around the engineer's mix, or among the mixes of an uploaded sheet."""

from dataclasses import dataclass

import pandas as pd
import streamlit as st

from mixlens.app.bench import Bench, fingerprint, remembered
from mixlens.app.fields import Fields
from mixlens.app.form import NAME
from mixlens.app.mix_editor import recall_mix
from mixlens.app.text import bullets
from mixlens.app.upload import Upload, usual_rows
from mixlens.app.workspace import as_table
from mixlens.sheet.locate import load_sheet


@dataclass(frozen=True)
class Candidates:
    """`state` changes with the mixes, and with anything else that their predictions depend on."""

    mixes: pd.DataFrame
    state: str


def choose_candidates(bench: Bench) -> Candidates | None:
    """Return None, having said why, if there is nothing to search."""
    upload, fields = Upload(bench.workspace, "mixes"), Fields(bench.workspace.choices("goal"))
    places = {"mix": "Around my mix", "sheet": f"Among the mixes of {upload.name}"}
    if not upload.name or fields.switch("among", "Search", places) == "mix":
        return _my_mix(bench)
    mixes, count = remembered(
        lambda: _sound_rows(bench, upload), bench.predictor_state, upload.values
    )
    if len(mixes) < count:
        st.warning(f"Rows left out: {count - len(mixes)} of {count}. A whole sheet says why.")
    return Candidates(mixes, fingerprint(bench.lab_state, upload.values)) if len(mixes) else None


def _my_mix(bench: Bench) -> Candidates | None:
    if faults := bench.form.faults(bench.mix):
        st.error(f"**Correct My mix first.**\n\n{bullets(faults)}")
        return None
    recall_mix(bench)
    return Candidates(bench.mix_table, bench.mix_state)


def _sound_rows(bench: Bench, upload: Upload) -> tuple[pd.DataFrame, int]:
    """Return the rows that can be predicted without doubt, and how many rows there are.

    What follows from other cells, such as a control's strength, is written out, so that any one
    row can become the engineer's mix.
    """
    form, predictor = bench.form, bench.predictor
    sheet = load_sheet(upload.path, upload.locating(), predictor.layout.columns)
    new = predictor.read(upload.mended(sheet), upload.reading())
    sound = new.imputed.drop([doubt.row for doubt in new.doubts], errors="ignore")
    implied = sound.filter(c.name for c in form.inputs if c.kind != "mass" and not form.is_text(c))
    given = usual_rows(new)
    rows = [
        {NAME: f"Row {row}"} | form.cells(cells) | given[row]
        for row, cells in implied.to_dict("index").items()
    ]
    table = as_table(rows, [NAME])
    return table.drop(columns=list(filter(form.is_result, table))), len(new.mixes)
