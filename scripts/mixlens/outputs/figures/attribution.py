"""Figures of SHAP values, input by input."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from mixlens.core.schema import Schema, with_unit
from mixlens.outputs.catalogue import output
from mixlens.outputs.figures import style
from mixlens.outputs.figures.style import BLUE, GREY, LIGHT, MOST_FEATURES, RED, panels, short

SWARM_BINS = 70
WATERFALL_STEPS = 8


@output("Explanation")
def shap_importance(importance: pd.DataFrame, schema: Schema) -> Figure:
    """Each input's mean absolute SHAP value, with its share of the total. A large share is a
    strong association in the model, not a cause."""
    top = importance.head(MOST_FEATURES)
    figure, (axes,) = panels(
        height=0.6 + 0.2 * len(top), width=_width(top["feature"]), note=style.model_note(top)
    )
    bars = axes.barh(range(len(top)), top["mean_abs_shap"], color=BLUE)
    axes.bar_label(bars, top["share_pct"].map("{:.1f}%".format), padding=2)
    axes.set_yticks(range(len(top)), map(short, top["feature"]))
    axes.set(xlabel=with_unit("Mean |SHAP value|", schema.target.unit), ylim=(len(top) - 0.4, -0.6))
    axes.margins(x=0.18)
    return figure


@output("Explanation")
def shap_beeswarm(shap: pd.DataFrame, importance: pd.DataFrame, schema: Schema) -> Figure:
    """Each mix's SHAP value for each input, coloured by the rank of the input's value. Grey is a
    category or a missing value. The pattern shows association, not cause."""
    names = importance["feature"].head(MOST_FEATURES)
    figure, (axes,) = panels(
        height=0.8 + 0.26 * len(names), width=_width(names) + 1.2, note=style.model_note(shap)
    )
    bin_width = (np.ptp(shap["shap"]) or 1) / SWARM_BINS
    for y, name in enumerate(names):
        points = shap[shap["feature"] == name].sample(frac=1, random_state=0)
        layer = points.groupby(points["shap"] // bin_width).cumcount()
        offset = np.ceil(layer / 2) * (-1) ** layer
        swarm = y + offset * min(0.08, 0.4 / max(offset.max(), 1))
        dots = style.dots(
            axes, points["shap"], swarm, points["value"].rank(pct=True), vmin=0, vmax=1
        )
    axes.axvline(0, color=GREY, linewidth=0.6, zorder=0)
    axes.set_yticks(range(len(names)), map(short, names))
    axes.set(xlabel=with_unit("SHAP value", schema.target.unit), ylim=(len(names) - 0.4, -0.6))
    bar = figure.colorbar(dots, ax=axes, label="Value of the input", aspect=35)
    bar.set_ticks([0, 1], labels=["Low", "High"])
    return figure


@output("Explanation", "scm")
def shap_waterfalls(shap: pd.DataFrame, schema: Schema) -> Figure:
    """How the inputs move three held-out predictions away from the model's base value: the median,
    the highest and the lowest. The steps are associations, not causes."""
    ordered = shap.groupby("row")["prediction"].first().sort_values(kind="stable").index
    cases = {"Median": ordered[len(ordered) // 2], "Highest": ordered[-1], "Lowest": ordered[0]}
    figure, axes = panels(3, 1, 2.1, note=style.model_note(shap))
    for panel, (case, row) in zip(axes, cases.items(), strict=True):
        own = shap[shap["row"] == row].sort_values("shap", key=np.abs, ascending=False)
        top, rest = own[:WATERFALL_STEPS], own[WATERFALL_STEPS:]
        stated = top["value"].map(style.number).mask(top["value"].isna(), top["level"])
        names = list(top["feature"].map(short) + " = " + stated.replace("", "missing").map(short))
        steps = top["shap"].to_numpy()
        if len(rest):
            names, steps = [*names, f"{len(rest)} other inputs"], np.r_[steps, rest["shap"].sum()]
        base, prediction = own["base"].iloc[0], own["prediction"].iloc[0]
        starts = prediction - steps.cumsum()
        bars = panel.barh(
            range(len(steps)), steps, left=starts, color=np.where(steps > 0, RED, BLUE)
        )
        panel.bar_label(bars, [f"{step:+.3f}" for step in steps], padding=2, size="small")
        for x, dashes in ((base, "--"), (prediction, "-")):
            panel.axvline(x, color=LIGHT, linestyle=dashes, linewidth=0.8, zorder=0)
        panel.set_yticks(range(len(steps)), names)
        panel.set_title(f"{case}: row {row}, from a base of {base:.3f} to {prediction:.3f}")
        panel.use_sticky_edges = False
        panel.margins(x=0.15)
        panel.invert_yaxis()
    axes[-1].set_xlabel(style.title(schema.target, 60))
    return figure


def _width(names: pd.Series) -> float:
    return float(style.SINGLE_COLUMN + 0.055 * names.map(short).str.len().max())
