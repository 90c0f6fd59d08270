"""Tables about what the explained model has learned, and about the formula."""

import numpy as np
import pandas as pd

from mixlens.analysis.explain.thresholds import breakpoints, zero_crossing
from mixlens.core.schema import Schema
from mixlens.outputs.catalogue import output


@output("Explanation")
def importance(shap: pd.DataFrame) -> pd.DataFrame:
    """Each input's mean absolute SHAP value and its share of the total. These are associations
    that the model has learned, not causes."""
    means = shap["shap"].abs().groupby(shap["feature"], sort=False).mean()
    table = means.sort_values(ascending=False, kind="stable").reset_index(name="mean_abs_shap")
    return table.assign(
        share_pct=100 * table["mean_abs_shap"] / (means.sum() or 1), label=shap["label"].iloc[0]
    )


@output("Explanation")
def thresholds(curves: pd.DataFrame, shap: pd.DataFrame, schema: Schema) -> pd.DataFrame:
    """Thresholds of the top inputs: the corners of a broken line fitted to the partial dependence,
    and the value at which the SHAP values change sign."""
    rows = []
    for label, curve in curves.dropna(subset="value").groupby("feature", sort=False):
        feature = schema[str(label)]
        points = shap[shap["feature"] == label].dropna(subset="value")
        logarithmic = feature.log_axis and points["value"].min() > 0
        forward, back = (np.log, np.exp) if logarithmic else (np.positive, np.positive)
        for corner in breakpoints(forward(curve["value"].to_numpy()), curve["effect"].to_numpy()):
            rows.append((label, "breakpoint", back(corner), feature.unit, ""))
        if crossing := zero_crossing(
            forward(points["value"].to_numpy()), points["shap"].to_numpy()
        ):
            above = "higher" if crossing[1] else "lower"
            rows.append((label, "zero crossing", back(crossing[0]), feature.unit, above))
    return pd.DataFrame(rows, columns=["feature", "kind", "value", "unit", "prediction_above"])


@output("Explanation", "scm")
def interaction_pairs(interactions: pd.DataFrame) -> pd.DataFrame:
    """The mean absolute SHAP interaction value of each pair of inputs, from a tree model. They
    show where the model is not additive, not chemical interactions."""
    sizes = interactions.assign(
        mean_abs_interaction=interactions["interaction"].astype(float).abs()
    )
    pairs = sizes.groupby(["feature", "partner", "label"], as_index=False, sort=False)
    return (
        pairs[["mean_abs_interaction"]].mean().sort_values("mean_abs_interaction", ascending=False)
    )


@output("Formula")
def formula(front: pd.DataFrame) -> pd.DataFrame:
    """Formulas found by symbolic regression on all rows, from short to accurate. Held-out scores
    come from repeating the search inside each fold. A gap in an input takes its median, and a
    value beyond the stated range takes the nearest end."""
    return front


@output("Formula")
def formula_predictions(formula_rows: pd.DataFrame) -> pd.DataFrame:
    """The chosen formula's variables and its value for each mix. It was fitted to these rows."""
    return formula_rows
