"""Whether a mix lies among those that a model has learned from, and which of them are nearest."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.metrics import pairwise_distances
from sklearn.neighbors import NearestNeighbors

from mixlens.core.schema import NOT_STATED, Feature, Schema
from mixlens.fitting.preprocessing import Encoder, MedianImputer

NEIGHBOURS = 3
USUAL_SHARE = 0.95
SAMPLE_ROWS = 300


class Domain:
    def __init__(self, features: pd.DataFrame, schema: Schema) -> None:
        self._features = features
        self._schema = replace(schema, inputs=(*schema.inputs, *schema.extras))
        self._imputer = MedianImputer(self._schema).fit(features)
        self._encoder = Encoder(scale=True).fit(self._on_even_scales(features))
        self._points = self._encode(features)
        self._index = NearestNeighbors(n_neighbors=NEIGHBOURS).fit(self._points)
        self._reach = self._usual_distance()

    @property
    def typical_row(self) -> object:
        """The most complete of the rows nearest to the middle of the data."""
        distance = np.abs(self._points - np.median(self._points, axis=0)).sum(axis=1)
        gaps = self._features[self._schema.input_names].isna().sum(axis=1)
        return self._features.index[np.lexsort((distance, gaps))[0]]

    def nearest(self, rows: pd.DataFrame) -> NDArray[np.intp]:
        """Return the positions of each row's nearest training rows."""
        return np.asarray(self._index.kneighbors(self._encode(rows), return_distance=False))

    def why_outside(self, rows: pd.DataFrame) -> pd.Series:
        """Return each row's reasons, or an empty text if it is inside."""
        reasons: dict[object, list[str]] = {row: [] for row in rows.index}
        schema = self._schema
        kinds = [schema[schema.balance_by]] if schema.balance_by else []
        for feature in (*schema.inputs, *kinds):
            for row, reason in self._beyond_range(feature, rows[feature.name]):
                reasons[row].append(f"{feature.name} {reason}")
        for feature in schema.absent:
            if feature.absent_means_zero:
                for row in rows.index[rows[feature.name] > 0]:
                    reasons[row].append(f"the data have no mix with {feature.name} above 0")
        distance = self._index.kneighbors(self._encode(rows), 1)[0][:, 0]
        for row in rows.index[distance > self._reach]:
            reasons[row] = reasons[row] or ["no mix in the data combines the inputs like this"]
        return pd.Series({row: "; ".join(texts) for row, texts in reasons.items()}, dtype="str")

    def _beyond_range(self, feature: Feature, values: pd.Series) -> Iterator[tuple[object, str]]:
        seen = self._features[feature.name]
        if feature.categorical:
            for row, level in values[~values.isin(seen)].items():
                yield row, "is missing" if level == NOT_STATED else f"{level} is not in the data"
            return
        low, high = seen.min(), seen.max()
        for row, value in values[(values < low) | (values > high)].items():
            yield row, f"{value:.4g} is outside {low:.4g} to {high:.4g}"
        for row in values.index[values.isna() & (not seen.hasnans)]:
            yield row, "is missing"

    def _on_even_scales(self, rows: pd.DataFrame) -> pd.DataFrame:
        inputs = self._imputer.transform(rows)
        for feature in self._schema.inputs:
            if feature.log_axis and (floor := self._features[feature.name].min()) > 0:
                inputs[feature.name] = np.log(inputs[feature.name].clip(lower=floor))
        return inputs

    def _encode(self, rows: pd.DataFrame) -> NDArray[np.float64]:
        return np.asarray(self._encoder.transform(self._on_even_scales(rows)))

    def _usual_distance(self) -> float:
        """How far a held-out source's mixes lay from the rest: the distance that was validated."""
        sources = self._features["source"]
        labs = sources.factorize()[0] if sources.nunique() > 1 else np.arange(len(sources))
        sample = np.unique(np.linspace(0, len(labs) - 1, SAMPLE_ROWS).astype(int))
        distances = pairwise_distances(self._points[sample], self._points)
        distances[labs[sample, None] == labs] = np.inf
        return float(np.quantile(distances.min(axis=1), USUAL_SHARE)) + 1e-6
