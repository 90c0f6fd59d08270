"""XGBoost. The UHPC paper has no ranges for it, so they follow those of its other boosters."""

from xgboost import XGBRegressor

from mixlens.models import Ensemble, Model, Range

MODEL = Model(
    "XGBoost",
    XGBRegressor,
    base={"n_jobs": 1},
    fixed={
        "n_estimators": 400,
        "learning_rate": 0.05,
        "max_depth": 4,
        "subsample": 0.8,
        "colsample_bytree": 0.8,
    },
    space={
        "learning_rate": Range(0.01, 0.3, log=True),
        "n_estimators": Range(100, 2000),
        "max_depth": Range(3, 10),
        "min_child_weight": Range(1, 10),
        "subsample": Range(0.5, 1.0),
    },
    effort=lambda params: params["n_estimators"] / 300,
    ensemble=Ensemble(
        "n_estimators",
        lambda model, x, sizes: [model.predict(x, iteration_range=(0, n)) for n in sizes],
    ),
    takes_gaps=True,
)
