"""Tables of scores."""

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


def _ranking(untuned: pd.DataFrame, variant: str) -> pd.DataFrame:
    table = summarise(
        untuned[(untuned["validation"] == Validation.CV) & (untuned["model"] != BASELINE)]
    )
    return table.loc[table["variant"] == variant, ["model", *SCORES]].sort_values("rmse")
