"""Figures that compare the models."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mixlens.core.runs import Validation, Variant
from mixlens.core.schema import Schema, with_unit
from mixlens.fitting.scores import SCORES, score, score_folds, summarise
from mixlens.models import BASELINE, RECOMMENDED
from mixlens.outputs.catalogue import NothingToShowError, output
from mixlens.outputs.figures import style
from mixlens.outputs.figures.style import BLUE, GREY, ORANGE, panels, shared_legend

SCORE_NAMES = {"r2": "R²", "rmse": "RMSE", "mae": "MAE"}
VALIDATIONS = {
    Validation.CV: "Mean of the folds",
    "test": "Test set",
    Validation.NEW_SOURCE: "New sources",
}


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
        VALIDATIONS | {Validation.CV: "Mean of the folds (selection score)"},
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
    fits = _main(untuned).query("validation == 'cv'").drop_duplicates(["model", "fold"])
    return _radar(_paper_scores(untuned), fits.groupby("model")["seconds"].sum(), "Fitting")


@output("Models")
def radar_tuned(tuned: pd.DataFrame, tuning: pd.DataFrame) -> Figure:
    """The tuned models on each score. The outer ring is the best and the inner the worst."""
    return _radar(_paper_scores(tuned), tuning.set_index("model")["seconds"], "Tuning")


@output("Models")
def fold_scores(untuned: pd.DataFrame, schema: Schema) -> Figure:
    """Scores of the untuned models on each of the paper's folds, their mean, and any test score."""
    scores = score_folds(_main(untuned).query("validation != 'new_source'"))
    labels = list(scores["label"].unique())
    figure, axes = panels(3, 3, 0.8 + 0.24 * len(labels), sharey=True)
    folds, test = (scores[scores["validation"] == name] for name in (Validation.CV, "test"))
    means = folds.groupby("label", as_index=False)[SCORES].mean()
    for panel, name in zip(axes, SCORES, strict=True):
        for table, label, size, colour, marker in (
            (folds, "One fold", 8, style.SKY, "o"),
            (means, VALIDATIONS[Validation.CV], 110, "black", "|"),
            (test, VALIDATIONS["test"], 14, ORANGE, "D"),
        ):
            if len(table):
                y = table["label"].map(labels.index)
                panel.scatter(table[name], y, size, colour, marker=marker, label=label)
        _score_axis(panel, name, labels, schema)
    shared_legend(figure, axes)
    return figure


@output("Models")
def predicted_vs_measured(untuned: pd.DataFrame, schema: Schema) -> Figure:
    """Held-out predictions of the best untuned paper model and of the recommended model, under the
    paper's validation and with whole sources held out. Scores are pooled over the points shown."""
    runs = _main(untuned)
    order = summarise(runs[runs["validation"] == Validation.CV]).sort_values("rmse")["model"]
    chosen = [*order[order != RECOMMENDED][:1], *order[order == RECOMMENDED]]
    runs = runs.assign(new=runs["validation"] == Validation.NEW_SOURCE)
    parts = [part for name in chosen for _, part in runs[runs["model"] == name].groupby("new")]
    figure, axes = panels(len(parts), 2, 2.8, 3 * min(len(parts), 2), sharex=True, sharey=True)
    ends = runs["measured"].agg(["min", "max"])
    for panel, part in zip(axes, parts, strict=True):
        panel.plot(ends, ends, color=GREY, linewidth=0.7)
        for validation, label, colour in (
            (Validation.CV, "Out of fold", BLUE),
            ("test", "Test set", ORANGE),
            (Validation.NEW_SOURCE, "Source held out", style.GREEN),
        ):
            if len(points := part[part["validation"] == validation]):
                x, y = points["measured"], points["predicted"]
                panel.scatter(x, y, c=colour, label=label, **style.CLOUD)
        pooled = score(part)
        panel.set_title(
            f"{part['label'].iloc[0]}: R² {pooled['r2']:.2f}, RMSE {pooled['rmse']:.3g}"
        )
        panel.set_xlabel(f"Measured: {style.title(schema.target)}")
        panel.set_ylabel(with_unit("Predicted", schema.target.unit))
    shared_legend(figure, axes)
    return figure


