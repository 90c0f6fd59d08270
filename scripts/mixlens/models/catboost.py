"""CatBoost, which takes categories as they are."""

from typing import Any

from catboost import CatBoostRegressor, Pool

from mixlens.models import Ensemble, Model, Range


class OneThreadCatBoost(CatBoostRegressor):  # type: ignore[misc]
    """CatBoost takes every core to read, predict and explain, whatever it was built with."""

    def fit(self, x: Any, y: Any, sample_weight: Any = None) -> Any:
        return super().fit(_pool(x, label=y, weight=sample_weight))

    def predict(self, x: Any, ntree_end: int = 0) -> Any:
        return super().predict(_pool(x), ntree_end=ntree_end, thread_count=1)

    def tree_shap(self, x: Any, kind: str) -> Any:
        values = self.get_feature_importance(_pool(x), type=kind, thread_count=1)
        return values[:, :-1] if values.ndim == 2 else values[:, :-1, :-1]  # The last is the base.


def _pool(x: Any, **options: Any) -> Pool:
    return Pool(x, cat_features=list(x.select_dtypes(exclude="number")), thread_count=1, **options)


MODEL = Model(
    "CatBoost",
    OneThreadCatBoost,
    base={"thread_count": 1, "verbose": 0, "allow_writing_files": False},
    fixed={"iterations": 400, "learning_rate": 0.08, "depth": 5, "border_count": 64},
    space={
        "learning_rate": Range(0.01, 0.3, log=True),
        "depth": Range(4, 10),
        "l2_leaf_reg": Range(1.0, 10.0),
        "border_count": Range(50, 255),
        "iterations": Range(100, 2000),
    },
    effort=lambda params: params["iterations"] * (1 + 2 ** params["depth"] / 40) / 400,
    ensemble=Ensemble(
        "iterations",
        lambda model, x, sizes: [model.predict(x, n) for n in sizes],
        parts_are_exact=False,
    ),
    takes_gaps=True,
    takes_categories=True,
)
