"""Figures about trial mixes and about the formula."""

import pandas as pd
from matplotlib.figure import Figure

from mixlens.catalogue import NothingToShowError, output
from mixlens.figures.style import BLUE, GREY, MARKERS, PALETTE, panels, shared_legend, with_unit
from mixlens.models import RECOMMENDED
from mixlens.schema import Schema


@output("New lab")
def new_lab(new_lab: pd.DataFrame, schema: Schema) -> Figure:
    """Error in a held-out source against the number of its mixes that were tested first, and how
    the recommended model's interval holds. Bands are 95% intervals from resampling sources."""
    if new_lab.empty:
        raise NothingToShowError("No source has enough distinct mixes to draw trial mixes from.")
    figure, axes = panels(
        3, 3, 2.4, note=f"Sources large enough to use: {new_lab['sources'].max()}."
    )
    error, coverage, width = axes
    for number, (label, run) in enumerate(new_lab.groupby("label", sort=False)):
        look = {"color": PALETTE[number], "marker": MARKERS[number], "zorder": 3 - number / 10}
        error.plot(run["trial_mixes"], run["rmse"], label=label, **look)
    own = new_lab[new_lab["model"] == RECOMMENDED]
    level = own["level"].iloc[0]
    x, band = own["trial_mixes"], {"color": BLUE, "alpha": 0.15, "linewidth": 0}
    error.fill_between(x, own["rmse_low"], own["rmse_high"], **band)
    coverage.fill_between(x, 100 * own["coverage_low"], 100 * own["coverage_high"], **band)
    coverage.plot(x, 100 * own["coverage"], "o-", color=BLUE)
    coverage.axhline(100 * level, color=GREY, linestyle="--", linewidth=0.8)
    width.plot(x, own["width"], "o-", color=BLUE)
    error.set(ylabel=with_unit("RMSE", schema.target), ylim=(0, None))
    coverage.set(
        ylabel=f"Coverage of the {level:.0%} interval (%)",
        ylim=(min(50, 100 * own["coverage_low"].min()), 100),
    )
    width.set(
        ylabel=with_unit("Width of the interval", schema.target), ylim=(0, 1.1 * own["width"].max())
    )
    for panel in axes:
        panel.set(xlabel="Trial mixes", xticks=x)
    shared_legend(figure, axes)
    return figure


@output("Formula")
def formula_front(formula: pd.DataFrame, schema: Schema) -> Figure:
    """Accuracy against size for explicit formulas. Held-out errors come from repeating the search
    inside each fold."""
    figure, (axes,) = panels(height=2.8, width=4.6)
    curves = {"training": "Training rows", "cv": "Paper's folds", "new_source": "New sources"}
    for number, (name, label) in enumerate(curves.items()):
        if f"{name}_rmse" in formula:
            look = {"color": (GREY, *PALETTE)[number], "marker": MARKERS[number], "label": label}
            axes.plot(formula["size"], formula[f"{name}_rmse"], **look)
    chosen = formula.loc[formula["chosen"], "size"].item()
    axes.axvline(chosen, color=GREY, linestyle="--", linewidth=0.8, label="Chosen")
    axes.set(
        xlabel="Size (numbers, variables and operations)", ylabel=with_unit("RMSE", schema.target)
    )
    axes.set_ylim(0, min(1.05 * axes.get_ylim()[1], 2.5 * formula["training_rmse"].max()))
    axes.locator_params("x", integer=True)
    shared_legend(figure, [axes])
    return figure
