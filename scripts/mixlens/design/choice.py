"""Which candidates to cast, and which to batch. The commands and the replays share these rules."""

import numpy as np
from numpy.typing import NDArray

from mixlens.labs.forecast import Floats, Positions
from mixlens.labs.lab import LabView

DRAWS = 600
TINY = 1e-9

Flags = NDArray[np.bool_]


def best_first(loss: Floats, chance: Floats, confidence: float) -> Positions:
    """Rank the mixes that reach `confidence` by their loss, and after them the rest by chance.

    >>> best_first(np.array([1, 2, 3, 4]), np.array([0.2, 0.8, 0.95, 0.99]), 0.9).tolist()
    [2, 3, 1, 0]
    """
    return np.lexsort((-chance, loss, np.maximum(confidence - chance, 0)))


def most_informative(view: LabView, count: int, castable: Flags) -> list[int]:
    """Choose, one after another, the casts that remove most doubt about all the candidates."""
    doubt = view.covariance.copy()
    chosen: list[int] = []
    for _ in range(min(count, castable.sum())):
        spread = np.maximum(doubt.diagonal() + view.noise, TINY)
        cast = _best_of((doubt**2).sum(axis=0) / spread, castable, chosen)
        doubt -= np.outer(doubt[cast], doubt[cast]) / spread[cast]
        chosen.append(cast)
    return chosen


def most_promising(
    loss: Floats, missed: Floats, tested: Flags, count: int, castable: Flags
) -> list[int]:
    """Choose, one after another, the casts most likely to improve on the best `tested` mix.

    `loss`, and how far the requirements are `missed`, have a row for each draw of how the mixes
    could turn out together. A cast gains only in the draws that those before it have not won, so
    near copies are passed over. A loss that is known beforehand, such as CO2, weighs each chance by
    the saving: the surest gain would otherwise always be the smallest.
    """
    # Meeting the requirements counts for as much as the whole range of the objective.
    scaled = (loss - loss.min()) / (np.ptp(loss) or 1)
    outcomes = np.where(missed > 0, 2 + missed, scaled)
    standing = np.where(tested, outcomes, outcomes.max()).min(axis=1, keepdims=True)
    # Where no draw shows a gain, the mix that does best on average is the best try.
    tie_break = -TINY * outcomes.mean(axis=0)
    loss_is_known = (loss == loss[0]).all()
    chosen: list[int] = []
    for _ in range(min(count, castable.sum())):
        gains = np.maximum(standing - outcomes, 0) if loss_is_known else outcomes < standing
        chosen.append(_best_of(gains.mean(axis=0) + tie_break, castable, chosen))
        standing = np.minimum(standing, outcomes[:, chosen[-1:]])
    return chosen


def draw(view: LabView, generator: np.random.Generator) -> Floats:
    """Return draws of the mixes' true values, on the model's scale, in mirrored pairs."""
    variances, directions = np.linalg.eigh(view.covariance)
    root = directions * np.sqrt(np.maximum(variances, 0))
    steps = generator.standard_normal((DRAWS // 2, len(root))) @ root.T
    return np.asarray(view.forecast.centre + np.vstack([steps, -steps]))


def _best_of(scores: Floats, castable: Flags, taken: list[int]) -> int:
    open_scores = np.where(castable, scores, -np.inf)
    open_scores[taken] = -np.inf
    return int(open_scores.argmax())
