"""The one look of all figures, and the parts that they share."""

import math
import textwrap
from collections.abc import Iterable
from string import ascii_lowercase
from typing import Any

import pandas as pd
from matplotlib import colormaps, font_manager, ticker
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure

from mixlens.core.schema import Feature, Schema, with_unit
from mixlens.core.settings.style import Style
from mixlens.outputs.words import (
    SCORE_NAMES,
    brief,
    column_label,
    counted,
    feature_label,
    level_label,
    result_label,
)

# Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness.
BLUE, ORANGE, GREEN = "#0072B2", "#E69F00", "#009E73"
RED, SKY, PINK = "#D55E00", "#56B4E9", "#CC79A7"
GREY, LIGHT, PALE = "#555555", "#C8C8C8", "#EAEAEA"
PALETTE = (BLUE, ORANGE, GREEN, RED, SKY, PINK, "#000000", "#999999", "#B8A900")
MARKERS = "osD^vPX*h"
SEQUENTIAL = "viridis"
SINGLE_COLUMN, DOUBLE_COLUMN = 3.5, 7.5
"""The two widths of a figure, in inches. Rendering stretches each to the study's own."""
CLOUD: dict[str, Any] = {"s": 10, "alpha": 0.55, "linewidths": 0}
MOST_FEATURES, MOST_LEVELS = 25, 12
OTHERS = "all others"
FAR_OUT = 2
"""A value is far out if it lies this many spans of the middle 90% beyond that span."""
STRIP = 0.04
FALLBACK_FONT = "DejaVu Sans"
CJK_FONTS = ("Noto Sans CJK SC", "Noto Sans CJK JP", "Microsoft YaHei", "PingFang SC", "SimHei")
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def settings(style: Style) -> dict[Any, Any]:
    installed = font_manager.get_font_names()
    fonts = [name for name in (style.font, FALLBACK_FONT, *CJK_FONTS) if name in installed]
    return {
        "font.family": fonts,
        "font.size": style.font_size,
        "text.parse_math": False,  # A $ in a user's name is a $.
        "axes.titlesize": "medium",
        "axes.titlelocation": "left",
        "axes.titley": 1.0,  # Or else each draw measures the whole panel to place its title.
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.linewidth": 0.6,
        "axes.axisbelow": True,
        "legend.frameon": False,
        "lines.linewidth": 1.3,
        "lines.markersize": 4,
        "pdf.fonttype": 42,
        "svg.hashsalt": "mixlens",
        "figure.dpi": style.dpi,
    }


def panels(
    count: int = 1,
    columns: int = 1,
    height: float = 2.5,
    width: float = DOUBLE_COLUMN,
    note: str = "",
    **options: Any,
) -> tuple[Figure, list[Axes]]:
    """Return a figure of `count` lettered panels of this height. `note` goes in its caption."""
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    figure = Figure((width, rows * height + 0.3), layout="constrained")
    figure.set_label(note)
    axes = list(figure.subplots(rows, columns, squeeze=False, **options).flat)
    for spare in axes[count:]:
        spare.remove()
    if count > 1:
        for panel, letter in zip(axes[:count], ascii_lowercase, strict=False):
            panel.set_gid(letter)
    return figure, axes[:count]


def title(feature: Feature, width: int = 38) -> str:
    """Name a feature in words, with its unit."""
    return textwrap.fill(with_unit(feature_label(feature), feature.unit), width, max_lines=3)


def result_title(schema: Schema, width: int = 38) -> str:
    return textwrap.fill(with_unit(result_label(schema), schema.target.unit), width, max_lines=3)


def name_rows(axes: Axes, labels: Iterable[str]) -> None:
    """Label the rows 0, 1, 2 and so on, from the top down."""
    shown = [short(label) for label in labels]
    axes.set_yticks(range(len(shown)), shown)
    axes.set_ylim(len(shown) - 0.4, -0.6)


def feature_labels(names: Iterable[str], schema: Schema) -> list[str]:
    return [column_label(name, schema) for name in names]


def score_axis(axes: Axes, score: str, labels: list[str], schema: Schema) -> None:
    """Prepare a panel with a row for each model and one score along it."""
    axes.set_xlabel(with_unit(SCORE_NAMES[score], "" if score == "r2" else schema.target.unit))
    name_rows(axes, labels)
    axes.grid(axis="x", color=PALE, linewidth=0.5)


