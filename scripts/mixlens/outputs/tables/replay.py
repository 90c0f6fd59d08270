"""How `suggest` and `design` fared in labs that the model had not seen."""

from collections.abc import Callable

import pandas as pd

from mixlens.core.replays import Method, Replay
from mixlens.core.runs import Validation, Variant
from mixlens.fitting.scores import interval, resampled_means, untuned_runs
from mixlens.outputs.catalogue import output
from mixlens.outputs.words import run_label

LABELS = {
    Method.NONE: "No trial mixes",
    Method.RANDOM: "At random",
    Method.CHOSEN: "Chosen by mixlens",
    Method.OWN_CASTS: "From own casts alone",
    Method.PREDICTION: "By the prediction alone",
    Method.SUGGESTED: "Suggested by mixlens",
    Method.CHANCE_80: "Chance of 80% or more",
    Method.CHANCE_90: "Chance of 90% or more",
    Method.HINDSIGHT: "With hindsight",
}
FEWEST_LABS = 4
"""Resampling fewer would give an interval that is far too narrow."""
Figures = dict[str, Callable[[pd.DataFrame], pd.Series]]


@output("Replays")
def replay_trials(
    replays: pd.DataFrame, predictions: pd.DataFrame, contenders: list[str], seed: int
) -> pd.DataFrame:
    """Error in a new lab after three trial mixes, chosen by `mixlens suggest` or at random. Every
    line is scored on the same mixes, none of which was a trial. The 95% intervals come from
    resampling labs."""
    runs = replays[replays["replay"] == Replay.TRIALS]
    random = runs[runs["method"] == Method.RANDOM]
    runs = pd.concat(
        [_best_rival(random, predictions[predictions["model"].isin(contenders)]), runs]
    )
    runs["at_random"] = runs["row"].map(random.set_index("row")["squared"])
    figures: Figures = {
        "rmse": lambda means: (means["squared"] / means["times"]) ** 0.5,
        "cut": lambda means: 1 - (means["squared"] / means["at_random"]) ** 0.5,
    }
    return _summary(runs, ["squared", "times", "at_random"], figures, seed)


@output("Replays")
def replay_search(replays: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Casts needed to find one of the 5% of a new lab's mixes with the highest result, in labs with
    15 mixes or more. "From own casts alone" is a Gaussian process that starts after four random
    casts. The 95% intervals come from resampling labs."""
    runs = replays[replays["replay"] == Replay.SEARCH]
    return _summary(runs, ["casts"], {"casts": lambda means: means["casts"]}, seed)


@output("Replays")
def replay_design(replays: pd.DataFrame, seed: int) -> pd.DataFrame:
    """After three suggested casts in a new lab, the untested mix with the least CO₂ that should
    reach the lab's median result: how often there was an answer, how often it did reach it, and its
    saving on the lab's average passing mix. The 95% intervals come from resampling labs."""
    runs = replays[replays["replay"] == Replay.DESIGN]
    runs = runs.assign(answered=runs["met"].notna().astype(float)).fillna({"met": 0, "saving": 0})
    figures: Figures = {
        "answered": lambda means: means["answered"],
        "met": lambda means: means["met"] / means["answered"],
        "saving": lambda means: means["saving"] / means["answered"],
    }
    return _summary(runs, ["answered", "met", "saving"], figures, seed)


def _best_rival(scored: pd.DataFrame, predictions: pd.DataFrame) -> pd.DataFrame:
    """Score the other models on the rows of a replay, and keep the one that does best on them."""
    variants = (Variant.MAIN, Variant.INFORMED)
    runs = pd.concat(untuned_runs(predictions, Validation.NEW_SOURCE, v) for v in variants)
    labels = pd.array([*map(run_label, runs["label"], runs["variant"])], dtype="str")
    held_out = runs[["row", "measured", "predicted"]].assign(label=labels)
    rivals = scored.merge(held_out.astype({"row": "str"}), on="row")
    rivals["squared"] = rivals["times"] * (rivals["predicted"] - rivals["measured"]) ** 2
    best = rivals.groupby("label")["squared"].sum().nsmallest(1).index
    rival = rivals[rivals["label"].isin(best)]
    return rival.assign(method=Method.RIVAL, label=rival["label"] + ", no trial mixes")


def _summary(runs: pd.DataFrame, terms: list[str], figures: Figures, seed: int) -> pd.DataFrame:
    rows = []
    for method, run in runs.groupby("method", sort=False):
        resampled, labs = resampled_means(run[terms], run["source"], seed), run["source"].nunique()
        row = {"method": method, "label": LABELS.get(Method(method)) or run["label"].iloc[0]}
        for name, figure in figures.items():
            row[name] = figure(run[terms].mean().to_frame().T).iloc[0]
            row |= interval(name, figure(resampled)) if labs >= FEWEST_LABS else {}
        rows.append(row | {"sources": labs})
    numbers = [f"{name}{end}" for name in figures for end in ("", "_low", "_high")]
    return pd.DataFrame(rows, columns=["method", "label", *numbers, "sources"])
