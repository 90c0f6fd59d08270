"""A custom study's columns are its features, apart from those that it derives."""

import pandas as pd

from mixlens.core.expressions import Expression
from mixlens.core.findings import Findings
from mixlens.core.schema import Schema
from mixlens.core.settings.preparation import Auditing, Preparation


def impute(mixes: pd.DataFrame, preparation: Preparation, log: Findings) -> pd.DataFrame:
    return mixes


select = tidy = impute


def fuse(mixes: pd.DataFrame, preparation: Preparation) -> pd.DataFrame:
    features = mixes.copy()
    for name, text in preparation.derived.items():
        features[name] = Expression(text)(features)
    return features


def masses(mixes: pd.DataFrame, preparation: Preparation, scaled: bool = True) -> pd.DataFrame:
    """No column is known to be a material."""
    return pd.DataFrame(index=mixes.index)


def audit(mixes: pd.DataFrame, limits: Auditing, log: Findings) -> None:
    """Nothing is known about the columns, so the checks common to all recipes must do."""


def vary(
    mixes: pd.DataFrame, column: str, values: pd.Series, preparation: Preparation
) -> pd.DataFrame:
    return mixes.assign(**{column: values})


def methods(preparation: Preparation, schema: Schema) -> str:
    return ""
