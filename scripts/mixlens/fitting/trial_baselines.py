"""Rival ways to use trial mixes, scored on the same draws as the recommended model."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from mixlens.core.runs import Validation
from mixlens.core.settings.fitting import NewLabReplay
from mixlens.data.dataset import Dataset
from mixlens.fitting.new_lab import COLUMNS, Scope, identify, trial_draws
from mixlens.labs.forecast import Floats, Positions
from mixlens.labs.trials import Draw
from mixlens.models import RECOMMENDED

TRIAL_MEAN = "trial_mean"
#: Variances in the rival's errors, where a lab's offset has 1: of a misjudged scale, and of noise.
SCALE_VARIANCE = NOISE_VARIANCE = 0.15


def assess_baselines(
    predictions: pd.DataFrame, data: Dataset, settings: NewLabReplay, seed: int
) -> pd.DataFrame:
    """Score the mean of the trial mixes, and the best rival in `predictions` corrected by them."""
    draws = trial_draws(data, settings, seed)
    if not draws:
        return pd.DataFrame(columns=COLUMNS)
    runs = [*_corrected_rival(predictions, data, draws, settings.counts)]
    runs += _trial_means(data, draws, settings.counts)
    return identify(pd.concat(runs).assign(scope=Scope.TRIALS), data)[COLUMNS]


def _corrected_rival(
    predictions: pd.DataFrame, data: Dataset, draws: list[Draw], counts: list[int]
) -> Iterator[pd.DataFrame]:
    """Spread the rival's errors on the trials to like mixes, by kriging.

    That needs no fit, and on real data it does better than refitting the rival with the trials.
    """
    is_rival = predictions["model"] != RECOMMENDED
    rivals = predictions[is_rival & (predictions["validation"] == Validation.NEW_SOURCE)]
    runs = [run for _, run in rivals.groupby(["model", "variant"])]
    if not runs:
        return
    best = min(runs, key=lambda run: ((run["predicted"] - run["measured"]) ** 2).mean())
    plain = best.set_index("row")["predicted"][data.features.index].to_numpy()
    errors = data.target.to_numpy() - plain
    ranks = data.features[data.schema.all_names].select_dtypes("number").rank()
    places = ((ranks - ranks.mean()) / ranks.std()).fillna(0).to_numpy() / np.sqrt(ranks.shape[1])
    sizes = (plain - plain.mean()) / (plain.std() or 1)

    def covariance(a: Positions, b: Positions) -> Floats:
        likeness = np.exp(-cdist(places[a], places[b]))
        return np.asarray(1 + likeness + SCALE_VARIANCE * np.outer(sizes[a], sizes[b]))

    def corrected(draw: Draw, count: int) -> Floats:
        trials = draw.trials(count)
        among = covariance(trials, trials) + NOISE_VARIANCE * np.eye(len(trials))
        shift = covariance(draw.scored, trials) @ np.linalg.solve(among, errors[trials])
        return np.asarray(plain[draw.scored] + shift)

    name, label = best[["model", "label"]].iloc[0]
    for count in counts:
        run = _run(draws, count, [corrected(draw, count) for draw in draws])
        yield run.assign(model=name, label=f"{label}, corrected by the trials")


def _trial_means(data: Dataset, draws: list[Draw], counts: list[int]) -> Iterator[pd.DataFrame]:
    target, folds = data.target.to_numpy(), data.folds["source_fold"].to_numpy()

    def mean(draw: Draw, count: int) -> Floats:
        known = draw.trials(count) if count else folds != folds[draw.scored[0]]
        return np.full(len(draw.scored), target[known].mean())

    for count in counts:
        run = _run(draws, count, [mean(draw, count) for draw in draws])
        yield run.assign(model=TRIAL_MEAN, label="Mean of the trial mixes")


def _run(draws: list[Draw], count: int, predicted: list[Floats]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "position": np.concatenate([draw.scored for draw in draws]),
            "draw": np.concatenate([np.full(len(draw.scored), draw.number) for draw in draws]),
            "trial_mixes": count,
            "predicted": np.concatenate(predicted),
        }
    )
