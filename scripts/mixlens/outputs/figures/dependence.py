"""Figures of how the prediction varies along one input."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize
from matplotlib.figure import Figure

from mixlens.core.schema import Feature, Schema, with_unit
from mixlens.outputs.catalogue import NothingToShowError, output
from mixlens.outputs.figures import style
from mixlens.outputs.figures.style import BLUE, GREEN, LIGHT, PINK, RED, panels
from mixlens.outputs.words import brief, level_label

DEPENDENCE_PLOTS = 8
INTERACTION_PLOTS = 6
THRESHOLD_LINES = {"breakpoint": ("Bend", PINK), "zero crossing": ("Change of sign", GREEN)}
JITTER = 0.2
ARROWS = {
    (False, False): "neither",
    (True, False): "min",
    (False, True): "max",
    (True, True): "both",
}
"""The ends of a colour bar that some values lie beyond."""


@output("Explanation")
def pdp_shap(
    curves: pd.DataFrame, shap: pd.DataFrame, thresholds: pd.DataFrame, schema: Schema
) -> Figure:
    """How the prediction moves with each of the top inputs: its partial dependence, over each
    mix's SHAP value. A threshold is drawn, with its 95% interval, only where the data locate it.
    These are associations in the model, not causes."""
    names = curves["feature"].unique()
    figure, axes = panels(len(names), 2, 2.3, note=style.model_note(shap))
    for panel, name in zip(axes, names, strict=True):
        feature = schema[name]
        points, curve = (table[table["feature"] == name] for table in (shap, curves))
        both = pd.concat([points, curve], ignore_index=True)
        x = style.positions(both, panel, feature, 50, mixes=len(points))
        panel.axhline(0, color=LIGHT, linewidth=0.6)
        spread = _jittered(x[: len(points)], feature)
        panel.scatter(spread, points["shap"], c=BLUE, label="SHAP value", **style.CLOUD)
        effect = curve["effect"].groupby(x[len(points) :].to_numpy()).mean()
        line = "D" if feature.categorical else "-"
        panel.plot(effect.index, effect, line, color=RED, label="Partial dependence")
        _mark(panel, thresholds[(thresholds["feature"] == name) & thresholds["located"]])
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
def shap_pairs(shap: pd.DataFrame, interaction_pairs: pd.DataFrame, schema: Schema) -> Figure:
    """For the pairs of inputs that interact most, the SHAP values of one, coloured by the other.
    Where the colours part, the effect of the first depends on the second in the model. That is no
    proof of a chemical interaction."""
    pairs = _strongest(interaction_pairs)
    note = style.model_note(shap) + _borrowed(shap, interaction_pairs)
    figure, axes = panels(len(pairs), 2, 2.05, note=note)
    for panel, pair in zip(axes, pairs, strict=True):
        name, partner = _category_first(pair, schema)
        _coloured(panel, shap, name, partner, _of(shap, name)["shap"], schema)
        panel.set_ylabel(with_unit("SHAP value", schema.target.unit))
    return figure


@output("Explanation", "scm")
def shap_interaction_pairs(
    shap: pd.DataFrame, interactions: pd.DataFrame, interaction_pairs: pd.DataFrame, schema: Schema
) -> Figure:
    """SHAP interaction values of the strongest pairs of inputs: the part of their effect that
    neither has alone. They show where the model is not additive, not chemical interactions."""
    pairs = _strongest(interaction_pairs)
    note = _borrowed(shap, interaction_pairs).strip() or style.model_note(interaction_pairs)
    figure, axes = panels(len(pairs), 2, 2.05, note=note)
    values = interactions.set_index(["feature", "partner", "row"])["interaction"].sort_index()
    for panel, pair in zip(axes, pairs, strict=True):
        _coloured(panel, shap, *_category_first(pair, schema), values[pair], schema)
        panel.set_ylabel(with_unit("Interaction value", schema.target.unit))
    return figure


def _strongest(interaction_pairs: pd.DataFrame) -> list[tuple[str, str]]:
    if interaction_pairs.empty:
        raise NothingToShowError("Interaction values need a tree model and two inputs.")
    top = interaction_pairs.head(INTERACTION_PLOTS)
    return list(zip(top["feature"], top["partner"], strict=True))


def _category_first(pair: tuple[str, str], schema: Schema) -> tuple[str, str]:
    return pair[::-1] if schema[pair[1]].categorical else pair


def _of(shap: pd.DataFrame, name: str) -> pd.DataFrame:
    return shap[shap["feature"] == name].set_index("row")


def _jittered(x: pd.Series, feature: Feature) -> pd.Series:
    """Spread the mixes of a level, so that they do not hide one another."""
    if not feature.categorical:
        return x
    return x + np.random.default_rng(0).uniform(-JITTER, JITTER, len(x))


def _mark(axes: Axes, thresholds: pd.DataFrame) -> None:
    found = []
    for mark in thresholds.itertuples():
        label, colour = THRESHOLD_LINES[mark.kind]
        axes.axvline(mark.value, color=colour, linestyle="--", linewidth=1, label=label)
        axes.axvspan(mark.value_low, mark.value_high, facecolor=(colour, 0.12), zorder=0)
        found.append(f"{label} at {brief(mark.value)}")
    axes.set_title("; ".join(found).capitalize())


def _coloured(
    axes: Axes, shap: pd.DataFrame, name: str, partner: str, y: pd.Series, schema: Schema
) -> None:
    x = _jittered(style.positions(_of(shap, name), axes, schema[name]), schema[name])
    y, other = y.reindex(x.index), _of(shap, partner)
    axes.axhline(0, color=LIGHT, linewidth=0.6, zorder=0)
    if schema[partner].categorical:
        levels = style.common_levels(other["level"], len(style.PALETTE) - 1)
        for count, (level, rows) in enumerate(levels.groupby(levels).groups.items()):
            label = style.short(level_label(schema[partner], str(level)), 16)
            axes.scatter(x[rows], y[rows], label=label, **style.CLOUD, **style.series(count))
        axes.legend(title=style.title(schema[partner], 30), fontsize="small")
        return
    colour = other["value"]
    if style.is_logarithmic(schema[partner], colour):
        norm: Normalize = LogNorm(colour.min(), colour.max())
    else:
        norm = Normalize(*style.bulk(colour))
    beyond = ARROWS[colour.min() < norm.vmin, colour.max() > norm.vmax]
    bar = axes.figure.colorbar(
        style.dots(axes, x, y, colour, norm=norm), format="%.3g", extend=beyond
    )
    bar.minorticks_off()
    bar.set_label(style.title(schema[partner], 30), size="small")


def _borrowed(shap: pd.DataFrame, interaction_pairs: pd.DataFrame) -> str:
    explained = shap["label"].iloc[0]
    return "".join(
        f" {explained} is no tree model, so interaction values come from the best one, {tree}."
        for tree in interaction_pairs["label"].head(1)
        if tree != explained
    )
