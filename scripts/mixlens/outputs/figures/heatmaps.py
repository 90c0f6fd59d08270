"""Figures of a value for each pair of features."""

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from mixlens.core.schema import Schema, with_unit
from mixlens.core.settings.preparation import Auditing
from mixlens.outputs.catalogue import NothingToShowError, output
from mixlens.outputs.figures.style import DOUBLE_COLUMN, MOST_FEATURES, SEQUENTIAL, panels, short

MOST_INTERACTING = 12


@output("Data", "uhpc", "custom")
def pearson_heatmap(correlations: pd.DataFrame, audit: Auditing) -> Figure:
    """Pearson correlations of the numeric inputs and the target."""
    return _correlations(correlations, "pearson", audit.correlation)


@output("Data", "scm")
def spearman_heatmap(correlations: pd.DataFrame, audit: Auditing) -> Figure:
    """Spearman correlations of the numeric inputs and the target. Correlated inputs share their
    SHAP values, so they should not be read as separate effects."""
    return _correlations(correlations, "spearman", audit.correlation)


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
        with_unit("Mean |interaction value|", schema.target.unit),
        f"Interaction values come from {interaction_pairs['label'].iloc[0]}, a tree model.",
        cmap=SEQUENTIAL,
        fmt=".3f",
    )
    return figure


def _correlations(correlations: pd.DataFrame, method: str, strong: float) -> Figure:
    if correlations.empty:
        raise NothingToShowError("The study has no numeric inputs to correlate.")
    matrix = _matrix(correlations, method)
    closest = matrix.iloc[-1].abs().fillna(2).nlargest(MOST_FEATURES).index  # The target is last.
    kept = matrix.index[matrix.index.isin(closest)]
    matrix = matrix.loc[kept, kept]
    figure, axes = _triangle(
        matrix,
        f"{method.title()} r",
        f"A frame marks |r| > {strong:g}.",
        cmap="RdBu_r",
        vmin=-1,
        vmax=1,
        fmt=".2f" if len(matrix) < 14 else ".1f",
    )
    for row, column in np.argwhere(np.tril(matrix.abs() > strong, -1)):
        axes.add_patch(Rectangle((column, row - 1), 1, 1, fill=False, linewidth=1.5, clip_on=False))
    return figure


def _matrix(pairs: pd.DataFrame, value: str) -> pd.DataFrame:
    names = pd.unique(pd.concat([pairs["feature"], pairs["partner"]]))
    half = pairs.pivot(index="feature", columns="partner", values=value)
    half = half.reindex(index=names, columns=names)
    return half.fillna(half.T)


def _triangle(
    matrix: pd.DataFrame, legend: str, note: str, **options: object
) -> tuple[Figure, Axes]:
    shown = matrix.rename(index=short, columns=short).iloc[1:, :-1]
    margin = 0.062 * max(map(len, shown.columns))
    width = min(DOUBLE_COLUMN, 0.42 * len(matrix) + margin + 1.3)
    figure, (axes,) = panels(height=width - 0.9, width=width, note=note)
    sns.heatmap(
        shown,
        mask=np.triu(np.ones(shown.shape, dtype=bool), 1),
        ax=axes,
        annot=True,
        annot_kws={"size": "small" if len(matrix) < 11 else "xx-small"},
        linewidths=0.5,
        xticklabels=True,
        yticklabels=True,
        cbar_kws={"label": legend, "shrink": 0.6},
        **options,
    )
    axes.set(xlabel="", ylabel="")
    axes.tick_params(length=0, labelsize="medium" if len(matrix) < 14 else "small")
    axes.tick_params("x", rotation=90 if margin > 0.4 else 0)
    axes.tick_params("y", rotation=0)
    return figure, axes
