"""Tables about what the explained model has learned."""

import pandas as pd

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
