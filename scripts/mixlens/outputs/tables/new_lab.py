"""Tables about predictions in a new lab."""

import pandas as pd

from mixlens.core.settings.fitting import NewLabReplay
from mixlens.data.dataset import Dataset
from mixlens.fitting.new_lab import Scope
from mixlens.fitting.scores import interval, resampled_means
from mixlens.outputs.catalogue import output

SUMMARY = ["rmse", "coverage", "width", "rmse_low", "rmse_high", "coverage_low", "coverage_high"]


@output("New lab")
def new_lab(trials: pd.DataFrame, data: Dataset, new_lab: NewLabReplay, seed: int) -> pd.DataFrame:
    """Error in a held-out lab against the number of its mixes that were tested first. All rows of
    the table score the same mixes, from the labs with more distinct mixes than the largest number
    of trials. Coverage and width are the prediction interval's, and each lab counts equally in the
    coverage. The 95% intervals come from resampling labs."""
    return _summarise(trials, Scope.TRIALS, data, seed).assign(level=new_lab.level)


@output("New lab")
def coverage(trials: pd.DataFrame, data: Dataset, new_lab: NewLabReplay, seed: int) -> pd.DataFrame:
    """The recommended model's error and prediction interval over every row, without trial mixes.
    Each row is predicted, and its interval calibrated, without its own lab, and each lab counts
    equally in the coverage. A table with too few labs holds out whole mixes instead: the figures
    then hold for the table's own lab, and say nothing of any other."""
    table = _summarise(trials, Scope.ALL, data, seed)
    return table.assign(level=new_lab.level, validation=data.holdout)


@output("New lab")
def coverage_by_lab(trials: pd.DataFrame) -> pd.DataFrame:
    """Each lab's own figures, without trial mixes, the worst coverage first. The interval holds on
    average over labs, not in each one. A positive bias means that the lab measured less than was
    predicted."""
    rows = trials[trials["scope"] == Scope.ALL]
    labs = _terms(rows).groupby(rows["source"])
    means = labs.mean()
    table = means.assign(rows=labs.size(), rmse=means["squared"] ** 0.5).reset_index()
    columns = ["source", "rows", "rmse", "bias", "coverage", "width"]
    return table[columns].sort_values(["coverage", "source"], ignore_index=True)


@output("New lab")
def age_curves(ages: pd.DataFrame) -> pd.DataFrame:
    """Predicted strength over age, with its interval, for a weaker, a median and a stronger mix of
    those tested at several ages. The model had not seen the mix, nor its lab where the table has
    enough labs to hold one out."""
    return ages


def _terms(run: pd.DataFrame) -> pd.DataFrame:
    measured, predicted, lower, upper = (
        run[name].astype(float) for name in ("measured", "predicted", "lower", "upper")
    )
    return pd.DataFrame(
        {
            "bias": predicted - measured,
            "squared": (predicted - measured) ** 2,
            "coverage": measured.between(lower, upper).astype(float),
            "width": upper - lower,
        }
    )


def _summarise(trials: pd.DataFrame, scope: Scope, data: Dataset, seed: int) -> pd.DataFrame:
    rows, keys, trials = [], ["model", "trial_mixes"], trials.reset_index(drop=True)
    # Grouping the table itself would copy it, and it has sixty lines for each of the study's.
    for (model, count), own in trials.loc[trials["scope"] == scope, keys].groupby(keys, sort=False):
        run = trials.loc[own.index]
        terms = _terms(run)
        lab_sizes = run.groupby("source", dropna=False)["row"].transform("size")
        terms = terms.assign(weight=1 / lab_sizes, held=terms["coverage"] / lab_sizes)
        means = resampled_means(terms, run["row"].map(data.folds["group"]), seed)
        row = {"model": model, "trial_mixes": count, "rmse": terms["squared"].mean() ** 0.5}
        row |= interval("rmse", means["squared"] ** 0.5)
        if terms["width"].notna().all():
            row["coverage"] = terms["held"].sum() / terms["weight"].sum()
            row["width"] = terms["width"].mean()
            row |= interval("coverage", means["held"] / means["weight"])
        sizes = {"sources": run["source"].nunique(), "rows": run["row"].nunique()}
        rows.append(row | sizes | {"label": run["label"].iloc[0]})
    return pd.DataFrame(
        rows, columns=["model", "trial_mixes", *SUMMARY, "sources", "rows", "label"]
    )
