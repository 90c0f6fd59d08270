"""What to weigh out: for the design that was picked, the engineer's mix, or the mixes to cast."""

import pandas as pd
import streamlit as st

from mixlens.app import mix_tables
from mixlens.app.bench import Bench
from mixlens.app.fields import Fields, download
from mixlens.app.form import NAME
from mixlens.app.text import as_typed, bullets, complaint, literal
from mixlens.app.workspace import Row, as_table
from mixlens.design.batch import USUAL_LITRES, WEIGHING, batch_table, batch_workbook
from mixlens.design.wording import A_MIX_TO_TEST
from mixlens.errors import InputError

MY_MIX = "My mix"


def show(bench: Bench) -> None:
    fields, picked = (
        Fields(bench.workspace.choices("batch")),
        bench.workspace.choices("picked").read(),
    )
    offers: dict[str, list[Row]] = {}
    if picked:
        offers["The design"] = [{NAME: picked["name"]} | picked["cells"]]
    offers[MY_MIX] = [{NAME: MY_MIX} | bench.form.cells(bench.mix_table.iloc[0].to_dict())]
    if waiting := [row for row in bench.trial_rows if not any(map(bench.form.is_result, row))]:
        offers["The mixes to cast"] = waiting
    which = fields.switch("which", "Batch", {name: name for name in offers})
    litres = fields.number(
        "litres", "Batch volume (litres)", default=as_typed(USUAL_LITRES), width=200
    )
    if litres is None:
        return
    mixes = _predicted(bench, offers[which])
    if which == "The design" and picked["lab_state"] == bench.lab_state:
        mixes = mixes.assign(requirements=picked["requirements"], chance=picked["chance"])
    elif which == "The design":
        st.info("Your results or materials have changed since this design. Find it again.")
    if doubts := [why for why in mixes["why"] if why]:
        st.warning(f"**Outside the data.** {bullets(doubts)}")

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


def _predicted(bench: Bench, rows: list[Row]) -> pd.DataFrame:
    columns = [NAME, *(column.name for column in bench.form.inputs)]
    new = bench.predictor.read(as_table(rows, columns))
    if problems := [*map(complaint, new.problems), *new.out_of_scope.values()]:
        raise InputError("batch", *problems)
    masses = bench.predictor.describe(new.imputed).masses
    if unknown := [
        bench.predictor.materials[name].label for name in masses if masses[name].hasnans
    ]:
        st.warning(literal(f"Left off the sheet, having no mass: {', '.join(unknown)}."))
    return bench.lab.predict(new).dropna(how="all", axis=1)


def _weights(table: pd.DataFrame) -> None:
    for name, weights in table.groupby("Mix", sort=False):
        st.markdown(f"**{literal(name)}**")
        cells = weights.drop(columns="Mix").map(as_typed).map(literal)
        st.table(cells, border="horizontal", hide_index=True)
