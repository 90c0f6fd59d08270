"""How wrong a prediction is in a new lab, with and without trial mixes."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.base import clone

from mixlens.core.settings.fitting import NewLabReplay
from mixlens.data.dataset import Dataset
from mixlens.fitting.estimator import StrengthModel
from mixlens.labs.intervals import Calibration, assess_new_labs
from mixlens.labs.trials import Draw, draw_trials
from mixlens.models import RECOMMENDED

TRIAL_MEAN = "trial_mean"
RANDOM_FOLDS = 5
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


def assess_recommended(
    data: Dataset, settings: NewLabReplay, seed: int
) -> tuple[pd.DataFrame, Calibration]:
    """Return held-out predictions with intervals, and the calibration to ship with the model.

    The scope `trials` has the rows of the draws, and `all` has every row without trial mixes.
    """
    sources, folds = data.features["source"], data.folds["source_fold"]
    if not data.has_sources:
        folds = np.random.default_rng(seed).permutation(len(folds)) % RANDOM_FOLDS
    assessment = assess_new_labs(
        data.features[data.schema.all_names],
        data.target,
        sources if data.has_sources else None,
        folds,
        _counts(settings),
        settings.draws,
        settings.level,
        seed,
    )
    tables = (
        assessment.with_trials.assign(scope="trials"),
        assessment.without_trials.assign(scope="all", trial_mixes=0, draw=0),
    )
    table = pd.concat(tables).rename(columns={"prediction": "predicted"})
    table = _identify(table.assign(model=RECOMMENDED, label="Recommended"), data)
    return table[[*COLUMNS, "lower", "upper"]], assessment.calibration


def assess_baselines(model: StrengthModel, data: Dataset, settings: NewLabReplay) -> pd.DataFrame:
    """Score the mean of the trial mixes, and `model` refitted with them, on the same draws."""
    tables = list(_baselines(model, data, settings)) if data.has_sources else []
    if not tables:
        return pd.DataFrame(columns=COLUMNS)
    return _identify(pd.concat(tables).assign(scope="trials"), data)[COLUMNS]


def _baselines(
    model: StrengthModel, data: Dataset, settings: NewLabReplay
) -> Iterator[pd.DataFrame]:
    rows, target = data.features, data.target.to_numpy()
    counts, folds = _counts(settings), data.folds["source_fold"].to_numpy()
    draws = draw_trials(
        rows[data.schema.all_names], rows["source"], max(counts), settings.draws, model.seed
    )
    refit = f"{model.name}_refitted" if model.name == RECOMMENDED else model.name
    for fold in np.unique(folds):
        own = [draw for draw in draws if folds[draw.scored[0]] == fold]
        train = rows[folds != fold]
        plain = clone(model).fit(train) if own else model
        for number in sorted({draw.number for draw in own}):
            batch = [draw for draw in own if draw.number == number]
            scored = np.concatenate([draw.scored for draw in batch])
            for count in counts:
                # One refit takes the trials of all the fold's sources, which can only help it.
                trials = rows.iloc[np.concatenate([draw.trials[:count] for draw in batch])]
                refitted = clone(model).fit(pd.concat([train, trials])) if count else plain
                run = {"position": scored, "trial_mixes": count, "draw": number}
                for name, label, predicted in (
                    (
                        refit,
                        f"{model.model.label}, refitted",
                        refitted.predict(rows.iloc[scored]),
                    ),
                    (
                        TRIAL_MEAN,
                        "Mean of the trial mixes",
                        _trial_means(batch, count, target, target[folds != fold].mean()),
                    ),
                ):
                    yield pd.DataFrame(run).assign(model=name, label=label, predicted=predicted)


def _trial_means(draws: list[Draw], count: int, target: np.ndarray, fallback: float) -> np.ndarray:
    means = [target[draw.trials[:count]].mean() if count else fallback for draw in draws]
    return np.repeat(means, [len(draw.scored) for draw in draws])


def _counts(settings: NewLabReplay) -> list[int]:
    return sorted({0, *settings.trial_mixes})


def _identify(table: pd.DataFrame, data: Dataset) -> pd.DataFrame:
    rows = data.features.iloc[table["position"].to_numpy(dtype=int)]
    measured = rows[data.schema.target.name].to_numpy()
    return table.assign(row=rows.index, source=rows["source"].to_numpy(), measured=measured)
