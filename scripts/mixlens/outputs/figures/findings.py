"""Figures of what the labs' own comparisons say."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from mixlens.analysis.verdicts import FIRM, Verdict
from mixlens.core.schema import Schema, with_unit
from mixlens.outputs.catalogue import NothingToShowError, output
from mixlens.outputs.figures import style
from mixlens.outputs.figures.style import BLUE, GREY, LIGHT, ORANGE, SKY, panels
from mixlens.outputs.words import brief, counted, feature_label, level_label

MOST_ROWS = 15
MOST_CURVES = 4
CURVE_POINTS = 8
LEVEL_VIEWS = {
    "mean_shap": "In the model",
    "between_labs": "Difference between labs",
    "effect": "Measured effect",
}
POOLED = (*FIRM, Verdict.UNSETTLED, Verdict.DISAGREE)


@output("Explanation")
def driver_evidence(drivers: pd.DataFrame, lab_effects: pd.DataFrame, schema: Schema) -> Figure:
    """What each input does within labs, as it goes from a low to a high value, allowing for the
    other inputs. Each dot is a lab that varied it, and an arrowhead is one beyond the axis. The
    diamond is the pooled effect, with its 95% interval."""
    top = drivers.head(MOST_ROWS)
    figure, (axes,) = panels(height=0.8 + 0.34 * len(top))
    labels = [
        f"{style.short(feature_label(schema[row.feature]))}\n{_change(row, schema)}"
        for _, row in top.iterrows()
    ]
    _forest(axes, top, lab_effects)
    _write_evidence(axes, top)
    axes.set_xlabel(with_unit("Measured effect", schema.target.unit))
    axes.set_yticks(range(len(top)), labels)
    style.shared_legend(figure, [axes])
    return figure


@output("Explanation")
def category_levels(
    category_effects: pd.DataFrame, lab_effects: pd.DataFrame, schema: Schema
) -> Figure:
    """The effect of each level of each category: as the model has learned it (mean SHAP value),
    between the labs that used it and the rest, and where it was compared with another level in one
    lab. Lines are 95% intervals."""
    commonest = category_effects["mixes"].astype(int).nlargest(style.MOST_FEATURES).index
    levels = category_effects.loc[sorted(commonest)].reset_index(drop=True)
    views = [column for column in LEVEL_VIEWS if levels[column].notna().any()]
    if not views:
        raise NothingToShowError("The study has no category whose levels can be compared.")
    figure, axes = panels(len(views), 3, 1.1 + 0.34 * len(levels), sharey=True)
    for panel, column in zip(axes, views, strict=True):
        if column == "effect":
            _forest(panel, levels, lab_effects)
        else:
            panel.axvline(0, color=LIGHT, linewidth=0.8)
            panel.hlines(
                levels.index, levels[f"{column}_low"], levels[f"{column}_high"], color=GREY
            )
            panel.plot(levels[column], levels.index, "s", color=GREY)
        panel.set_xlabel(with_unit(LEVEL_VIEWS[column], schema.target.unit))
    _write_evidence(axes[-1], levels)
    labels = [
        f"{style.short(feature_label(schema[name]), 30)}\n{_level(name, level, schema)}"
        for name, level in zip(levels["feature"], levels["level"], strict=True)
    ]
    axes[0].set_yticks(range(len(levels)), labels)
    style.shared_legend(figure, axes)
    return figure


@output("Explanation")
def within_labs(drivers: pd.DataFrame, adjusted: pd.DataFrame, schema: Schema) -> Figure:
    """Measured results against the leading inputs, once each lab's own level and the effects of
    its other changes are taken out. A line joins one lab's mixes. An input that no lab varied has
    no panel."""
    shown = drivers[drivers["verdict"].isin(POOLED) & (drivers["level"] == "")].head(MOST_CURVES)
    if shown.empty:
        raise NothingToShowError("Too few labs varied any input.")
    figure, axes = panels(len(shown), 2, 2.4)
    for panel, (_, driver) in zip(axes, shown.iterrows(), strict=True):
        mixes = adjusted[adjusted["feature"] == driver["feature"]]
        reach = driver["high"] - driver["low"]
        mixes = mixes[mixes["value"].between(driver["low"] - reach, driver["high"] + reach)]
        lines = _courses(mixes)
        panel.scatter(mixes["value"], mixes["adjusted"], 5, LIGHT, linewidths=0, rasterized=True)
        colour = BLUE if driver["verdict"] in FIRM else GREY
        width = 0.6 if len(lines) > MOST_CURVES else 1.3
        panel.add_collection(LineCollection(lines, colors=colour, linewidths=width, alpha=0.7))
        style.label_x(panel, schema[driver["feature"]], mixes["value"], 50)
        panel.set_title(_evidence(driver, ": ").capitalize())
        panel.set_ylabel(f"{style.result_title(schema, 30)},\nadjusted")
    return figure


def _courses(mixes: pd.DataFrame) -> list[np.ndarray]:
    """Average each lab's mixes in a few groups along the input, or its line would be a scribble."""
    ranks = mixes.groupby("lab")["value"].rank(method="dense", pct=True)
    points = mixes.groupby(["lab", np.ceil(ranks * CURVE_POINTS)])[["value", "adjusted"]].mean()
    return [line.to_numpy() for _, line in points.groupby("lab") if len(line) > 1]


