"""Figures that set cross-validation beside whole labs, or whole mixes, held out."""

from itertools import product

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from mixlens.core.runs import Validation, Variant
from mixlens.core.schema import with_unit
from mixlens.data.dataset import Dataset
from mixlens.fitting.scores import best_model, summarise, untuned_runs
from mixlens.models import BASELINE, RECOMMENDED
from mixlens.outputs.catalogue import output
from mixlens.outputs.figures import style
from mixlens.outputs.figures.style import BLUE, GREEN, GREY, ORANGE, panels, shared_legend
from mixlens.outputs.words import VALIDATIONS, in_sentence, number

COLOURS = {Validation.CV: BLUE, Validation.TEST: GREEN}
WIDEST_ERROR = 3
"""Times that of guessing the average. A wider interval is cut, and ends in an arrow."""


@output("Models")
def predicted_vs_measured(untuned: pd.DataFrame, data: Dataset) -> Figure:
    """Predictions of rows that the model had not seen, against what was measured, for the best of
    the other models and for the recommended one. On the line, a prediction is exact. The scores
    are those of the table of scores: in cross-validation, the mean over the folds."""
    runs, schema = untuned[untuned["variant"] == Variant.MAIN], data.schema
    scores = summarise(runs)
    models = dict.fromkeys([best_model(scores), *scores["model"][scores["model"] == RECOMMENDED]])
    scores = scores.set_index(["model", "validation"])
    shown = list(product(models, (Validation.CV, data.holdout)))
    figure, axes = panels(len(shown), 2, 2.8, sharex=True, sharey=True)
    ends = runs["measured"].agg(["min", "max"])
    for panel, (model, scored) in zip(axes, shown, strict=True):
        panel.plot(ends, ends, color=GREY, linewidth=0.7)
        for validation in (scored, Validation.TEST) if scored == Validation.CV else (scored,):
            points = runs[(runs["model"] == model) & (runs["validation"] == validation)]
            if len(points):
                x, y, colour = (
                    points["measured"],
                    points["predicted"],
                    COLOURS.get(validation, ORANGE),
                )
                panel.scatter(x, y, c=colour, label=VALIDATIONS[validation], **style.CLOUD)
        own = scores.loc[model, scored]
        panel.set_title(
            f"{own['label']}, {in_sentence(VALIDATIONS[scored])}\n"
            f"R² {own['r2']:.2f}, RMSE {number(own['rmse'])} {schema.target.unit}"
        )
        panel.set_xlabel(f"Measured: {in_sentence(style.title(schema.target))}")
        panel.set_ylabel(with_unit("Predicted", schema.target.unit))
    shared_legend(figure, axes)
    return figure


@output("New lab")
def validations(metrics: pd.DataFrame, data: Dataset) -> Figure:
    """Each model's typical error in cross-validation, and when whole labs are held out (whole
    mixes, in a table with too few labs). Lines are 95% intervals, and an arrow marks one that runs
    on. A model is of use only where it lies left of guessing the average."""
    cv, plain = (untuned_runs(metrics, name) for name in (Validation.CV, data.holdout))
    informed = untuned_runs(metrics, data.holdout, Variant.INFORMED)
    informed = informed.assign(label=informed["label"] + ", with the extra inputs")
    guess = plain.loc[plain["model"] == BASELINE, "rmse"].item()
    new, cv = pd.concat([plain[plain["model"] != BASELINE], informed]), cv[cv["model"] != BASELINE]
    labels, y = list(new["label"]), np.arange(len(new))
    figure, (axes,) = panels(height=0.8 + 0.24 * len(new))
    edge = max(min(1.05 * new["rmse_high"].max(), WIDEST_ERROR * guess), 1.1 * guess)
    edge = max(edge, 1.1 * new["rmse"].max(), 1.1 * cv["rmse"].max())
    cut = (new["rmse_high"] > edge).to_numpy()
    axes.plot(
        cv["rmse"], cv["label"].map(labels.index), "s", color=BLUE, label=VALIDATIONS[Validation.CV]
    )
    axes.hlines(y, new["rmse_low"], new["rmse_high"], color=ORANGE, linewidth=1)
    axes.plot(new["rmse"], y, "o", color=ORANGE, label=VALIDATIONS[data.holdout])
    if cut.any():
        axes.plot(np.full(cut.sum(), edge), y[cut], ">", color=ORANGE, clip_on=False)
    axes.axvline(guess, color=GREY, linestyle="--", linewidth=0.8, label="Guessing the average")
    style.score_axis(axes, "rmse", labels, data.schema)
    axes.set_xlim(0, edge)
    shared_legend(figure, [axes])
    return figure
