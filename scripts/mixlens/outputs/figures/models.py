"""Figures that compare the models."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from mixlens.core.runs import Validation, Variant
from mixlens.core.schema import Schema
from mixlens.fitting.scores import SCORES, score_folds, summarise, untuned_runs
from mixlens.models import BASELINE
from mixlens.outputs.catalogue import output
from mixlens.outputs.figures import style
from mixlens.outputs.figures.style import ORANGE, panels, shared_legend
from mixlens.outputs.words import SCORE_NAMES, VALIDATIONS, number

PAPERS = [Validation.CV, Validation.TEST]
"""The validations of the papers' own protocols."""


@output("Models", "uhpc", "custom")
def bars_default(untuned: pd.DataFrame, schema: Schema) -> Figure:
    """Scores of the untuned models."""
    return _bars(_paper_scores(untuned), "validation", VALIDATIONS, schema)


@output("Models")
def bars_tuned(tuned: pd.DataFrame, tuning: pd.DataFrame, schema: Schema) -> Figure:
    """Scores of the tuned models, with the time that each search took."""
    scores = _paper_scores(tuned)
    seconds = scores["model"].map(tuning.set_index("model")["seconds"])
    scores["label"] += seconds.map(" ({:.1f} s)".format)
    return _bars(
        scores,
        "validation",
        VALIDATIONS | {Validation.CV: "Cross-validation (which chose the settings)"},
        schema,
    )


@output("Models", "scm")
def bars_weighting(untuned: pd.DataFrame, schema: Schema) -> Figure:
    """Mean scores over the folds, with and without inverse-frequency weights on the SCM types."""
    scores = summarise(
        untuned[(untuned["validation"] == Validation.CV) & (untuned["model"] != BASELINE)]
    )
    return _bars(
        scores, "variant", {Variant.MAIN: "Unweighted", Variant.WEIGHTED: "Weighted"}, schema
    )


@output("Models", "uhpc", "custom")
def radar_default(untuned: pd.DataFrame) -> Figure:
    """The untuned models on each score. The outer ring is the best and the inner the worst."""
    fits = untuned_runs(_main(untuned), Validation.CV).drop_duplicates(["model", "fold"])
    return _radar(_paper_scores(untuned), fits.groupby("model")["seconds"].sum(), "Fitting")


@output("Models")
def radar_tuned(tuned: pd.DataFrame, tuning: pd.DataFrame) -> Figure:
    """The tuned models on each score. The outer ring is the best and the inner the worst."""
    return _radar(_paper_scores(tuned), tuning.set_index("model")["seconds"], "Tuning")


@output("Models")
def fold_scores(untuned: pd.DataFrame, schema: Schema) -> Figure:
    """Scores of the untuned models on each fold, with their mean and any test score."""
    scores = score_folds(_paper_runs(untuned))
    labels = list(scores["label"].unique())
    figure, axes = panels(3, 3, 0.8 + 0.24 * len(labels), sharey=True)
    folds, test = (scores[scores["validation"] == name] for name in PAPERS)
    means = folds.groupby("label", as_index=False)[SCORES].mean()
    for panel, name in zip(axes, SCORES, strict=True):
        for table, label, size, colour, marker in (
            (folds, "One fold", 8, style.SKY, "o"),
            (means, "Mean of the folds", 110, "black", "|"),
            (test, VALIDATIONS[Validation.TEST], 14, ORANGE, "D"),
        ):
            if len(table):
                y = table["label"].map(labels.index)
                panel.scatter(table[name], y, size, colour, marker=marker, label=label)
        style.score_axis(panel, name, labels, schema)
    shared_legend(figure, axes)
    return figure


def _main(predictions: pd.DataFrame) -> pd.DataFrame:
    return predictions[
        (predictions["variant"] == Variant.MAIN) & (predictions["model"] != BASELINE)
    ]


def _paper_runs(predictions: pd.DataFrame) -> pd.DataFrame:
    return _main(predictions[predictions["validation"].isin(PAPERS)])


def _paper_scores(predictions: pd.DataFrame) -> pd.DataFrame:
    return summarise(_paper_runs(predictions))


def _bars(scores: pd.DataFrame, by: str, series: dict[str, str], schema: Schema) -> Figure:
    labels = list(scores["label"].unique())
    figure, axes = panels(3, 3, 0.8 + 0.32 * len(labels), sharey=True)
    for panel, name in zip(axes, SCORES, strict=True):
        rounding = "{:.2f}".format if name == "r2" else number
        for place, (key, part) in enumerate(scores.groupby(by)):
            y = part["label"].map(labels.index) + 0.4 * (place - 0.5)
            bars = panel.barh(
                y, part[name], 0.38, color=style.PALETTE[place], label=series[str(key)]
            )
            panel.bar_label(bars, fmt=rounding, padding=2, size="small")
        panel.margins(x=0.25)
        style.score_axis(panel, name, labels, schema)
    shared_legend(figure, axes)
    return figure


def _radar(scores: pd.DataFrame, seconds: pd.Series, activity: str) -> Figure:
    spokes = {
        f"{SCORE_NAMES[name]}\n{'folds' if validation == Validation.CV else validation}": (
            part.set_index("model")[name] * (1 if name == "r2" else -1)
        )
        for validation, part in scores.groupby("validation")
        for name in SCORES
    }
    table = pd.DataFrame(spokes).assign(**{f"{activity}\ntime (log)": -np.log(seconds)})
    reach = ((table - table.min()) / (table.max() - table.min())).fillna(1)
    figure, (axes,) = panels(height=3.4, subplot_kw={"projection": "polar"})
    angles = np.linspace(0, 2 * np.pi, table.shape[1] + 1)
    labels = scores.groupby("model")["label"].first()
    for place, model in enumerate(reach.index):
        values = reach.loc[model].to_numpy()
        label = f"{labels[model]} ({seconds[model]:.1f} s)"
        axes.plot(angles, np.r_[values, values[0]], label=label, lw=1, **style.series(place))
    axes.set_xticks(angles[:-1], table.columns)
    axes.set(ylim=(-0.25, 1.05), yticks=[0, 0.5, 1], yticklabels=[], theta_offset=np.pi / 2)
    axes.tick_params(pad=12)
    axes.spines["polar"].set_visible(False)
    figure.legend(loc="outside right center", title="Outward is better")
    return figure
