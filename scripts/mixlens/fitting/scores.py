"""R², RMSE and MAE of held-out predictions, and their spread over resampled sources."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mixlens.core.runs import Validation, Variant

RUN = ["model", "label", "setting", "variant"]
SCORES = ["r2", "rmse", "mae"]
RESAMPLES = 1000
CONFIDENCE = 0.95


def score(predictions: pd.DataFrame) -> pd.Series:
    """
    >>> score(pd.DataFrame({"measured": [1.0, 3.0], "predicted": [1.5, 2.5]})).to_dict()
    {'r2': 0.75, 'rmse': 0.5, 'mae': 0.5}
    """
    error = predictions["predicted"] - predictions["measured"]
    variance, squared = predictions["measured"].var(ddof=0), (error**2).mean()
    r2 = 1 - squared / variance if variance > 0 else np.nan
    return pd.Series({"r2": r2, "rmse": np.sqrt(squared), "mae": error.abs().mean()})


def score_folds(predictions: pd.DataFrame) -> pd.DataFrame:
    return predictions.groupby([*RUN, "validation", "fold"], sort=False).apply(score).reset_index()


def summarise(predictions: pd.DataFrame) -> pd.DataFrame:
    """Score `cv` as the mean over folds, and the other validations over all rows at once."""
    pooled = predictions.assign(
        fold=predictions["fold"].where(predictions["validation"] == Validation.CV, -1)
    )
    return (
        score_folds(pooled).groupby([*RUN, "validation"], sort=False, as_index=False)[SCORES].mean()
    )


def rank_models(predictions: pd.DataFrame, variant: str = Variant.MAIN) -> list[str]:
    """Order models by cross-validated RMSE. The test set has no say."""
    chosen = predictions[
        (predictions["validation"] == Validation.CV) & (predictions["variant"] == variant)
    ]
    return list(summarise(chosen).sort_values("rmse", kind="stable")["model"])


def resampled_means(values: pd.DataFrame, groups: Iterable[object], seed: int) -> pd.DataFrame:
    """Return the column means of each resample of whole groups."""
    grouped = values.groupby(np.asarray(groups))
    totals, sizes = grouped.sum(), grouped.size().to_numpy()
    counts = resample_counts(len(sizes), seed)
    return pd.DataFrame(
        counts @ totals.to_numpy() / (counts @ sizes)[:, None], columns=totals.columns
    )


def resample_counts(groups: int, seed: int) -> NDArray[np.int64]:
    """Return how often each group is drawn in each resample."""
    return np.random.default_rng(seed).multinomial(groups, np.full(groups, 1 / groups), RESAMPLES)


def interval(name: str, samples: "pd.Series | NDArray[np.float64]") -> dict[str, float]:
    low, high = pd.Series(samples).quantile([(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    return {f"{name}_low": low, f"{name}_high": high}


def score_intervals(predictions: pd.DataFrame, groups: Iterable[object], seed: int) -> pd.Series:
    measured = predictions["measured"] - predictions["measured"].mean()
    squared = (predictions["predicted"] - predictions["measured"]) ** 2
    terms = pd.DataFrame({"error": squared, "y": measured, "y2": measured**2})
    means = resampled_means(terms, groups, seed)
    variance = (means["y2"] - means["y"] ** 2).where(lambda v: v > 1e-12 * measured.var())
    r2 = 1 - means["error"] / variance
    return pd.Series(interval("r2", r2) | interval("rmse", means["error"] ** 0.5))
