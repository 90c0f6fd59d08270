"""What is learned from training rows before a model is: medians, levels and scales."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from mixlens.core.expressions import Expression
from mixlens.core.schema import Feature, Schema


class MedianImputer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Fills gaps by each feature's own hierarchy, and returns the schema's inputs."""

    def __init__(self, schema: Schema, keep_gaps: bool = False) -> None:
        self.schema = schema
        self.keep_gaps = keep_gaps

    def fit(self, rows: pd.DataFrame, y: object = None) -> Self:
        self.medians_ = {
            feature.name: [
                rows.groupby(list(keys))[feature.name].median().rename("median")
                for keys in feature.fill_by
                if set(keys) <= set(rows)
            ]
            for feature in self._to_fill()
        }
        self.overall_ = rows[list(self.medians_)].median()
        return self

    def transform(self, rows: pd.DataFrame) -> pd.DataFrame:
        rows = rows.copy()
        for feature in self._to_fill():
            values = rows[feature.name]
            if not values.hasnans:
                continue
            if feature.recompute:
                values = values.fillna(self._recompute(feature, rows))
            for medians in self.medians_[feature.name]:
                keys = list(medians.index.names)
                values = values.fillna(rows[keys].join(medians, on=keys)["median"])
            rows[feature.name] = values.fillna(self.overall_[feature.name])
        # A feature that no training row states carries nothing, so any constant will do.
        unstated = self.overall_.index[self.overall_.isna()]
        return rows[self.schema.input_names].fillna(dict.fromkeys(unstated, 0))

    def _to_fill(self) -> list[Feature]:
        numeric = (f for f in (*self.schema.helpers, *self.schema.inputs) if not f.categorical)
        wanted = [f for f in numeric if f.always_fill or not self.keep_gaps]
        return sorted(wanted, key=lambda feature: bool(feature.recompute))

    @staticmethod
    def _recompute(feature: Feature, rows: pd.DataFrame) -> pd.Series:
        expression = Expression(feature.recompute)
        return expression(rows.reindex(columns=expression.columns))


class Encoder(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns inputs into what a regressor takes. Users' column names never reach a library.

    `owners_` holds the position of the input that each encoded column came from.
    """

    def __init__(self, one_hot: bool = True, scale: bool = False) -> None:
        self.one_hot = one_hot
        self.scale = scale

    def fit(self, inputs: pd.DataFrame, y: object = None) -> Self:
        numeric = np.array([dtype.kind == "f" for dtype in inputs.dtypes])
        self.numbers_, self.categories_ = np.flatnonzero(numeric), np.flatnonzero(~numeric)
        self.owners_ = np.arange(inputs.shape[1])
        if self.one_hot:
            widths = inputs.iloc[:, self.categories_].nunique().to_numpy(dtype=int)
            self.owners_ = np.r_[np.repeat(self.categories_, widths), self.numbers_]
            steps = (
                (OneHotEncoder(handle_unknown="ignore", sparse_output=False), self.categories_),
                (StandardScaler(with_mean=self.scale, with_std=self.scale), self.numbers_),
            )
            self.steps_ = [
                (step.fit(inputs.iloc[:, columns].to_numpy()), columns)
                for step, columns in steps
                if len(columns)
            ]
        return self

    def transform(self, inputs: pd.DataFrame) -> Any:
        if not self.one_hot:
            return inputs.set_axis([f"x{position}" for position in self.owners_], axis=1)
        return np.hstack(
            [step.transform(inputs.iloc[:, columns].to_numpy()) for step, columns in self.steps_]
        )
