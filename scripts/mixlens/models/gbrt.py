"""Gradient-boosted regression trees."""

from collections.abc import Sequence
from typing import Any

from sklearn.ensemble import GradientBoostingRegressor

from mixlens.models import Ensemble, Model, Params, Range

DEEPEST = 20


def predict_with_first(model: Any, x: Any, sizes: Sequence[int]) -> list[Any]:
    return [stage for size, stage in enumerate(model.staged_predict(x), 1) if size in sizes]


def effort(params: Params) -> Any:
    depth = DEEPEST if params["max_depth"] is None else params["max_depth"]
    return params["n_estimators"] * (1 + depth / 10) / 250


MODEL = Model(
    "GBRT",
    GradientBoostingRegressor,
    fixed={"n_estimators": 300, "learning_rate": 0.05, "max_depth": 4, "subsample": 0.8},
    space={
        "learning_rate": Range(0.01, 0.3, log=True),
        "n_estimators": Range(50, 500),
        "max_depth": Range(3, DEEPEST),
        "min_samples_split": Range(2, 10),
        "min_samples_leaf": Range(1, 10),
    },
    effort=effort,
    ensemble=Ensemble("n_estimators", predict_with_first),
)
