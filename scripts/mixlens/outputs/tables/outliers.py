"""The UHPC paper's three looks at outliers."""

import pandas as pd
from sklearn.compose import TransformedTargetRegressor
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from mixlens.core.settings.preparation import Auditing
from mixlens.data import audit as checks
from mixlens.data.dataset import Dataset
from mixlens.fitting.preprocessing import Encoder, MedianImputer
from mixlens.outputs.catalogue import output


@output("Data", "uhpc", "custom")
def outliers(data: Dataset, audit: Auditing, seed: int) -> pd.DataFrame:
    """Rows whose result stands out by the interquartile range, by its z-score, or by the z-score
    of its out-of-fold residual under a small neural network. All of them are kept."""
    network = MLPRegressor(hidden_layer_sizes=32, alpha=1, solver="lbfgs", random_state=seed)
    model = make_pipeline(
        MedianImputer(data.schema),
        Encoder(scale=True),
        TransformedTargetRegressor(network, transformer=StandardScaler()),
    )
    folds = KFold(shuffle=True, random_state=seed)
    residual = data.target - cross_val_predict(model, data.features, data.target, cv=folds)
    by_value, by_residual = (checks.outliers(v, audit) for v in (data.target, residual))
    flags = pd.DataFrame(
        {"by_iqr": by_value["IQR"], "by_z": by_value["z-score"], "by_mlp": by_residual["z-score"]}
    )
    rows = {"source": data.features["source"], "measured": data.target, "residual": residual}
    return pd.DataFrame(rows).join(flags)[flags.any(axis=1)].reset_index()
