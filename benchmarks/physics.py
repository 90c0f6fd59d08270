"""How often the recommended model breaks a law of physics, for mixes that it has not seen.

The mixes themselves are changed and their inputs made anew, so an input that moves with the water
or the fibre and has no law would show here.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from mixlens.core.schema import Law
from mixlens.data.dataset import Dataset
from mixlens.data.mixes import fuse
from mixlens.data.prepare import Prepared
from mixlens.fitting.estimator import laws_of
from mixlens.labs.calibrated import FoldModel
from mixlens.labs.lab import Lab
from mixlens.labs.trials import Draw
from mixlens.recipes.layout import layouts

TRIALS = 3
ROUNDING = 1e-9


def broken_laws(
    prepared: Prepared, data: Dataset, models: list[FoldModel], draws: list[Draw]
) -> Iterator[tuple[str, float]]:
    changes, target = dict(_changes(prepared, data)), data.target.to_numpy()
    folds = data.folds["source_fold"].to_numpy()
    regressors = {model.fold: model.regressor for model in models}
    plain = [(own.lab(), np.flatnonzero(folds == fold)) for fold, own in regressors.items()]
    tried = []
    for draw in (draw for draw in draws if draw.number == 0):
        trials, regressor = draw.trials(TRIALS), regressors[folds[draw.scored[0]]]
        lab = regressor.lab(data.features.iloc[trials], target[trials])
        tried.append((lab, np.r_[trials, draw.scored]))
    for when, labs in {"": plain, f", after {TRIALS} trials": tried}.items():
        for name, (weaker, stronger) in changes.items() if labs else ():
            broken = [_gain(lab, weaker.iloc[rows], stronger.iloc[rows]) for lab, rows in labs]
            yield name + when, float(np.mean(np.concatenate(broken) < -ROUNDING))
        for dose in _inputs(data, Law.DOSE):
            none = data.features.assign(**{dose: 0.0})
            ratios = np.hstack([lab.forecast(none.iloc[rows]).bounds(2) for lab, rows in labs])
            yield f"ratio or interval not 1 without ash{when}", float(np.mean(ratios != 1))


def _changes(
    prepared: Prepared, data: Dataset
) -> Iterator[tuple[str, tuple[pd.DataFrame, pd.DataFrame]]]:
    """For each law: the inputs of mixes that should be weaker, then of the stronger ones."""
    mixes, layout = prepared.mixes.loc[data.features.index], layouts(prepared.preparation)[0]

    def times(column: str, factor: float) -> pd.DataFrame:
        return fuse(mixes.assign(**{column: factor * mixes[column]}), layout, prepared.preparation)

    if _inputs(data, Law.FALLS):
        yield "15% more water is stronger", (times("water", 1.15), data.features)
    if _inputs(data, Law.RISES):
        yield "25% more steel fibre is weaker", (data.features, times("fiber_volume_pct", 1.25))
    for age in _inputs(data, Law.AGE):
        older = data.features.assign(**{age: 1.5 * data.features[age]})
        yield "50% older is weaker", (data.features, older)


def _gain(lab: Lab, weaker: pd.DataFrame, stronger: pd.DataFrame) -> np.ndarray:
    """Only mixes that the change touches count: a plain mix has no fibre to add to."""
    gain = lab.forecast(stronger).prediction - lab.forecast(weaker).prediction
    return gain[gain != 0]


def _inputs(data: Dataset, law: Law) -> list[str]:
    return [name for name, own in laws_of(data.schema).items() if own is law]
