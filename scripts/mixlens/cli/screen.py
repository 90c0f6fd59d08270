"""A few mixes as a person reads them: side by side, rounded, and without what is blank."""

import pandas as pd
from rich.console import Console
from rich.table import Column, Table

from mixlens.core.schema import with_unit
from mixlens.outputs.words import brief, span
from mixlens.predict import Predictor


def show(mixes: pd.DataFrame, predictor: Predictor) -> None:
    table = Table(
        Column(no_wrap=True),
        *(Column(overflow="fold") for _ in mixes.index),
        box=None,
        show_header=False,
    )
    for name, cells in _worded(mixes, predictor).items():
        if cells.ne("").any():
            table.add_row(str(name), *cells)
    console = Console(markup=False, emoji=False, highlight=False)
    console.print(table)
    console.print(
        f"Brackets hold {predictor.level:.0%} intervals. " if "in_domain" in mixes else "",
        "For every column, add -o FILE.xlsx or -o FILE.csv.",
        sep="",
    )


def _worded(mixes: pd.DataFrame, predictor: Predictor) -> pd.DataFrame:
    texts = mixes.map(_text)
    for name in predictor.properties if "in_domain" in mixes else ():
        centre, *bounds = predictor.estimate_columns(name)
        known = mixes[centre].notna()
        ends = mixes.loc[known, bounds].to_numpy()
        texts.loc[known, centre] += [f" ({span(low, high)})" for low, high in ends]
        label = with_unit(centre, predictor.units.get(centre, ""))
        texts = texts.drop(columns=bounds).rename(columns={centre: label})
    return texts


def _text(value: object) -> str:
    if pd.isna(value):
        return ""
    return brief(value) if isinstance(value, float) else str(value)
