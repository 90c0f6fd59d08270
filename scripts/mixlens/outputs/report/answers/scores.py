"""What several answers read from the table of scores."""

from collections.abc import Iterator

import pandas as pd

from mixlens.core.runs import Validation, Variant
from mixlens.fitting.scores import untuned_runs
from mixlens.models import BASELINE, RECOMMENDED
from mixlens.outputs.report.content import Part
from mixlens.outputs.words import listed, span

WHERE: dict[str, str] = {
    Validation.CV: "in cross-validation",
    Validation.TEST: "on the test set",
    Validation.NEW_SOURCE: "in new labs",
    Validation.NEW_MIX: "on new mixes",
}
TIE, WORTHWHILE = 1e-6, 0.1


def untuned_scores(part: Part, validation: str) -> pd.DataFrame:
    """Return a row for each model, and one for guessing the average."""
    metrics = part.table("metrics")
    return untuned_runs(metrics, validation).set_index("model") if len(metrics) else metrics


def recommended_scores(part: Part) -> pd.Series:
    """Return its scores on the holdout. It predicts even where the study compares only others."""
    scores = untuned_scores(part, part.data.holdout)
    return (
        scores.loc[RECOMMENDED] if RECOMMENDED in scores.index else part.table("coverage").iloc[0]
    )


def beats_guessing(rmse: float, scores: pd.DataFrame) -> bool:
    return bool(rmse < scores.at[BASELINE, "rmse"] * (1 - TIE))


def shortfall(rmse: float, scores: pd.DataFrame) -> str:
    """Say so if an error is near that of guessing the average, or above it."""
    if not beats_guessing(rmse, scores):
        return "no better"
    return "little better" if rmse > (1 - WORTHWHILE) * scores.at[BASELINE, "rmse"] else ""


def useless_models(part: Part, validation: str) -> Iterator[str]:
    scores = untuned_scores(part, validation)
    informed = untuned_runs(part.table("metrics"), validation, Variant.INFORMED)
    errors = pd.concat([scores.drop(BASELINE), informed]).groupby("label", sort=False)["rmse"].min()
    if labels := [str(label) for label, rmse in errors.items() if not beats_guessing(rmse, scores)]:
        yield f"No better than guessing the average {WHERE[validation]}: {listed(labels)}."


def model_name(model: str, label: str) -> str:
    """Name a model inside a sentence."""
    return {RECOMMENDED: "the recommended model", BASELINE: "guessing the average"}.get(
        model, label
    )


def between(row: pd.Series, column: str) -> str:
    """Word the interval of a column, if it has one."""
    low, high = row.get(f"{column}_low"), row.get(f"{column}_high")
    return "" if pd.isna(low) else f" (95% interval {span(low, high)})"
