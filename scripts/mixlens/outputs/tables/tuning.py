"""Tables about the searches for parameters."""

import json

import pandas as pd

from mixlens.core.runs import Setting, Validation, Variant
from mixlens.fitting.scores import SCORES
from mixlens.outputs.catalogue import output


@output("Models")
def tuning(searches: pd.DataFrame) -> pd.DataFrame:
    """Each search's CPU time and best parameters. Its RMSE is a selection score."""
    return searches.loc[searches["best"], ["model", "seconds", "cv_rmse", "params"]]


@output("Models")
def search_ranges(searches: pd.DataFrame) -> pd.DataFrame:
    """The range that each search was allowed, the best value, and the values that it really
    tried. The fast search prefers cheap fits, so it may use little of a range. It also scores the
    first trees of each ensemble, so the best number of trees may lie below those tried."""
    rows = []
    for model, candidates in searches.groupby("model", sort=False):
        best = json.loads(candidates.loc[candidates["best"], "params"].item())
        fitted = pd.DataFrame(map(json.loads, candidates["fitted"]))
        for name, (low, high, log) in json.loads(candidates["space"].iloc[0]).items():
            tried = fitted[name].agg(["min", "median", "max"])
            rows.append((model, name, low, high, "log" if log else "linear", best[name], *tried))
    allowed = ["model", "parameter", "low", "high", "scale", "best"]
    return pd.DataFrame(rows, columns=[*allowed, "tried_low", "tried_median", "tried_high"])


@output("Models")
def tuning_gain(metrics: pd.DataFrame, tuning: pd.DataFrame) -> pd.DataFrame:
    """What tuning gained on the test set, which no search saw. A negative gain is a loss."""
    test = metrics[
        (metrics["validation"] == Validation.TEST) & (metrics["variant"] == Variant.MAIN)
    ]
    is_tuned = test["setting"] == Setting.TUNED
    before, after = (test.loc[rows, ["model", *SCORES]] for rows in (~is_tuned, is_tuned))
    table = before.merge(after, on="model", suffixes=("_untuned", "_tuned"))
    table["r2_gain"] = table["r2_tuned"] - table["r2_untuned"]
    table["rmse_gain_pct"] = 100 * (1 - table["rmse_tuned"] / table["rmse_untuned"])
    return table.merge(tuning[["model", "seconds"]])
