"""Prediction intervals for a new lab, calibrated on sources that the model has not seen.

A forecast's spread says which rows are uncertain. Conformal calibration says how many spreads
an interval needs, for each number of trial mixes.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from .encoding import Floats, Positions
from .regressor import Forecast, LabRegressor, rows_by_source
from .trials import TRIAL_COUNTS, Draw, draw_trials

# Even quantiles of the absolute value of Student's t with three degrees of freedom.
STAND_IN_SCORES = stdtrit(3, np.linspace(0.5, 1, 1001)[1:-1])


@dataclass(frozen=True)
class Calibration:
    """How many spreads reach the coverage `level`, by number of trial mixes."""

    level: float
    factors: dict[int, float]

    def interval(self, forecast: Forecast) -> tuple[Floats, Floats]:
        """Lower and upper bounds. A count that was not calibrated borrows from its neighbours."""
        counts, factors = zip(*sorted(self.factors.items()), strict=True)
        return forecast.bounds(float(np.interp(forecast.trial_mixes, counts, factors)))


@dataclass(frozen=True)
class NewLabAssessment:
    """Results on held-out sources, and the calibration for a model fitted on all rows."""

    #: position, source, draw, trial_mixes, prediction, lower, upper: the draws' scored rows.
    with_trials: pd.DataFrame
    #: position, prediction, lower, upper: every row, in order.
    without_trials: pd.DataFrame
    calibration: Calibration
    #: For scoring other methods on the very same trials.
    draws: list[Draw]


@dataclass(frozen=True)
class _Outcome:
    """A forecast for some rows of one held-out source. Without a `draw`, for all its rows."""

    source: str
    draw: int | None
    positions: Positions
    forecast: Forecast


def assess_new_labs(
    X: pd.DataFrame,
    y: ArrayLike,
    sources: ArrayLike | None,
    folds: ArrayLike,
    counts: Sequence[int] = TRIAL_COUNTS,
    draws: int = 20,
    level: float = 0.9,
    seed: int = 0,
) -> NewLabAssessment:
    """Treat each source in turn as a new lab. `folds` must keep every source whole.

    The intervals of a fold are calibrated on the other folds, by models that saw neither fold.
    Without sources, any folds will do and no trials are drawn.
    """
    if not 0 < level < 1:
        raise ValueError(f"the level must lie between 0 and 1, not {level}")
    target, fold_of = np.asarray(y, dtype=float), np.asarray(folds)
    labs = np.arange(len(X)).astype(str) if sources is None else np.asarray(sources)
    fold_numbers = np.unique(fold_of).tolist()
    if len(fold_numbers) < 2:
        raise ValueError("intervals need at least two folds")
    if any(len(set(fold_of[rows])) > 1 for rows in rows_by_source(labs).values()):
        raise ValueError("each source must lie within one fold")
    drawn = draw_trials(X, labs, max(counts), draws, seed) if sources is not None else []

    def hold_out(*unseen: int) -> Iterator[list[_Outcome]]:
        train = ~np.isin(fold_of, unseen)
        known = None if sources is None else labs[train]
        model = LabRegressor(seed).fit(X[train], target[train], known)
        for fold in unseen:
            rows = np.flatnonzero(fold_of == fold)
            yield list(_forecast_sources(model, X, target, labs, rows, drawn, counts))

    calibrating: dict[int, list[_Outcome]] = defaultdict(list)
    if len(fold_numbers) > 2:
        for first, second in combinations(fold_numbers, 2):
            on_first, on_second = hold_out(first, second)
            calibrating[first] += on_second
            calibrating[second] += on_first

    held_out, tables = [], []
    for fold in fold_numbers:
        (outcomes,) = hold_out(fold)
        tables.append(_tabulate(outcomes, _calibrate(calibrating.pop(fold, []), target, level)))
        held_out += outcomes
    table = pd.concat(tables, ignore_index=True)
    in_draw = table["draw"].notna()
    every_row = table.loc[~in_draw, ["position", "prediction", "lower", "upper"]]
    return NewLabAssessment(
        with_trials=table[in_draw].astype({"draw": int}).reset_index(drop=True),
        without_trials=every_row.sort_values("position", ignore_index=True),
        calibration=_calibrate(held_out, target, level),
        draws=drawn,
    )


def conformal_factor(scores: Floats, sources: int, level: float) -> float:
    """The `level` quantile of scores from so many sources, allowing for one more source.

    Rows of a source err together, so the sample size is the number of sources. Conformal
    prediction puts the next source's scores at infinity, which makes a 90% interval infinite
    below nine sources. Here a heavy-tailed distribution stands in for them instead.
    """
    weights = np.r_[
        np.full(len(scores), sources / max(len(scores), 1)),
        np.full(len(STAND_IN_SCORES), 1 / len(STAND_IN_SCORES)),
    ]
    pooled = np.r_[scores, STAND_IN_SCORES]
    return float(np.quantile(pooled, level, weights=weights, method="inverted_cdf"))


def _forecast_sources(
    model: LabRegressor,
    X: pd.DataFrame,
    y: Floats,
    sources: ArrayLike,
    rows: Positions,
    drawn: list[Draw],
    counts: Sequence[int],
) -> Iterator[_Outcome]:
    """Forecast each source among `rows`: once whole without trials, then on each of its draws."""
    draws_of = defaultdict(list)
    for draw in drawn:
        draws_of[draw.source].append(draw)
    view = model.new_lab(X.iloc[rows])
    for source, members in rows_by_source(np.asarray(sources)[rows]).items():
        lab, positions = view.take(members), rows[members]
        yield _Outcome(source, None, positions, lab.given())
        for draw in draws_of[source]:
            trials = positions.searchsorted(draw.trials)
            scored = positions.searchsorted(draw.scored)
            for count in counts:
                forecast = lab.given(trials[:count], y[draw.trials[:count]])
                yield _Outcome(source, draw.number, draw.scored, forecast.take(scored))


def _calibrate(outcomes: list[_Outcome], y: Floats, level: float) -> Calibration:
    by_count: dict[int, list[_Outcome]] = {0: []}
    for outcome in outcomes:
        # Without trials, whole sources already count each row once, small sources included.
        if outcome.draw is None or outcome.forecast.trial_mixes:
            by_count.setdefault(outcome.forecast.trial_mixes, []).append(outcome)
    factors = {}
    for count, group in by_count.items():
        scores = np.concatenate([[], *(o.forecast.surprise(y[o.positions]) for o in group)])
        factors[count] = conformal_factor(scores, len({o.source for o in group}), level)
    return Calibration(level, factors)


def _tabulate(outcomes: list[_Outcome], calibration: Calibration) -> pd.DataFrame:
    sizes = [len(outcome.positions) for outcome in outcomes]
    lower, upper = np.hstack([calibration.interval(outcome.forecast) for outcome in outcomes])
    return pd.DataFrame(
        {
            "position": np.concatenate([outcome.positions for outcome in outcomes]),
            "source": np.repeat([outcome.source for outcome in outcomes], sizes),
            "draw": np.repeat(np.array([outcome.draw for outcome in outcomes], float), sizes),
            "trial_mixes": np.repeat([outcome.forecast.trial_mixes for outcome in outcomes], sizes),
            "prediction": np.concatenate([outcome.forecast.prediction for outcome in outcomes]),
            "lower": lower,
            "upper": upper,
        }
    )
