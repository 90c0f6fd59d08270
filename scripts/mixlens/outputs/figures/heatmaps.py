"""Figures of a value for each pair of features."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from mixlens.core.schema import Schema, with_unit
from mixlens.core.settings.preparation import Auditing
from mixlens.outputs.catalogue import NothingToShowError, output
from mixlens.outputs.figures.style import (
    MOST_FEATURES,
    SEQUENTIAL,
    feature_labels,
    name_rows,
    panels,
    short,
)

MOST_INTERACTING = 12
LUMINANCE = (0.21, 0.72, 0.07, 0)
"""Of red, green, blue and opacity."""


@output("Data", "uhpc", "custom", "concrete")
def pearson_heatmap(correlations: pd.DataFrame, schema: Schema, audit: Auditing) -> Figure:
    """Pearson correlations of the numeric inputs and the result: near 1, two rise together, and
    near -1, one falls as the other rises."""
    return _correlations(correlations, "pearson", audit.correlation, schema)


@output("Data", "scm")
def spearman_heatmap(correlations: pd.DataFrame, schema: Schema, audit: Auditing) -> Figure:
    """Spearman correlations of the numeric inputs and the result. Correlated inputs share their
    SHAP values, so they should not be read as separate effects."""
    return _correlations(correlations, "spearman", audit.correlation, schema)


@output("Explanation", "scm")
def shap_interactions(interaction_pairs: pd.DataFrame, schema: Schema) -> Figure:
    """Mean absolute SHAP interaction values, for the inputs that interact most. They describe the
    model's associations, not causes."""
    if interaction_pairs.empty:
        raise NothingToShowError("Interaction values need a tree model and two inputs.")
    matrix = _matrix(interaction_pairs, "mean_abs_interaction")
    top = matrix.sum().nlargest(MOST_INTERACTING).index
    figure, _ = _triangle(
        matrix.loc[top, top],
        schema,
        with_unit("Mean |interaction value|", schema.target.unit),
        f"Interaction values come from {interaction_pairs['label'].iloc[0]}, a tree model.",
        ".3f",
        cmap=SEQUENTIAL,
    )
    return figure


def _correlations(correlations: pd.DataFrame, method: str, strong: float, schema: Schema) -> Figure:
    if correlations.empty:
        raise NothingToShowError("The study has no numeric inputs to correlate.")
    matrix = _matrix(correlations, method)
    closest = matrix.iloc[-1].abs().fillna(2).nlargest(MOST_FEATURES).index  # The target is last.
    kept = matrix.index[matrix.index.isin(closest)]
    matrix = matrix.loc[kept, kept]
    figure, axes = _triangle(
        matrix,
        schema,
        f"{method.title()} r",
        f"A frame marks |r| > {strong:g}.",
        "z.2f" if len(matrix) < 14 else "z.1f",
        cmap="RdBu_r",
        vmin=-1,
        vmax=1,
    )
    for row, column in np.argwhere(np.tril(matrix.abs() > strong, -1)):
        axes.add_patch(
            Rectangle((column - 0.5, row - 1.5), 1, 1, fill=False, linewidth=1.5, clip_on=False)
        )
    return figure


def _matrix(pairs: pd.DataFrame, value: str) -> pd.DataFrame:
    names = pd.unique(pd.concat([pairs["feature"], pairs["partner"]]))
    half = pairs.pivot(index="feature", columns="partner", values=value)
    half = half.reindex(index=names, columns=names)
    return half.fillna(half.T)


def _triangle(
    matrix: pd.DataFrame, schema: Schema, legend: str, note: str, rounding: str, **scale: Any
) -> tuple[Figure, Axes]:
    labels, cells = feature_labels(matrix.index, schema), matrix.to_numpy(float)[1:, :-1]
    cells = np.where(np.tri(len(cells), dtype=bool), cells, np.nan)
    figure, (axes,) = panels(height=1.5 + min(0.34 * len(cells), 4.6), note=note)
    centres = np.arange(len(cells))
    mesh = axes.pcolormesh(centres, centres, cells, edgecolors="white", linewidth=0.5, **scale)
    figure.colorbar(mesh, label=legend, shrink=0.7)
    is_dark = mesh.to_rgba(cells) @ LUMINANCE < 0.5
    size = "small" if len(matrix) < 14 else "x-small"
    for row, column in np.argwhere(~np.isnan(cells)):
        text = axes.text(
            column, row, format(cells[row, column], rounding), ha="center", va="center"
        )
        text.set(color="white" if is_dark[row, column] else "black", size=size, in_layout=False)
    name_rows(axes, labels[1:])
    axes.set_xticks(
        centres, map(short, labels[:-1]), rotation=40, ha="right", rotation_mode="anchor"
    )
    axes.tick_params(length=0, labelsize="medium" if len(matrix) < 14 else "small")
    axes.spines[:].set_visible(False)
    return figure, axes
