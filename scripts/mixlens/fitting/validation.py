"""The one cross-validation loop, and the sensitivity runs that reuse it."""

import time
from collections.abc import Callable, Iterable
from dataclasses import replace

import pandas as pd
from sklearn.base import clone

from mixlens.data.dataset import Dataset, Split
from mixlens.data.folds import MIN_ROWS_PER_FOLD
from mixlens.fitting.estimator import StrengthModel
from mixlens.recipes import Sensitivity


class UnsupportedError(Exception):
    """The data cannot support a run. The message says why."""


def cross_validate(
    model: StrengthModel,
    splits: Iterable[Split],
    retune: Callable[[pd.DataFrame], StrengthModel] | None = None,
) -> pd.DataFrame:
    """Fit afresh on each split's training rows, and return the held-out predictions."""
    tables = []
    for validation, fold, train, held_out in splits:
        start = time.process_time()
        fitted = (retune(train) if retune else clone(model)).fit(train)
        table = {
            "validation": validation,
            "fold": fold,
            "row": held_out.index,
            "measured": held_out[model.schema.target.name].to_numpy(),
            "predicted": fitted.predict(held_out),
            "seconds": time.process_time() - start,
        }
        tables.append(pd.DataFrame(table))
    return pd.concat(tables, ignore_index=True).assign(model=model.name, label=model.model.label)


def run_sensitivity(model: StrengthModel, data: Dataset, run: Sensitivity) -> pd.DataFrame:
    schema = data.schema
    family = [feature for feature in schema.inputs if feature.family == run.family]
    if not family:
        raise UnsupportedError(f"the study has no {run.family}")
    gaps = data.features[[feature.name for feature in family]].isna().any(axis=1)
    if run.change != "removed" and not gaps.any():
        raise UnsupportedError(f"no {run.family} is missing, so it would repeat the weighted run")

    match run.change:
        case "removed":
            schema = replace(schema, inputs=tuple(f for f in schema.inputs if f not in family))
        case "filled":
            if not model.model.takes_gaps:
                raise UnsupportedError(f"{model.model.label} has its {run.family} imputed already")
            inputs = (replace(f, always_fill=f.always_fill or f in family) for f in schema.inputs)
            schema = replace(schema, inputs=tuple(inputs))
        case "complete rows only":
            sizes = (~gaps).groupby(data.folds["fold"]).sum().drop(-1, errors="ignore")
            if sizes.min() < MIN_ROWS_PER_FOLD:
                complete = (~gaps).sum()
                raise UnsupportedError(f"{complete} rows with complete {run.family} are too few")
            data = Dataset(data.features[~gaps], data.folds[~gaps], schema)
    return cross_validate(clone(model).set_params(schema=schema), data.cv_splits())
