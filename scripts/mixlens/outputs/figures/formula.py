"""The figure about the formula."""

import pandas as pd
from matplotlib.figure import Figure

from mixlens.core.runs import Validation
from mixlens.core.schema import Schema, with_unit
from mixlens.outputs.catalogue import output
from mixlens.outputs.figures.style import GREY, panels, series, shared_legend


@output("Formula")
def formula_front(formula: pd.DataFrame, schema: Schema) -> Figure:
    """Accuracy against size for explicit formulas. Held-out errors come from repeating the search
    inside each fold."""
    figure, (axes,) = panels(height=2.8, width=5.2)
    curves = {
        Validation.CV: "Paper's folds",
        Validation.NEW_SOURCE: "New sources",
        "training": "Training rows",
    }
    for number, (name, label) in enumerate(curves.items()):
        if f"{name}_rmse" in formula:
            axes.plot(formula["size"], formula[f"{name}_rmse"], label=label, **series(number))
    chosen = formula.loc[formula["chosen"], "size"].item()
    axes.axvline(chosen, color=GREY, linestyle="--", linewidth=0.8, label="Chosen")
    axes.set(
        xlabel="Size (numbers, variables and operations)",
        ylabel=with_unit("RMSE", schema.target.unit),
    )
    axes.set_ylim(0, min(1.05 * axes.get_ylim()[1], 2.5 * formula["training_rmse"].max()))
    axes.locator_params("x", integer=True)
    shared_legend(figure, [axes])
    return figure
