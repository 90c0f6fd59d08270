"""What to weigh out: for the design that was picked, the engineer's mix, or the mixes to cast."""

from typing import Any

import pandas as pd
import streamlit as st

from mixlens.app import mix_tables
from mixlens.app.bench import Bench
from mixlens.app.fields import Fields, download, fault
from mixlens.app.form import NAME
from mixlens.app.text import as_typed, bullets, literal
from mixlens.app.workspace import Row, as_table
from mixlens.design.batch import USUAL_LITRES, WEIGHING, batch_table, batch_workbook
from mixlens.design.wording import A_MIX_TO_TEST
from mixlens.errors import InputError

DESIGN, MY_MIX, TO_CAST = "The design", "My mix", "The mixes to cast"


def show(bench: Bench) -> None:
    fields = Fields(bench.workspace.choices("batch"))
    picked = bench.workspace.choices("picked").read()
    offers: dict[str, list[Row]] = {}
    if picked:
        offers[DESIGN] = [{NAME: picked["name"]} | picked["cells"]]
    offers[MY_MIX] = [{NAME: MY_MIX} | bench.form.cells(bench.mix_table.iloc[0].to_dict())]
    if waiting := bench.trial_sheet.waiting():
        offers[TO_CAST] = waiting
    which = fields.switch("which", "Batch", {name: name for name in offers})
    litres = fields.number(
        "litres", "Batch volume (litres)", default=as_typed(USUAL_LITRES), width=200
    )
    if litres is None:
        return
    if not litres > 0:
        fault("Give a volume above 0 litres.")
        return
    mixes = _predicted(bench, offers[which])
    if which == DESIGN:
        mixes = mixes.assign(**_promise(bench, picked))
    if doubts := [f"{mix}: {why}" for mix, why in mixes[[NAME, "why"]].to_numpy() if why]:
        st.warning(f"**Outside the data.**\n\n{bullets(doubts)}")

    left, right = st.columns(2, gap="medium")
    with left:
        _weights(batch_table(bench.lab, mixes, litres))
        download(
            "Batch sheet",
            f"{bench.study}_batch.xlsx",
            lambda: batch_workbook(bench.lab, mixes, litres),
            type="primary",
        )
    with right:
        mix_tables.show_side_by_side(mix_tables.predictions(bench, mixes), mix_tables.names(mixes))
        st.caption(f"{A_MIX_TO_TEST} {WEIGHING}")


def _promise(bench: Bench, picked: dict[str, Any]) -> dict[str, object]:
    """Say what the design was for, as the goal may have changed. Return what still holds."""
    goal = literal(picked["requirements"])
    if picked["lab_state"] != bench.lab_state:
        st.info(f"This was designed for {goal}, before your last changes. Find it again.")
        return {}
    if picked["qualifies"]:
        st.caption(f"This was designed for {goal}.")
    else:
        st.warning(f"**This mix falls short of the goal:** {goal}.")
    return {name: picked[name] for name in ("requirements", "chance")}


def _predicted(bench: Bench, rows: list[Row]) -> pd.DataFrame:
    columns = [NAME, *(column.name for column in bench.form.inputs)]
    table = as_table(rows, columns)
    new = bench.predictor.read(table.assign(**{NAME: mix_tables.names(table)}))
    if faults := bench.form.faults(new):
        raise InputError("batch", *faults)
    masses = bench.predictor.describe(new.imputed).masses
    if unknown := [
        bench.predictor.materials[name].label for name in masses if masses[name].hasnans
    ]:
        st.warning(literal(f"Left off the sheet, having no mass: {', '.join(unknown)}."))
    return bench.lab.predict(new).dropna(how="all", axis=1)


def _weights(table: pd.DataFrame) -> None:
    for name, weights in table.groupby("Mix", sort=False):
        st.markdown(f"**{literal(name)}**")
        cells = weights.drop(columns="Mix").map(as_typed, digits=4).map(literal)
        st.table(cells, border="horizontal", hide_index=True)
