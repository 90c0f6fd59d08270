"""Figures of how the prediction varies along one input."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from mixlens.core.schema import Schema, with_unit
from mixlens.outputs.catalogue import NothingToShowError, output
from mixlens.outputs.figures import style
from mixlens.outputs.figures.style import BLUE, GREEN, GREY, LIGHT, RED, panels

DEPENDENCE_PLOTS = 8
INTERACTION_PLOTS = 6
THRESHOLD_LINES = {"breakpoint": (GREY, "--"), "zero crossing": (GREEN, ":")}


@output("Explanation")
def pdp_shap(
    curves: pd.DataFrame, shap: pd.DataFrame, thresholds: pd.DataFrame, schema: Schema
) -> Figure:
    """The centred partial dependence of the top inputs, over each mix's SHAP value, with the
    thresholds found. They are associations in the model, not causes."""
    names = curves["feature"].unique()
    figure, axes = panels(len(names), 2, note=style.model_note(shap))
    for panel, name in zip(axes, names, strict=True):
        points, curve = (table[table["feature"] == name] for table in (shap, curves))
        x = style.positions(pd.concat([points, curve]), panel, schema[name], 50).to_numpy()
        panel.axhline(0, color=LIGHT, linewidth=0.6)
        panel.scatter(x[: len(points)], points["shap"], c=BLUE, label="SHAP value", **style.CLOUD)
        line = "D" if schema[name].categorical else "-"
        panel.plot(x[len(points) :], curve["effect"], line, color=RED, label="Partial dependence")
        found = []
        for kind, marks in thresholds[thresholds["feature"] == name].groupby("kind"):
            colour, dashes = THRESHOLD_LINES[str(kind)]
            for value in marks["value"]:
                panel.axvline(
                    value, color=colour, linestyle=dashes, label=str(kind).capitalize(), linewidth=1
                )
            found.append(f"{kind} {' and '.join(map(style.number, marks['value']))}")
        panel.set_title("; ".join(found).capitalize(), size="small")
        panel.set_ylabel(with_unit("Effect on the prediction", schema.target.unit))
    style.shared_legend(figure, axes)
    return figure


@output("Explanation", "scm")
def shap_dependence(
    shap: pd.DataFrame, importance: pd.DataFrame, interaction_pairs: pd.DataFrame, schema: Schema
) -> Figure:
    """SHAP values of the top inputs, each coloured by the numeric input that it interacts with
    most. Grey is a missing value. The trends are associations, not causes."""
    names = importance["feature"].head(DEPENDENCE_PLOTS)
    note = style.model_note(shap) + _borrowed(shap, interaction_pairs)
    figure, axes = panels(len(names), 2, 2.05, note=note)
    for panel, name in zip(axes, names, strict=True):
        pairs = interaction_pairs[["feature", "partner"]]
        others = pairs[(pairs == name).any(axis=1)].to_numpy().ravel()
        partner = next((o for o in others if o != name and not schema[o].categorical), name)
        _coloured(panel, shap, name, partner, _of(shap, name)["shap"], schema)
        panel.set_ylabel(with_unit("SHAP value", schema.target.unit))
    return figure


@output("Explanation", "scm")
def shap_interaction_pairs(
    shap: pd.DataFrame, interactions: pd.DataFrame, interaction_pairs: pd.DataFrame, schema: Schema
) -> Figure:
    """SHAP interaction values of the strongest pairs of inputs. They show where the model is not
    additive, not chemical interactions."""
    if interaction_pairs.empty:
        raise NothingToShowError("Interaction values need a tree model and two inputs.")
    top = interaction_pairs.head(INTERACTION_PLOTS)
    note = _borrowed(shap, top).strip() or style.model_note(top)
    figure, axes = panels(len(top), 2, 2.05, note=note)
    values = interactions.set_index(["feature", "partner", "row"])["interaction"].sort_index()
    for panel, pair in zip(axes, zip(top["feature"], top["partner"], strict=True), strict=True):
        name, partner = sorted(pair, key=lambda label: not schema[label].categorical)
        _coloured(panel, shap, name, partner, values[pair], schema)
        panel.set_ylabel(with_unit("Interaction value", schema.target.unit))
    return figure


def _of(shap: pd.DataFrame, name: str) -> pd.DataFrame:
    return shap[shap["feature"] == name].set_index("row")


def _coloured(
    axes: Axes, shap: pd.DataFrame, name: str, partner: str, y: pd.Series, schema: Schema
) -> None:
    x = style.positions(_of(shap, name), axes, schema[name])
    colour = _of(shap, partner)["value"]
    logarithmic = style.is_logarithmic(schema[partner], colour)
    axes.axhline(0, color=LIGHT, linewidth=0.6, zorder=0)
    dots = style.dots(axes, x, y.reindex(x.index), colour, norm=LogNorm() if logarithmic else None)
    bar = axes.figure.colorbar(dots, ax=axes, format="%.3g")
    bar.minorticks_off()
    bar.set_label(style.title(schema[partner], 30), size="small")


def _borrowed(shap: pd.DataFrame, interaction_pairs: pd.DataFrame) -> str:
    explained = shap["label"].iloc[0]
    return "".join(
        f" {explained} is no tree model, so interaction values come from the best one, {tree}."
        for tree in interaction_pairs["label"].head(1)
        if tree != explained
    )