def series(number: int) -> dict[str, Any]:
    """Return a colour and a marker, so that a series can be told apart in grey too."""
    return {"color": PALETTE[number % len(PALETTE)], "marker": MARKERS[number % len(MARKERS)]}


def short(text: str, width: int = 42) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def is_logarithmic(feature: Feature, values: pd.Series) -> bool:
    return bool(feature.log_axis and values.min() > 0 and values.max() >= 10 * values.min())


def label_x(axes: Axes, feature: Feature, values: pd.Series, width: int = 38) -> None:
    axes.set_xlabel(title(feature, width))
    if is_logarithmic(feature, values):
        axes.set_xscale("log")
        axes.xaxis.set_minor_locator(ticker.NullLocator())
        if values.min() >= 0.01 and values.max() <= 1000:
            axes.xaxis.set_major_locator(ticker.LogLocator(subs=(1, 3)))
            axes.xaxis.set_major_formatter("{x:g}")
        else:
            axes.xaxis.set_major_formatter(
                lambda value, _: "10" + str(round(math.log10(value))).translate(_SUPERSCRIPTS)
            )


def bulk(values: pd.Series) -> tuple[float, float]:
    """Return the range of the values, less a few so far out that they would flatten the rest.

    >>> bulk(pd.Series([*range(40), 900]))
    (0.0, 39.0)
    """
    low, high = values.quantile([0.05, 0.95])
    reach = FAR_OUT * (high - low)
    near = values[values.between(low - reach, high + reach)] if reach else values
    return float(near.min()), float(near.max())


def positions(
    points: pd.DataFrame, axes: Axes, feature: Feature, width: int = 38, mixes: int | None = None
) -> pd.Series:
    """Label the x axis for a table of `value` or `level`, and return where each row belongs.

    The first `mixes` rows, or else all, are mixes. Those far out go to a shaded strip at the edge.
    """
    values = points["value"]
    label_x(axes, feature, values, width)
    if feature.categorical:
        return _level_positions(points["level"], axes, feature, width)
    if is_logarithmic(feature, values):
        return values
    low, high = bulk(values.iloc[:mixes])
    strip = STRIP * (high - low)
    for end, side, far in ((low, -1, values < low), (high, 1, values > high)):
        if len(far_mixes := values.iloc[:mixes][far.iloc[:mixes]]):
            axes.axvspan(end + side * strip, end + 3 * side * strip, color=PALE, zorder=0)
            ends = " to ".join(dict.fromkeys(map(brief, (far_mixes.min(), far_mixes.max()))))
            mark = f"Shaded: {counted(len(far_mixes), 'row')} at {ends}"
            axes.set_xlabel(f"{axes.get_xlabel()}\n{mark}")
    return values.mask(values < low, low - 2 * strip).mask(values > high, high + 2 * strip)


def common_levels(levels: pd.Series, most: int) -> pd.Series:
    """Keep the commonest levels of a category, and put the rest together."""
    return levels.where(levels.isin(levels.value_counts().index[:most]), OTHERS)


def _level_positions(stated: pd.Series, axes: Axes, feature: Feature, width: int) -> pd.Series:
    stated = common_levels(stated, MOST_LEVELS)
    levels = sorted(stated.unique(), key=lambda level: (level == OTHERS, level))
    labels = [short(level_label(feature, level), 16) for level in levels]
    is_upright = max(map(len, labels)) * len(labels) < 1.2 * width
    axes.set_xticks(range(len(levels)), labels, rotation=0 if is_upright else 90)
    axes.set_xlim(-0.5, len(levels) - 0.5)
    return stated.map(levels.index)


def shared_legend(figure: Figure, axes: list[Axes], columns: int = 4) -> None:
    entries = {
        label: handle
        for a in axes
        for handle, label in zip(*a.get_legend_handles_labels(), strict=True)
    }
    figure.legend(entries.values(), entries.keys(), loc="outside upper center", ncols=columns)


def dots(axes: Axes, x: Any, y: Any, colour: pd.Series, **options: Any) -> PathCollection:
    """Scatter points coloured by a value, or grey where it is missing."""
    scale = colormaps[SEQUENTIAL].with_extremes(bad=LIGHT)
    return axes.scatter(
        x, y, 7, colour, cmap=scale, linewidths=0, rasterized=True, plotnonfinite=True, **options
    )


def model_note(table: pd.DataFrame) -> str:
    return f"Model: {table['label'].iloc[0]}."
