"""Figures that set cross-validation beside whole labs, or whole mixes, held out."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from mixlens.core.runs import Validation, Variant
from mixlens.core.schema import with_unit
from mixlens.data.dataset import Dataset
from mixlens.fitting.scores import summarise, untuned_runs
from mixlens.models import BASELINE, RECOMMENDED
from mixlens.outputs.catalogue import output
from mixlens.outputs.figures import style
from mixlens.outputs.figures.style import BLUE, GREEN, GREY, ORANGE, panels, shared_legend
from mixlens.outputs.words import VALIDATIONS, number, result_label, run_label

COLOURS = {Validation.CV: BLUE, Validation.TEST: GREEN}
WIDEST_ERROR = 3
"""Times that of guessing the average. A wider interval is cut, and ends in an arrow."""


@output("Models")
def predicted_vs_measured(
    untuned: pd.DataFrame, informed: pd.DataFrame, model_differences: pd.DataFrame, data: Dataset
) -> Figure:
    """Predictions of rows that the model had not seen, against what was measured, for the
    recommended model and its best rival under each validation. On the line, a prediction is exact.
    The scores are those of the table of scores: in cross-validation, the mean over the folds."""
    runs, schema = pd.concat([untuned, informed]), data.schema
    entrants = model_differences[
        model_differences["validation"].isin([Validation.CV, data.holdout])
        & (model_differences["model"] != BASELINE)
    ]
    places = ["is_recommended", "validation"]
    entrants = entrants.assign(is_recommended=entrants["model"] == RECOMMENDED)
    shown = entrants.drop_duplicates(places).sort_values(places)
    figure, axes = panels(len(shown), 2, 2.8, note=f"{result_label(schema)}.", sharey=True)
    for panel, (_, entrant) in zip(axes, shown.iterrows(), strict=True):
        own = runs[(runs["model"] == entrant["model"]) & (runs["variant"] == entrant["variant"])]
        scored = entrant["validation"]
        for validation in (scored, Validation.TEST) if scored == Validation.CV else (scored,):
            if len(points := own[own["validation"] == validation]):
                x, y, label = points["measured"], points["predicted"], VALIDATIONS[validation]
                panel.scatter(x, y, c=COLOURS.get(validation, ORANGE), label=label, **style.CLOUD)
        scores = summarise(own[own["validation"] == scored]).iloc[0]
        panel.set_title(
            f"{VALIDATIONS[scored]}: {run_label(entrant['label'], entrant['variant'])}\n"
            f"R² {scores['r2']:.2f}, RMSE {number(scores['rmse'])} {schema.target.unit}"
        )
        panel.set_xlabel(with_unit("Measured", schema.target.unit))
        panel.set_ylabel(with_unit("Predicted", schema.target.unit))
        ends = runs["measured"].agg(["min", "max"])
        panel.plot(ends, ends, color=GREY, linewidth=0.7)
        panel.tick_params(labelleft=True)
    shared_legend(figure, axes)
    return figure


@output("New lab")
def validations(metrics: pd.DataFrame, data: Dataset) -> Figure:
    """Each model's typical error in cross-validation, and when whole labs are held out (whole
    mixes, in a table with too few labs). There a rival shows its better run, with or without the
    recommended model's extra inputs. Lines are 95% intervals, and an arrow marks one that runs
    on. A model is of use only where it lies left of guessing the average."""
    cv = untuned_runs(metrics, Validation.CV).set_index("model")["rmse"]
    runs = pd.concat(
        untuned_runs(metrics, data.holdout, variant) for variant in (Variant.MAIN, Variant.INFORMED)
    )
    runs = runs.sort_values("rmse").drop_duplicates("model").set_index("model")
    guess, new = runs["rmse"][BASELINE], runs.drop(BASELINE)
    y, cv = np.arange(len(new)), cv[new.index]
    figure, (axes,) = panels(height=0.8 + 0.24 * len(new))
    edge = min(1.05 * new["rmse_high"].max(), WIDEST_ERROR * guess)
    edge = max(edge, 1.1 * max(guess, new["rmse"].max(), cv.max()))
    cut = (new["rmse_high"] > edge).to_numpy()
    axes.plot(cv, y, "s", color=BLUE, label=VALIDATIONS[Validation.CV])
    axes.hlines(y, new["rmse_low"], new["rmse_high"], color=ORANGE, linewidth=1)
    axes.plot(new["rmse"], y, "o", color=ORANGE, label=VALIDATIONS[data.holdout])
    if cut.any():
        axes.plot(np.full(cut.sum(), edge), y[cut], ">", color=ORANGE, clip_on=False)
    axes.axvline(guess, color=GREY, linestyle="--", linewidth=0.8, label="Guessing the average")
    style.score_axis(axes, "rmse", list(new["label"]), data.schema)
    axes.set_xlim(0, edge)
    shared_legend(figure, [axes])
    return figure
