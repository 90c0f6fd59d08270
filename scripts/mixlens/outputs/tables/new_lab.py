"""Tables about predictions in a new lab."""

import pandas as pd

from mixlens.core.settings.fitting import NewLabReplay
from mixlens.data.dataset import Dataset
from mixlens.fitting.scores import interval, resampled_means
from mixlens.outputs.catalogue import output

SUMMARY = ["rmse", "coverage", "width", "rmse_low", "rmse_high", "coverage_low", "coverage_high"]


@output("New lab")
def new_lab(trials: pd.DataFrame, data: Dataset, new_lab: NewLabReplay, seed: int) -> pd.DataFrame:
    """Error in a held-out source against the number of its mixes that were tested first. All rows
    of the table score the same mixes, from the sources with more distinct mixes than the largest
    number of trials. Coverage and width are the prediction interval's. The 95% intervals come
    from resampling sources."""
    return _summarise(trials[trials["scope"] == "trials"], data, seed).assign(level=new_lab.level)


@output("New lab")
def coverage(trials: pd.DataFrame, data: Dataset, new_lab: NewLabReplay, seed: int) -> pd.DataFrame:
    """The recommended model's error and prediction interval over every row, without trial mixes.
    Each row is predicted, and its interval calibrated, without its own source."""
    return _summarise(trials[trials["scope"] == "all"], data, seed).assign(level=new_lab.level)


def _summarise(trials: pd.DataFrame, data: Dataset, seed: int) -> pd.DataFrame:
    rows = []
    for (model, count), run in trials.groupby(["model", "trial_mixes"], sort=False):
        measured, predicted, lower, upper = (
            run[name].astype(float) for name in ("measured", "predicted", "lower", "upper")
        )
        terms = pd.DataFrame(
            {
                "squared": (predicted - measured) ** 2,
                "coverage": measured.between(lower, upper).astype(float),
            }
        )
        groups = run["row"].map(data.folds["group"]) if data.has_sources else run["row"]
        means = resampled_means(terms, groups, seed)
        row = {"model": model, "trial_mixes": count, "rmse": terms["squared"].mean() ** 0.5}
        row |= interval("rmse", means["squared"] ** 0.5)
        if lower.notna().all():
            row |= {"coverage": terms["coverage"].mean(), "width": (upper - lower).mean()}
            row |= interval("coverage", means["coverage"])
        sizes = {"sources": run["source"].nunique(), "rows": run["row"].nunique()}
        rows.append(row | sizes | {"label": run["label"].iloc[0]})
    return pd.DataFrame(
        rows, columns=["model", "trial_mixes", *SUMMARY, "sources", "rows", "label"]
    )
