"""Tables of scores."""

import pandas as pd

from mixlens.analysis.comparison import against_best_rival, against_leader
from mixlens.core.runs import Setting, Validation, Variant
from mixlens.data.dataset import Dataset
from mixlens.fitting.scores import RUN, SCORES, score_folds, score_intervals, summarise
from mixlens.models import BASELINE
from mixlens.outputs.catalogue import output


@output("Models")
def metrics(predictions: pd.DataFrame, data: Dataset, seed: int) -> pd.DataFrame:
    """Scores of every model and formula. Cross-validation is the mean over its folds. New labs or
    mixes are pooled over their folds, with 95% intervals from resampling them. A tuned model's
    cross-validation is a selection score: it is the best of many tries on those same folds."""
    table = summarise(predictions)
    new = predictions[predictions["validation"] == data.holdout]
    intervals = new.groupby([*RUN, "validation"]).apply(
        lambda run: score_intervals(run, run["row"].map(data.folds["group"]), seed)
    )
    table = table.join(intervals, on=[*RUN, "validation"])
    is_tuned = table["setting"] == Setting.TUNED
    table["selection_score"] = is_tuned & (table["validation"] == Validation.CV)
    return table[[*table.columns.drop("label"), "label"]]


@output("Models")
def fold_scores(predictions: pd.DataFrame) -> pd.DataFrame:
    """Scores on each of the paper's folds, and on the test set (fold -1) where there is one."""
    papers = predictions["validation"].isin([Validation.CV, Validation.TEST])
    return score_folds(predictions[papers]).drop(columns="label")


@output("Models")
def model_differences(untuned: pd.DataFrame, informed: pd.DataFrame, data: Dataset) -> pd.DataFrame:
    """How much more error each untuned model makes than the leader, on the same rows. The 95%
    intervals come from leaving out each lab in turn, or else each mix. The leader is a clear winner
    only if no other model's interval reaches zero."""
    return against_leader(pd.concat([untuned, informed]), data.folds["group"])


@output("Models")
def best_rival(untuned: pd.DataFrame, informed: pd.DataFrame, data: Dataset) -> pd.DataFrame:
    """The recommended model against the best other untuned model under each validation. Both had
    the same inputs, and neither was told which lab a scored mix came from. The gain is the share
    of the rival's error that it saves, with a 95% interval from leaving out each lab, or mix."""
    return against_best_rival(pd.concat([untuned, informed]), data.folds["group"])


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
    reruns = cv[~cv["variant"].isin(list(Variant))]
    reference = cv[(cv["variant"] == Variant.WEIGHTED) & cv["model"].isin(reruns["model"])]
    runs = pd.concat([reference, reruns])
    return pd.concat([runs[["variant", "model", *SCORES]], skipped.astype("str")])


def _ranking(untuned: pd.DataFrame, variant: str) -> pd.DataFrame:
    table = summarise(
        untuned[(untuned["validation"] == Validation.CV) & (untuned["model"] != BASELINE)]
    )
    return table.loc[table["variant"] == variant, ["model", *SCORES]].sort_values("rmse")
