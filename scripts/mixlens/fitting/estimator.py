"""Any model of the registry, with its imputation and encoding, as one estimator."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator

from mixlens.core.schema import Law, Schema
from mixlens.fitting.preprocessing import Encoder, MedianImputer
from mixlens.models import Model, Params, get_model


class StrengthModel(BaseEstimator):  # type: ignore[misc]
    """Fits on rows of the feature table, which hold the source and the target too."""

    def __init__(
        self, name: str, schema: Schema, params: Params, seed: int, weighted: bool = False
    ) -> None:
        self.name = name
        self.schema = schema
        self.params = params
        self.seed = seed
        self.weighted = weighted

    @property
    def model(self) -> Model:
        return get_model(self.name)

    def fit(self, rows: pd.DataFrame) -> Self:
        x, y = self.fit_encoding(rows), rows[self.schema.target.name].to_numpy()
        params, options = self.params, dict[str, Any]()
        if self.model.knows_labs:
            params = {"laws": laws_of(self.schema), "seed": self.seed}
            options["sources"] = sources_of(rows)
        elif self.weighted:
            options["sample_weight"] = inverse_frequency_weights(rows[self.schema.balance_by])
        self.regressor_ = self.model.build(params, self.seed)
        self.regressor_.fit(x, y, **options)
        return self

    def fit_encoding(self, rows: pd.DataFrame) -> Any:
        """Learn everything but the regressor, and return the encoded rows."""
        self.imputer_ = MedianImputer(self.schema, self.model.takes_gaps).fit(rows)
        self.encoder_ = Encoder(not self.model.takes_categories, self.model.scaled)
        inputs = self.inputs(rows)
        return inputs if self.model.knows_labs else self.encoder_.fit_transform(inputs)

    def inputs(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Return what the model sees of `rows`, in physical units."""
        if self.model.knows_labs:
            return rows[self.schema.all_names]
        return self.imputer_.transform(rows)

    def encode(self, inputs: pd.DataFrame) -> Any:
        return inputs if self.model.knows_labs else self.encoder_.transform(inputs)

    def predict(self, rows: pd.DataFrame) -> NDArray[np.float64]:
        if self.model.knows_labs:
            return np.asarray(self.regressor_.predict(self.inputs(rows), sources_of(rows)))
        return self.predict_inputs(self.inputs(rows))

    def predict_inputs(self, inputs: pd.DataFrame) -> NDArray[np.float64]:
        """Predict from inputs alone, as for a mix from an unknown lab."""
        return np.asarray(self.regressor_.predict(self.encode(inputs)), dtype=float)


def inverse_frequency_weights(types: pd.Series) -> NDArray[np.float64]:
    weights = 1 / types.map(types.value_counts()).to_numpy(dtype=float)
    return np.asarray(weights / weights.mean())


def laws_of(schema: Schema) -> dict[str, Law]:
    return {name: law for name in schema.all_names if (law := schema[name].law)}


def sources_of(rows: pd.DataFrame) -> NDArray[np.str_] | None:
    return None if rows["source"].hasnans else np.asarray(rows["source"], dtype=str)
