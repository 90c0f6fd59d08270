"""For the scripts that work on the best of several models."""

import pandas as pd

from mixlens.core.runs import Variant
from mixlens.core.schema import Schema
from mixlens.fitting.choice import Choice
from mixlens.fitting.estimator import StrengthModel
from mixlens.fitting.scores import rank_models


def ranked_models(
    choices: list[Choice], fits: pd.DataFrame, schema: Schema, seed: int, weighted: bool = False
) -> list[StrengthModel]:
    """Return the `choices`, unfitted, best first by the cross-validation in their `fits`."""
    params = {choice.name: choice.params for choice in choices}
    names = list(params)
    if len(names) > 1:
        names = rank_models(fits, Variant.WEIGHTED if weighted else Variant.MAIN)
    return [StrengthModel(name, schema, params[name], seed, weighted) for name in names]
