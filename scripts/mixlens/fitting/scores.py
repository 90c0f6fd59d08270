"""R², RMSE and MAE of held-out predictions, and their spread over resampled sources."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import stdtrit

from mixlens.core.runs import Setting, Validation, Variant
from mixlens.fitting.choice import contenders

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


def untuned_runs(table: pd.DataFrame, validation: str, variant: str = Variant.MAIN) -> pd.DataFrame:
    """Return the rows of predictions or scores in which the models compete on equal terms."""
    return table[
        table["setting"].isin([Setting.DEFAULT, Setting.FIXED])
        & (table["validation"] == validation)
        & (table["variant"] == variant)
    ]


def ranking(
    scores: pd.DataFrame, validation: str = Validation.CV, variant: str = Variant.MAIN
) -> list[str]:
    """Order the contenders in a table of scores by their untuned RMSE."""
    runs = untuned_runs(scores, validation, variant)
    return contenders(runs.sort_values(["rmse", "model"])["model"])


def best_model(scores: pd.DataFrame) -> str:
    """Name "the best" model, which is the one that is explained. The test set has no say."""
    return ranking(scores)[0]


def rank_models(predictions: pd.DataFrame, variant: str = Variant.MAIN) -> list[str]:
    return ranking(summarise(predictions), variant=variant)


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


def jackknife_margin(
    left_out: NDArray[np.float64], informative: int | None = None
) -> NDArray[np.float64]:
    """Return half the interval of an estimate, from its values with each group left out in turn.

    With a dozen groups of unequal size, this keeps its confidence where percentiles fall short.
    If only some of the groups bear on the estimate, `informative` is their number.
    """
    groups = len(left_out)
    freedom = min(groups, informative or groups) - 1
    spread = np.sqrt((groups - 1) * left_out.var(axis=0))
    return np.asarray(stdtrit(freedom, (1 + CONFIDENCE) / 2) * spread)


def between(name: str, centre: float, margin: float) -> dict[str, float]:
    return {name: centre, f"{name}_low": centre - margin, f"{name}_high": centre + margin}


def score_intervals(predictions: pd.DataFrame, groups: Iterable[object], seed: int) -> pd.Series:
    measured = predictions["measured"] - predictions["measured"].mean()
    squared = (predictions["predicted"] - predictions["measured"]) ** 2
    terms = pd.DataFrame({"error": squared, "y": measured, "y2": measured**2})
    means = resampled_means(terms, groups, seed)
    variance = (means["y2"] - means["y"] ** 2).where(lambda v: v > 1e-12 * measured.var())
    r2 = 1 - means["error"] / variance
    return pd.Series(interval("r2", r2) | interval("rmse", means["error"] ** 0.5))
