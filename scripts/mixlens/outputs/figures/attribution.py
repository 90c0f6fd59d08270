"""Figures of SHAP values, input by input."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from mixlens.core.schema import Feature, Schema, with_unit
from mixlens.outputs.catalogue import output
from mixlens.outputs.figures import style
from mixlens.outputs.figures.style import BLUE, GREY, LIGHT, MOST_FEATURES, RED, panels, short
from mixlens.outputs.words import brief, counted, feature_label, level_label

SWARM_BINS = 70
SWARM_LEVELS = 6
WATERFALL_STEPS = 8
LONGEST_NAME_IN_A_COLUMN = 34


@output("Explanation")
def shap_importance(importance: pd.DataFrame, schema: Schema) -> Figure:
    """How much the model leans on each input: the mean size of its SHAP value, with its share of
    the total. A large share is a strong association in the model, not a cause."""
    top = importance.head(MOST_FEATURES)
    labels = style.feature_labels(top["feature"], schema)
    fits_a_column = max(map(len, labels)) <= LONGEST_NAME_IN_A_COLUMN
    figure, (axes,) = panels(
        height=0.6 + 0.2 * len(top),
        width=style.SINGLE_COLUMN if fits_a_column else style.DOUBLE_COLUMN,
        note=style.model_note(top),
    )
    bars = axes.barh(range(len(top)), top["mean_abs_shap"], color=BLUE)
    axes.bar_label(bars, top["share_pct"].map("{:.1f}%".format), padding=2)
    style.name_rows(axes, labels)
    axes.set_xlabel(with_unit("Mean |SHAP|", schema.target.unit))
    axes.margins(x=0.35 if fits_a_column else 0.1)
    return figure


@output("Explanation")
def shap_beeswarm(shap: pd.DataFrame, importance: pd.DataFrame, schema: Schema) -> Figure:
    """How far each input moved each mix's prediction: a dot is a mix, coloured by the rank of its
    value, or grey if that is missing. A category has a line for each of its kinds, with a stroke
    at their mean. The pattern shows association, not cause."""
    shuffled = shap.sample(frac=1, random_state=0)
    lines = [
        line
        for name in importance["feature"].head(MOST_FEATURES)
        for line in _swarm_lines(shuffled[shuffled["feature"] == name], schema[name])
    ]
    figure, (axes,) = panels(height=0.8 + 0.24 * len(lines), note=style.model_note(shap))
    bin_width = (np.ptp(shap["shap"]) or 1) / SWARM_BINS
    swarms = pd.concat(
        points.assign(y=y + _swarm(points["shap"], bin_width), rank=points["value"].rank(pct=True))
        for y, (_, points) in enumerate(lines)
    )
    numbers, kinds = swarms[swarms["level"] == ""], swarms[swarms["level"] != ""]
    if len(numbers):
        dots = style.dots(axes, numbers["shap"], numbers["y"], numbers["rank"], vmin=0, vmax=1)
        bar = figure.colorbar(dots, ax=axes, label="Value of the input", aspect=35)
        bar.set_ticks([0, 1], labels=["Low", "High"])
    axes.scatter(kinds["shap"], kinds["y"], 7, style.ORANGE, linewidths=0, rasterized=True)
    means = kinds.groupby(kinds["y"].round())["shap"].mean()
    axes.plot(means, means.index, "|", color="black", markersize=9)
    axes.axvline(0, color=GREY, linewidth=0.6, zorder=0)
    style.name_rows(axes, (label for label, _ in lines))
    axes.set_xlabel(with_unit("SHAP value", schema.target.unit))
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
        names = [_stated(schema[step.feature], step.value, step.level) for step in top.itertuples()]
        steps = top["shap"].to_numpy()
        if len(rest):
            names, steps = (
                [*names, counted(len(rest), "other input")],
                np.r_[steps, rest["shap"].sum()],
            )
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
    axes[-1].set_xlabel(style.result_title(schema, 60))
    return figure


def _swarm_lines(points: pd.DataFrame, feature: Feature) -> Iterator[tuple[str, pd.DataFrame]]:
    """Yield a number's points, or those of each common level of a category, the best first."""
    if not feature.categorical:
        yield feature_label(feature), points
        return
    levels = points.groupby(style.common_levels(points["level"], SWARM_LEVELS))
    for level, own in sorted(levels, key=lambda pair: -pair[1]["shap"].mean()):
        yield f"{short(feature.about or feature.name, 22)}: {level_label(feature, str(level))}", own


def _swarm(values: pd.Series, bin_width: float) -> pd.Series:
    """Stack the points of a bin to either side of their line."""
    layer = values.groupby(values // bin_width).cumcount()
    offset = np.ceil(layer / 2) * (-1) ** layer
    return offset * min(0.08, 0.4 / max(offset.max(), 1))


def _stated(feature: Feature, value: float, level: str) -> str:
    text = level_label(feature, level) if np.isnan(value) else f"{brief(value)} {feature.unit}"
    return f"{short(feature_label(feature))} = {short(text.strip()) or 'missing'}"
