"""LightGBM."""

from typing import Any

from lightgbm import LGBMRegressor

from mixlens.models import Ensemble, Model, Range

USUAL_LEAF_ROWS = 20
FEWEST_LEAVES = 4


class SmallTableLightGBM(LGBMRegressor):
    """LightGBM's leaves of 20 rows cannot split a small table, so by default they shrink to fit."""

    def fit(self, x: Any, y: Any, **options: Any) -> Any:  # type: ignore[override]
        if self.min_child_samples is None:
            self.min_child_samples = max(1, min(USUAL_LEAF_ROWS, len(y) // FEWEST_LEAVES))
        return super().fit(x, y, **options)


MODEL = Model(
    "LightGBM",
    SmallTableLightGBM,
    base={
        "n_jobs": 1,
        "verbose": -1,
        "deterministic": True,
        "force_col_wise": True,
        "min_child_samples": None,
    },
    fixed={
        "n_estimators": 400,
        "learning_rate": 0.05,
        "num_leaves": 15,
        "min_child_samples": 5,
        "colsample_bytree": 0.8,
    },
    space={
        "learning_rate": Range(0.01, 0.3, log=True),
        "n_estimators": Range(100, 2000),
        "max_depth": Range(3, 10),
        "num_leaves": Range(20, 100),
        "min_child_samples": Range(5, 50),
    },
    effort=lambda params: params["n_estimators"] / 700,
    ensemble=Ensemble(
        "n_estimators",
        lambda model, x, sizes: [
            model.booster_.predict(x, num_iteration=n, num_threads=1) for n in sizes
        ],
    ),
    takes_gaps=True,
)
