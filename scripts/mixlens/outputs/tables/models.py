"""Tables of scores."""

import json

import pandas as pd

from mixlens.core.runs import Validation, Variant
from mixlens.data.dataset import Dataset
from mixlens.fitting.scores import RUN, SCORES, score_folds, score_intervals, summarise
from mixlens.models import BASELINE
from mixlens.outputs.catalogue import output


@output("Models")
def metrics(predictions: pd.DataFrame, data: Dataset, seed: int) -> pd.DataFrame:
    """Scores of every model. "cv" is the mean over the paper's folds. "new_source" is pooled over
    folds of whole sources, with 95% intervals from resampling sources. A tuned model's "cv" is a
    selection score: it is the best of many tries on those same folds."""
    table = summarise(predictions)
    new = predictions[predictions["validation"] == Validation.NEW_SOURCE]
    if len(new):
        intervals = new.groupby([*RUN, "validation"]).apply(
            lambda run: score_intervals(run, run["row"].map(data.folds["group"]), seed)
        )
        table = table.join(intervals, on=[*RUN, "validation"])
    table["selection_score"] = (table["setting"] == "tuned") & (
        table["validation"] == Validation.CV
    )
    return table[[*table.columns.drop("label"), "label"]]


@output("Models")
def fold_scores(predictions: pd.DataFrame) -> pd.DataFrame:
    """Scores on each of the paper's folds, and on the test set (fold -1) where there is one."""
    return score_folds(predictions[predictions["validation"] != Validation.NEW_SOURCE]).drop(
        columns="label"
    )


@output("Models", "scm")
def weighted_models(untuned: pd.DataFrame) -> pd.DataFrame:
    """Mean scores over the folds, with each SCM type weighted by its inverse frequency."""
    return _ranking(untuned, Variant.WEIGHTED)


@output("Models", "scm")
def unweighted_models(untuned: pd.DataFrame) -> pd.DataFrame:
    """Mean scores over the folds, without weights."""
    return _ranking(untuned, Variant.MAIN)


@output("Models")
def sensitivity(metrics: pd.DataFrame, skipped: pd.DataFrame) -> pd.DataFrame:
    """The best weighted model, rerun with its chemistry or surface area treated differently."""
    cv = metrics[metrics["validation"] == Validation.CV]
    reruns = cv[~cv["variant"].isin([Variant.MAIN, Variant.WEIGHTED])]
    reference = cv[(cv["variant"] == Variant.WEIGHTED) & cv["model"].isin(reruns["model"])]
    runs = pd.concat([reference, reruns])
    return pd.concat([runs[["variant", "model", *SCORES]], skipped.astype("str")])


@output("Models")
def tuning(searches: pd.DataFrame) -> pd.DataFrame:
    """Each search's CPU time and best parameters. Its RMSE is a selection score."""
    return searches.loc[searches["best"], ["model", "seconds", "cv_rmse", "params"]]


@output("Models")
def search_ranges(searches: pd.DataFrame) -> pd.DataFrame:
    """The ranges that were searched, and the best values found."""
    rows = [
        (best.model, name, low, high, "log" if log else "linear", json.loads(best.params)[name])
        for best in searches[searches["best"]].itertuples()
        for name, (low, high, log) in json.loads(best.space).items()
    ]
    return pd.DataFrame(rows, columns=["model", "parameter", "low", "high", "scale", "best"])


@output("Models")
def tuning_gain(metrics: pd.DataFrame, tuning: pd.DataFrame) -> pd.DataFrame:
    """What tuning gained on the test set, which no search saw. A negative gain is a loss."""
    test = metrics[(metrics["validation"] == "test") & (metrics["variant"] == Variant.MAIN)]
    is_tuned = test["setting"] == "tuned"
    before, after = (test.loc[rows, ["model", *SCORES]] for rows in (~is_tuned, is_tuned))
    table = before.merge(after, on="model", suffixes=("_untuned", "_tuned"))
    table["r2_gain"] = table["r2_tuned"] - table["r2_untuned"]
    table["rmse_gain_pct"] = 100 * (1 - table["rmse_tuned"] / table["rmse_untuned"])
    return table.merge(tuning[["model", "seconds"]])


def _ranking(untuned: pd.DataFrame, variant: str) -> pd.DataFrame:
    table = summarise(
        untuned[(untuned["validation"] == Validation.CV) & (untuned["model"] != BASELINE)]
    )
    return table.loc[table["variant"] == variant, ["model", *SCORES]].sort_values("rmse")
