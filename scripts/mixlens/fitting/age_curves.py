"""Strength over age for a few of the table's mixes, from models that had not seen them."""

import numpy as np
import pandas as pd

from mixlens.core.schema import Law
from mixlens.data.dataset import Dataset
from mixlens.fitting.estimator import laws_of
from mixlens.labs.calibrated import FoldModel

COLUMNS = ["mix", "source", "row", "age_days", "predicted", "lower", "upper", "measured"]
EXAMPLES = {"Weaker mix": 0.15, "Median mix": 0.5, "Stronger mix": 0.85}
ENOUGH_AGES = 3
GRID_AGES = 30


def held_out_age_curves(data: Dataset, models: list[FoldModel]) -> pd.DataFrame:
    """The examples are chosen by their measured strength, never by how well they are predicted."""
    ages = [name for name, law in laws_of(data.schema).items() if law is Law.AGE]
    if not ages or not (examples := _examples(data, ages[0])):
        return pd.DataFrame(columns=COLUMNS)
    age, tested_ages = ages[0], data.features[ages[0]]
    grid = np.geomspace(tested_ages[tested_ages > 0].min(), tested_ages.max(), GRID_AGES)
    model_of, curves = {model.fold: model for model in models}, []
    for label, tests in examples.items():
        row, source = tests.index[0], tests["source"].iloc[0]
        model = model_of[data.folds.at[row, "source_fold"]]
        all_ages = np.r_[grid, tests[age]]
        mixes = tests.loc[[row] * len(all_ages)].assign(**{age: all_ages})
        forecast = model.regressor.lab(source=source).forecast(mixes)
        lower, upper = model.calibration.interval(forecast)
        measured = np.r_[np.full(GRID_AGES, np.nan), data.target[tests.index]]
        values = (label, source, row, all_ages, forecast.prediction, lower, upper, measured)
        curves.append(pd.DataFrame(dict(zip(COLUMNS, values, strict=True))).sort_values("age_days"))
    return pd.concat(curves, ignore_index=True)


def _examples(data: Dataset, age: str) -> dict[str, pd.DataFrame]:
    """Of the mixes that were tested at several ages: a weaker, a median and a stronger one."""
    rows, others = data.features, [name for name in data.schema.all_names if name != age]
    series = rows.groupby(["source", *others], dropna=False).ngroup()
    counts = rows[age].groupby(series).nunique()
    if counts.max() < 2:
        return {}
    strengths = data.target.groupby(series).max()[counts >= min(ENOUGH_AGES, counts.max())]
    ranked = strengths.sort_values(kind="stable").index
    labels = {ranked[int(share * len(ranked))]: label for label, share in EXAMPLES.items()}
    return {label: rows[series == number] for number, label in labels.items()}
