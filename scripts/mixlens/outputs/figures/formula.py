"""The figures about the formula."""

import pandas as pd
from matplotlib.figure import Figure

from mixlens.core.runs import Validation
from mixlens.core.schema import Schema, with_unit
from mixlens.fitting.scores import score
from mixlens.outputs.catalogue import output
from mixlens.outputs.figures import style
from mixlens.outputs.figures.style import BLUE, CLOUD, GREY, SINGLE_COLUMN, panels
from mixlens.outputs.words import VALIDATIONS, number

MOST_FORMULAS = 6
HOLDOUTS = (Validation.NEW_SOURCE, Validation.NEW_MIX)


@output("Formula")
def formula_front(formula: pd.DataFrame, schema: Schema) -> Figure:
    """The formula's error as terms are added, up to the chosen formula. Held-out
    errors come from repeating the search inside each fold."""
    figure, (axes,) = panels(height=2.6, width=SINGLE_COLUMN)
    curves = {name: VALIDATIONS[name] for name in (*HOLDOUTS, Validation.CV)}
    drawn = [c for c in (curves | {"training": "All mixes"}).items() if f"{c[0]}_rmse" in formula]
    for position, (name, label) in enumerate(drawn):
        axes.plot(
            range(1, len(formula) + 1),
            formula[f"{name}_rmse"],
            label=label,
            **style.series(position),
        )
    axes.set(xlabel="Terms", ylabel=with_unit("RMSE", schema.target.unit))
    axes.set_xticks(range(1, len(formula) + 1))
    axes.set_ylim(0, 1.05 * axes.get_ylim()[1])
    axes.legend(loc="lower left")
    return figure


@output("Formula")
def formula_fit(formula_scores: pd.DataFrame, schema: Schema) -> Figure:
    """Each formula's predictions for labs, or else mixes, that had no part in finding it or in
    fitting its constants. On the line, a prediction equals the measured result."""
    held_out = formula_scores[formula_scores["validation"].isin(HOLDOUTS)]
    runs = list(held_out.groupby("label", sort=False))[:MOST_FORMULAS]
    width = SINGLE_COLUMN if len(runs) == 1 else style.DOUBLE_COLUMN
    figure, axes = panels(len(runs), 2, 3.0, width, note=f"{style.result_title(schema, 100)}.")
    unit = schema.target.unit
    for panel, (label, run) in zip(axes, runs, strict=True):
        ends = run[["measured", "predicted"]].stack().agg(["min", "max"])
        panel.plot(ends, ends, color=GREY, linewidth=0.8)
        panel.scatter(run["measured"], run["predicted"], c=BLUE, rasterized=True, **CLOUD)
        error = f"{number(score(run)['rmse'])} {unit}".strip()
        panel.set_title(f"{style.short(str(label), 24)}: RMSE {error}")
        panel.set(xlabel=with_unit("Measured", unit), ylabel=with_unit("Predicted", unit))
    return figure
