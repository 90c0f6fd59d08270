"""SHAP values, interaction values and partial dependence of a study's model, as tidy tables."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone

from mixlens.analysis.explain.permutation import permutation_shap, predictions_per_row
from mixlens.analysis.regression import Floats
from mixlens.core.runs import Role
from mixlens.data.dataset import Dataset
from mixlens.fitting.estimator import StrengthModel

GRID_POINTS = 40
MAX_LEVELS = 12
WORK = 1e9
"""The most that explaining may cost, in comparisons of one row with one training row."""
WORK_PER_NODE = 20
FEWEST_ROWS = 100


class Subject(NamedTuple):
    """A fitted model, with the inputs that it was fitted on and those that it is to explain."""

    model: StrengthModel
    training: pd.DataFrame
    inputs: pd.DataFrame


def subjects(model: StrengthModel, data: Dataset, max_rows: int) -> Iterator[Subject]:
    """With a test set, explain one model over all rows. Without, each fold's on its own rows."""
    if (data.folds["role"] == Role.TEST).any():
        parts = [(data.training, data.features)]
    else:
        parts = [(split.train, split.held_out) for split in data.cv_splits()]
    for train, rows in parts:
        fitted = clone(model).fit(train)
        affordable = max(FEWEST_ROWS, int(WORK / _work_per_row(fitted, train)))
        if len(rows) > (share := max(1, min(max_rows, affordable) // len(parts))):
            rows = rows[rows.index.isin(rows.sample(share, random_state=model.seed).index)]
        yield Subject(fitted, fitted.inputs(train), fitted.inputs(rows))


def shap_table(subject: Subject) -> pd.DataFrame:
    """Return a row per mix and input. A mix's `base` and `shap` values add up to `prediction`."""
    model, training, inputs = subject
    if model.model.ensemble:
        values = _tree_values(model, inputs, "ShapValues") @ _membership(model)
    else:
        values = permutation_shap(model.predict_inputs, inputs, training, model.seed)
    prediction = model.predict_inputs(inputs)
    mixes = {"row": inputs.index, "prediction": prediction, "base": prediction - values.sum(axis=1)}
    return pd.concat(
        pd.DataFrame(mixes).assign(feature=name, shap=values[:, i], **_stated(inputs[name]))
        for i, name in enumerate(inputs)
    ).assign(model=model.name, label=model.model.label)


def interaction_table(subject: Subject) -> pd.DataFrame:
    """Return a row per mix and pair of inputs, with both halves of the pair's interaction."""
    model, _, inputs = subject
    membership = _membership(model)
    values = membership.T @ _tree_values(model, inputs, "ShapInteractionValues") @ membership
    first, second = np.triu_indices(inputs.shape[1], 1)
    table = {
        "row": inputs.index.repeat(len(first)),
        "feature": np.tile(inputs.columns[first], len(inputs)),
        "partner": np.tile(inputs.columns[second], len(inputs)),
        "interaction": 2 * values[:, first, second].ravel(),
    }
    return pd.DataFrame(table).assign(label=model.model.label)


def partial_dependence(explained: list[Subject], name: str) -> pd.DataFrame:
    """Return the mean prediction with one input held at each value, less the overall mean."""
    seen = pd.concat([subject.inputs[name] for subject in explained]).dropna()
    if seen.dtype.kind == "f":
        grid = seen.quantile(np.linspace(0, 1, GRID_POINTS), "nearest").drop_duplicates().dropna()
    else:
        grid = seen.value_counts().index[:MAX_LEVELS].sort_values().to_series()
    changes = []
    for model, _, inputs in explained:
        held = pd.concat([inputs, *(inputs.assign(**{name: v}) for v in grid)], ignore_index=True)
        predictions = model.predict_inputs(held).reshape(-1, len(inputs))
        changes.append(predictions[1:] - predictions[0])
    effect = np.hstack(changes).mean(axis=1)
    return pd.DataFrame({"feature": name, "effect": effect} | _stated(grid))


def _work_per_row(model: StrengthModel, train: pd.DataFrame) -> int:
    """Kernels and unpruned forests grow with the training rows. A booster's trees do not."""
    if not model.model.ensemble:
        return predictions_per_row(len(model.schema.inputs)) * len(train)
    trees = np.ravel(getattr(model.regressor_, "estimators_", []))
    return 1 + WORK_PER_NODE * sum(tree.tree_.node_count for tree in trees)


def _stated(values: pd.Series) -> dict[str, Any]:
    """Put a number under `value` and a category under `level`, so that each column has one type."""
    if values.dtype.kind == "f":
        return {"value": values.to_numpy(), "level": ""}
    return {"value": np.nan, "level": values.to_numpy()}


def _membership(model: StrengthModel) -> Floats:
    """Return the matrix that sums one-hot columns back into their input."""
    return np.asarray(np.eye(len(model.schema.inputs))[model.encoder_.owners_])


def _tree_values(model: StrengthModel, inputs: pd.DataFrame, kind: str) -> Floats:
    x = model.encode(inputs)
    if hasattr(model.regressor_, "tree_shap"):
        return np.asarray(model.regressor_.tree_shap(x, kind))
    import shap  # Slow to import, and not every model needs it.

    explainer = shap.TreeExplainer(model.regressor_)
    method = explainer.shap_values if kind == "ShapValues" else explainer.shap_interaction_values
    return np.asarray(method(x), dtype=float)
