"""The figure about choosing mixes in a new lab."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mixlens.core.replays import Method
from mixlens.core.schema import Schema, with_unit
from mixlens.outputs.catalogue import NothingToShowError, output
from mixlens.outputs.figures.style import BLUE, GREY, LIGHT, name_rows, panels

OURS = (Method.CHOSEN, Method.SUGGESTED, Method.CHANCE_80, Method.CHANCE_90)


@output("Replays")
def replay(
    replay_trials: pd.DataFrame,
    replay_search: pd.DataFrame,
    replay_design: pd.DataFrame,
    schema: Schema,
) -> Figure:
    """Choosing mixes in labs that the model had not seen. Blue bars are what `mixlens suggest` and
    `mixlens design` do. Lines are 95% intervals from resampling labs. A replay in too few labs for
    an interval has no panel."""
    error = with_unit("RMSE after three trial mixes", schema.target.unit)
    parts = [
        (replay_trials, "rmse", 1, error),
        (replay_search, "casts", 1, "Casts to find one of the top 5%"),
        (replay_design, "met", 100, "Picks that reached the median (%)"),
        (replay_design, "saving", 100, "CO₂ saved by the picks (%)"),
    ]
    shown = [
        (table, column, factor, label)
        for table, column, factor, label in parts
        if table[f"{column}_low"].notna().any()
    ]
    if not shown:
        raise NothingToShowError("Too few labs have enough mixes to replay.")
    figure, axes = panels(len(shown), 2, 1.6)
    for panel, (table, column, factor, label) in zip(axes, shown, strict=True):
        _bars(panel, table, factor * table[[column, f"{column}_low", f"{column}_high"]])
        panel.set_xlabel(f"{label}\nLabs: {table['sources'].max()}")
    return figure


def _bars(axes: Axes, table: pd.DataFrame, figures: pd.DataFrame) -> None:
    centre, low, high = figures.to_numpy(float).T
    rows = range(len(table))
    axes.barh(rows, centre, 0.65, color=[BLUE if m in OURS else LIGHT for m in table["method"]])
    axes.hlines(rows, low, high, color=GREY, linewidth=1)
    name_rows(axes, table["label"])