@output("New lab")
def validations(metrics: pd.DataFrame, schema: Schema) -> Figure:
    """Error of the untuned models on the paper's folds, where a source sits on both sides of the
    split, and on sources that the model has never seen (95% intervals from resampling sources)."""
    scores = metrics[(metrics["variant"] == Variant.MAIN) & (metrics["setting"] != "tuned")]
    new, cv = (
        scores[scores["validation"] == v].set_index("model")
        for v in (Validation.NEW_SOURCE, Validation.CV)
    )
    if new.empty:
        raise NothingToShowError("The study has no sources to hold out.")
    guess, new = new.at[BASELINE, "rmse"], new.drop(BASELINE)
    figure, (axes,) = panels(height=0.9 + 0.25 * len(new), width=5.2)
    y = np.arange(len(new))
    axes.plot(cv.loc[new.index, "rmse"], y, "s", color=BLUE, label="Paper's folds")
    axes.hlines(y, new["rmse_low"], new["rmse_high"], color=ORANGE, linewidth=1)
    axes.plot(new["rmse"], y, "o", color=ORANGE, label=VALIDATIONS[Validation.NEW_SOURCE])
    axes.axvline(guess, color=GREY, linestyle="--", linewidth=0.8, label="Guessing the mean")
    _score_axis(axes, "rmse", list(new["label"]), schema)
    axes.set_xlim(0, min(axes.get_xlim()[1], max(3 * guess, 1.1 * new["rmse"].max())))
    shared_legend(figure, [axes])
    return figure


def _main(predictions: pd.DataFrame) -> pd.DataFrame:
    return predictions[
        (predictions["variant"] == Variant.MAIN) & (predictions["model"] != BASELINE)
    ]


def _paper_scores(predictions: pd.DataFrame) -> pd.DataFrame:
    return summarise(_main(predictions).query("validation != 'new_source'"))


def _score_axis(axes: Axes, name: str, labels: list[str], schema: Schema) -> None:
    axes.set_xlabel(
        SCORE_NAMES[name] if name == "r2" else with_unit(SCORE_NAMES[name], schema.target.unit)
    )
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.grid(axis="x", color="#E8E8E8", linewidth=0.5)


def _bars(scores: pd.DataFrame, by: str, series: dict[str, str], schema: Schema) -> Figure:
    labels = list(scores["label"].unique())
    figure, axes = panels(3, 3, 0.8 + 0.32 * len(labels), sharey=True)
    for panel, name in zip(axes, SCORES, strict=True):
        for number, (key, part) in enumerate(scores.groupby(by)):
            y = part["label"].map(labels.index) + 0.4 * (number - 0.5)
            bars = panel.barh(
                y, part[name], 0.38, color=style.PALETTE[number], label=series[str(key)]
            )
            panel.bar_label(bars, fmt="%.2f" if name == "r2" else "%.3g", padding=2, size="small")
        panel.margins(x=0.25)
        _score_axis(panel, name, labels, schema)
    shared_legend(figure, axes)
    return figure


def _radar(scores: pd.DataFrame, seconds: pd.Series, activity: str) -> Figure:
    spokes = {
        f"{SCORE_NAMES[name]}\n{'folds' if validation == 'cv' else validation}": (
            part.set_index("model")[name] * (1 if name == "r2" else -1)
        )
        for validation, part in scores.groupby("validation")
        for name in SCORES
    }
    table = pd.DataFrame(spokes).assign(**{f"{activity}\ntime (log)": -np.log(seconds)})
    reach = ((table - table.min()) / (table.max() - table.min())).fillna(1)
    figure, (axes,) = panels(height=3.6, width=5.8, subplot_kw={"projection": "polar"})
    angles = np.linspace(0, 2 * np.pi, table.shape[1] + 1)
    labels = scores.groupby("model")["label"].first()
    for number, model in enumerate(reach.index):
        values = reach.loc[model].to_numpy()
        label = f"{labels[model]} ({seconds[model]:.1f} s)"
        axes.plot(angles, np.r_[values, values[0]], label=label, lw=1, **style.series(number))
    axes.set_xticks(angles[:-1], table.columns)
    axes.set(ylim=(-0.25, 1.05), yticks=[0, 0.5, 1], yticklabels=[], theta_offset=np.pi / 2)
    axes.tick_params(pad=12)
    axes.spines["polar"].set_visible(False)
    figure.legend(loc="outside right center", title="Outward is better")
    return figure
