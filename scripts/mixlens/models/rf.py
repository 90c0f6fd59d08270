"""Random forest."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestRegressor

from mixlens.models import Ensemble, Model, Range


def predict_with_first(forest: Any, x: Any, sizes: Sequence[int]) -> list[Any]:
    x = np.asarray(x, dtype=np.float32, order="C")
    totals = np.cumsum([tree.predict(x, check_input=False) for tree in forest.estimators_], axis=0)
    return [totals[size - 1] / size for size in sizes]


MODEL = Model(
    "RF",
    RandomForestRegressor,
    fixed={"n_estimators": 150, "max_features": 0.5},
    space={
        "n_estimators": Range(50, 500),
        "max_depth": Range(3, 20),
        "min_samples_split": Range(2, 10),
        "min_samples_leaf": Range(1, 10),
        "max_features": Range(0.1, 1.0),
    },
    effort=lambda params: params["n_estimators"] / 60,
    ensemble=Ensemble("n_estimators", predict_with_first),
)
