"""Train the recommended model, and measure how wrong it is in a new lab."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pandas as pd

from mixlens.core.settings.fitting import NewLabReplay
from mixlens.data.dataset import Dataset
from mixlens.fitting.estimator import laws_of, sources_of
from mixlens.labs.assessment import Table, assess
from mixlens.labs.calibrated import FoldModel
from mixlens.labs.calibration import Calibration
from mixlens.labs.regressor import LabRegressor
from mixlens.labs.trials import Draw, draw_trials
from mixlens.models import RECOMMENDED, get_model

COLUMNS = [
    "model",
    "label",
    "scope",
    "trial_mixes",
    "draw",
    "row",
    "source",
    "measured",
    "predicted",
]


class Scope(StrEnum):
    """Which rows a line of the trials table belongs to."""

    ALL = "all"
    """Every row once, without trial mixes."""
    TRIALS = "trials"
    """The rows that a draw of trial mixes leaves to be scored."""


@dataclass(frozen=True)
class Recommendation:
    """The model fitted on all rows, with the held-out results that calibrate it."""

    regressor: LabRegressor
    calibration: Calibration
    trials: pd.DataFrame
    folds: list[FoldModel]


def recommend(data: Dataset, settings: NewLabReplay, seed: int) -> Recommendation:
    table, draws = lab_table(data), trial_draws(data, settings, seed)
    assessment = assess(table, draws, settings.counts, settings.level, seed)
    draw = assessment.forecasts["draw"]
    trials = assessment.forecasts.assign(
        model=RECOMMENDED,
        label=get_model(RECOMMENDED).label,
        scope=np.where(draw.isna(), Scope.ALL, Scope.TRIALS),
        draw=draw.fillna(0).astype(int),
    )
    trials = identify(trials, data)[[*COLUMNS, "lower", "upper"]]
    return Recommendation(table.fit(seed), assessment.calibration, trials, assessment.folds)


def lab_table(data: Dataset) -> Table:
    return Table(
        X=data.features[data.schema.all_names],
        y=data.target.to_numpy(dtype=float),
        laws=laws_of(data.schema),
        sources=sources_of(data.features),
        mixes=pd.factorize(data.folds["mix"])[0],
        folds=data.folds["source_fold"].to_numpy(),
        new_labs=data.has_sources,
    )


def trial_draws(data: Dataset, settings: NewLabReplay, seed: int) -> list[Draw]:
    """The trial mixes on which every method is scored."""
    if not data.has_sources:
        return []
    X, size = data.features[data.schema.all_names], max(settings.counts)
    return draw_trials(X, data.folds["mix"], data.features["source"], size, settings.draws, seed)


def identify(table: pd.DataFrame, data: Dataset) -> pd.DataFrame:
    """Add the row, source and measurement at each `position`."""
    rows = data.features[["source", data.schema.target.name]].iloc[table["position"]]
    measured = rows[data.schema.target.name].to_numpy()
    return table.assign(row=rows.index, source=rows["source"].to_numpy(), measured=measured)