def _forest(axes: Axes, effects: pd.DataFrame, lab_effects: pd.DataFrame) -> None:
    rows = effects.assign(y=np.arange(len(effects)))
    pooled = rows[rows["verdict"].isin(POOLED)]
    compared = rows.dropna(subset="labs_agree")[["feature", "level", "y"]]
    labs = lab_effects.merge(compared).astype({"effect": float})
    sizes = [*pooled[["effect_low", "effect_high"]].abs().max(), labs["effect"].abs().quantile(0.8)]
    edge = 1.15 * (pd.Series(sizes, dtype=float).fillna(0).max() or 1)

    axes.axvline(0, color=LIGHT, linewidth=0.8)
    y = labs["y"] + np.random.default_rng(0).uniform(-0.25, 0.25, len(labs))
    x = labs["effect"].clip(-edge, edge)
    for marker, at in (("o", x.abs() < edge), ("<", x == -edge), (">", x == edge)):
        if at.any():
            label = "One lab" if marker == "o" else None
            axes.plot(x[at], y[at], marker, color=SKY, markersize=3, markeredgewidth=0, label=label)
    firm = pooled["verdict"].isin(FIRM)
    for own, colour, label in ((pooled[firm], BLUE, "Firm"), (pooled[~firm], ORANGE, "Not firm")):
        if len(own):
            axes.hlines(own["y"], own["effect_low"], own["effect_high"], color=colour)
            face = colour if colour == BLUE else "white"
            axes.plot(own["effect"], own["y"], "D", color=colour, mfc=face, ms=5, label=label)
    axes.set_xlim(-1.04 * edge, 1.04 * edge)


def _write_evidence(axes: Axes, effects: pd.DataFrame) -> None:
    for y, (_, row) in enumerate(effects.iterrows()):
        axes.text(1.02, y, _evidence(row, "\n"), transform=axes.get_yaxis_transform(), va="center")
    axes.set_ylim(len(effects) - 0.4, -0.6)


def _evidence(row: pd.Series, separator: str) -> str:
    if pd.isna(row["labs_agree"]) or row["verdict"] == Verdict.BETWEEN:
        return str(row["verdict"])
    if row["verdict"] == Verdict.TOO_FEW:
        return f"{row['verdict']}{separator}{counted(row['labs_varied'], 'lab')} varied it"
    agree, unadjusted, varied = row[["labs_agree", "labs_agree_unadjusted", "labs_varied"]]
    count = f"{agree:.0f} of {varied:.0f} agree"
    if row["verdict"] == Verdict.DISAGREE and unadjusted <= varied / 2 < agree:
        count = f"{unadjusted:.0f} of {varied:.0f} agree ({agree:.0f} if adjusted)"
    return f"{row['verdict']}{separator}{count}"


def _change(driver: pd.Series, schema: Schema) -> str:
    if driver["level"]:
        return f"{_level(driver['feature'], driver['level'], schema)}, against the others"
    if pd.isna(driver["low"]):
        return ""
    return f"{brief(driver['low'])} to {brief(driver['high'])} {driver['unit']}".strip()


def _level(name: str, level: str, schema: Schema) -> str:
    return style.short(level_label(schema[name], level), 24)
