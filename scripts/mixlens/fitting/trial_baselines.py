"""Simple ways to use trial mixes, scored on the same draws as the recommended model."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.base import clone

from mixlens.core.settings.fitting import NewLabReplay
from mixlens.data.dataset import Dataset
from mixlens.fitting.estimator import StrengthModel
from mixlens.fitting.new_lab import COLUMNS, Scope, identify, trial_draws

TRIAL_MEAN = "trial_mean"


def assess_baselines(model: StrengthModel, data: Dataset, settings: NewLabReplay) -> pd.DataFrame:
    """Score the mean of the trial mixes, and `model` corrected by its errors on them."""
    tables = list(_baselines(model, data, settings))
    if not tables:
        return pd.DataFrame(columns=COLUMNS)
    return identify(pd.concat(tables).assign(scope=Scope.TRIALS), data)[COLUMNS]


def _baselines(
    model: StrengthModel, data: Dataset, settings: NewLabReplay
) -> Iterator[pd.DataFrame]:
    draws = trial_draws(data, settings, model.seed)
    target, folds = data.target.to_numpy(), data.folds["source_fold"].to_numpy()
    plain = np.zeros(len(target))
    for fold in np.unique(folds) if draws else []:
        fitted = clone(model).fit(data.features[folds != fold])
        plain[folds == fold] = fitted.predict(data.features[folds == fold])
    for draw in draws:
        for count in settings.counts:
            trials = draw.trials(count)
            shift = (target - plain)[trials].mean() if count else 0
            mean = target[trials if count else folds != folds[draw.scored[0]]].mean()
            run = pd.DataFrame({"position": draw.scored, "trial_mixes": count, "draw": draw.number})
            label = f"{model.model.label}, corrected"
            yield run.assign(model=model.name, label=label, predicted=plain[draw.scored] + shift)
            yield run.assign(model=TRIAL_MEAN, label="Mean of the trial mixes", predicted=mean)
