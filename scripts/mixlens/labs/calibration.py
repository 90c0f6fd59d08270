"""Intervals and chances, calibrated on results that the model had not seen.

A forecast's spread says which rows are uncertain. Conformal calibration says how many spreads
hold each share of the results. Intervals and chances read that one table, so they agree.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from .forecast import Floats, Forecast

SHARES = (*np.linspace(0, 0.95, 20).round(2).tolist(), 0.975, 0.99, 0.999)
STAND_IN_FREEDOM = 3
STAND_IN_SCORES = 2000


@dataclass(frozen=True)
class Calibration:
    """How many spreads, either side of the centre, hold each of the `shares` of results."""

    level: float
    shares: list[float]
    #: The numbers of trial mixes that were calibrated, and a new lab's spreads for each.
    counts: list[int]
    new_lab: list[list[float]]
    #: Only for a table with too few labs to hold any out. `new_lab` is then an assumption.
    own_lab: list[float]

    @property
    def for_new_lab(self) -> bool:
        """Whether the intervals were measured in new labs, rather than in the table's own."""
        return not self.own_lab

    def interval(self, forecast: Forecast) -> tuple[Floats, Floats]:
        """The bounds that hold a result with the chance `level`."""
        return forecast.bounds(float(np.interp(self.level, self.shares, self._spreads(forecast))))

    def chance(
        self,
        forecast: Forecast,
        at_least: ArrayLike | None = None,
        at_most: ArrayLike | None = None,
    ) -> Floats:
        """The chance that each result lies within these bounds."""
        chance = np.ones_like(forecast.centre)
        if at_least is not None:
            chance -= self._below(forecast, at_least, or_equal=False)
        if at_most is not None:
            chance -= 1 - self._below(forecast, at_most, or_equal=True)
        return np.maximum(chance, 0)

    def _below(self, forecast: Forecast, bound: ArrayLike, or_equal: bool) -> Floats:
        values = np.asarray(bound, dtype=float)
        deviations, spreads = forecast.deviations(values), self._spreads(forecast)
        distance = np.abs(deviations)
        outside = 1 - np.interp(distance, spreads, self.shares)
        # Beyond the table the tail thins as the stand-in's does, so a search can still climb it.
        outside *= (spreads[-1] / np.maximum(distance, spreads[-1])) ** STAND_IN_FREEDOM
        below = np.where(deviations < 0, outside / 2, 1 - outside / 2)
        certain = (np.less_equal if or_equal else np.less)(forecast.prediction, values)
        return np.where(forecast.spread > 0, below, certain)

    def _spreads(self, forecast: Forecast) -> Floats:
        """A count that was not calibrated borrows from its neighbours."""
        if forecast.own_lab and self.own_lab:
            return np.array(self.own_lab)
        by_share = np.transpose(self.new_lab)
        return np.array([np.interp(forecast.trial_mixes, self.counts, row) for row in by_share])


def stand_in(shares: ArrayLike) -> Floats:
    """Quantiles of the absolute value of Student's t: the scores where none were measured."""
    return np.asarray(stdtrit(STAND_IN_FREEDOM, (1 + np.asarray(shares)) / 2))


def conformal_spreads(scores: Floats, weights: Floats, labs: int, shares: ArrayLike) -> Floats:
    """The quantiles of weighted scores from so many labs, allowing for one more lab.

    Rows of a lab err together, so the sample size is the number of labs. Conformal prediction
    puts the next lab's scores at infinity, which makes a 90% interval infinite below nine labs.
    Here a heavy-tailed distribution stands in for them, but only where that widens the interval.
    """
    if not len(scores):
        return stand_in(shares)
    unseen = stand_in((np.arange(STAND_IN_SCORES) + 0.5) / STAND_IN_SCORES)
    pooled = np.r_[labs * weights / weights.sum(), np.full(len(unseen), 1 / len(unseen))]
    levels = np.asarray(shares)
    alone = np.quantile(scores, levels, weights=weights, method="inverted_cdf")
    allowing = np.quantile(np.r_[scores, unseen], levels, weights=pooled, method="inverted_cdf")
    # Tied scores would give one bound several chances.
    return np.asarray(np.where(levels > 0, np.maximum(alone, allowing), 0) + 1e-6 * levels)
