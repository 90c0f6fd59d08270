"""The one cross-validation loop, and the runs that reuse it."""

import time
from collections.abc import Callable, Iterable
from dataclasses import replace

import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import clone

from mixlens.core.runs import Validation, Variant
from mixlens.core.schema import Schema
from mixlens.data.dataset import Dataset, Split
from mixlens.data.folds import MIN_ROWS_PER_FOLD
from mixlens.fitting.choice import Choice
from mixlens.fitting.estimator import StrengthModel
from mixlens.fitting.scores import rank_models
from mixlens.models import BASELINE
from mixlens.recipes import Sensitivity


class UnsupportedError(Exception):
    """The data cannot support a run. The message says why."""


def cross_validate(
    model: StrengthModel,
    splits: Iterable[Split],
    retune: Callable[[pd.DataFrame], StrengthModel] | None = None,
) -> pd.DataFrame:
    """Fit afresh on each split's training rows, and return the held-out predictions.

    No model is told which lab a scored row comes from, and under the paper's protocol all see the
    paper's inputs alone.
    """
    tables = []
    for split in splits:
        start, train, held_out = time.process_time(), split.train, split.held_out
        if split.validation != Validation.NEW_SOURCE:
            train, held_out = train.assign(source=None), held_out.assign(source=None)
        fitted = retune(train) if retune else clone(model)
        if split.validation in (Validation.CV, Validation.TEST):
            fitted.set_params(schema=replace(model.schema, extras=()))
        rows = held_out_rows(split, model.schema, fitted.fit(train).predict(held_out))
        tables.append(rows.assign(seconds=time.process_time() - start))
    return pd.concat(tables, ignore_index=True).assign(model=model.name, label=model.model.label)


def held_out_rows(split: Split, schema: Schema, predicted: ArrayLike) -> pd.DataFrame:
    table = {
        "validation": split.validation,
        "fold": split.fold,
        "row": split.held_out.index,
        "measured": split.held_out[schema.target.name].to_numpy(),
        "predicted": predicted,
    }
    return pd.DataFrame(table)


def score_untuned(choice: Choice, data: Dataset, seed: int) -> pd.DataFrame:
    """Predict under every validation, and again with weights where the recipe balances types."""
    model = StrengthModel(choice.name, data.schema, choice.params, seed)
    runs = [cross_validate(model, data.splits()).assign(variant=Variant.MAIN)]
    if data.schema.balance_by and not model.model.knows_labs and choice.name != BASELINE:
        model.set_params(weighted=True)
        runs.append(cross_validate(model, data.splits()).assign(variant=Variant.WEIGHTED))
    return pd.concat(runs).assign(setting=choice.setting)


def score_informed(
    choices: list[Choice], fits: pd.DataFrame, data: Dataset, seed: int
) -> pd.DataFrame:
    """Give every rival on held-out labs or mixes the extra inputs of the recommended model."""
    schema, runs = data.schema, [fits[:0]]
    informed = replace(schema, inputs=(*schema.inputs, *schema.extras), extras=())
    for choice in choices:
        model = StrengthModel(choice.name, informed, choice.params, seed)
        if schema.extras and not model.model.knows_labs:
            predictions = cross_validate(model, data.holdout_splits())
            runs.append(predictions.assign(variant=Variant.INFORMED, setting=choice.setting))
    return pd.concat(runs)


def ranked_models(
    choices: list[Choice], fits: pd.DataFrame, schema: Schema, seed: int, weighted: bool = False
) -> list[StrengthModel]:
    """Return the `choices`, unfitted, best first by the cross-validation in their `fits`."""
    params = {choice.name: choice.params for choice in choices}
    names = list(params)
    if len(names) > 1:
        names = rank_models(fits, Variant.WEIGHTED if weighted else Variant.MAIN)
    return [StrengthModel(name, schema, params[name], seed, weighted) for name in names]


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
    folds = (split for split in data.splits() if split.validation == Validation.CV)
    return cross_validate(clone(model).set_params(schema=schema), folds)
