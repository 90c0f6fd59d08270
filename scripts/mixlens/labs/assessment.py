"""Measure the model on rows that it has not seen, and calibrate its intervals by that."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mixlens.core.schema import Law

from .calibrated import FoldModel
from .calibration import SHARES, Calibration, conformal_spreads, stand_in
from .fitted import FULL, QUICK, Effort
from .forecast import Floats, Forecast, Positions
from .lab import LabView
from .regressor import LabRegressor, rows_by_source
from .trials import Draw

#: The draws that a fold's calibration replays, at least: more would hardly move a quantile.
CALIBRATING_DRAWS = 100


@dataclass(frozen=True)
class Table:
    """Rows to learn from. Folds hold out whole labs if `new_labs`, and else whole mixes."""

    X: pd.DataFrame
    y: Floats
    laws: Mapping[str, Law]
    sources: NDArray[np.str_] | None
    mixes: Positions
    folds: Positions
    new_labs: bool

    def fit(self, seed: int, without: Sequence[int] = (), effort: Effort = FULL) -> LabRegressor:
        train = ~np.isin(self.folds, without)
        sources = None if self.sources is None else self.sources[train]
        return LabRegressor(self.laws, seed, effort).fit(self.X[train], self.y[train], sources)

    def labs_in(self, fold: int) -> dict[str, Positions]:
        rows = np.flatnonzero(self.folds == fold)
        if self.sources is None:
            return {"": rows}
        return {name: rows[own] for name, own in rows_by_source(self.sources[rows]).items()}


@dataclass(frozen=True)
class Assessment:
    """Results on held-out rows, and the calibration for a model fitted on all rows."""

    #: position, draw, trial_mixes, predicted, lower, upper. Each row has one line without a draw.
    forecasts: pd.DataFrame
    calibration: Calibration
    folds: list[FoldModel]


class _Outcome(NamedTuple):
    """A forecast for some held-out rows of one source. Without a `draw`, for all of them."""

    source: str
    draw: int | None
    trial_mixes: int
    positions: Positions
    forecast: Forecast


def assess(
    table: Table, draws: list[Draw], counts: Sequence[int], level: float, seed: int
) -> Assessment:
    """Forecast each fold from the others, without trial mixes and after each of the `draws`.

    A fold's intervals are calibrated on the other folds, by quick models that saw neither.
    """
    folds = np.unique(table.folds).tolist()
    few = sorted(draws, key=lambda draw: draw.number)
    few = few[: max(CALIBRATING_DRAWS, len({draw.source for draw in draws}))]
    calibrating: dict[int, list[_Outcome]] = defaultdict(list)
    for first, second in combinations(folds if len(folds) > 2 else [], 2):
        regressor = table.fit(seed, (first, second), QUICK)
        calibrating[first] += _forecast_fold(regressor, table, second, few, counts)
        calibrating[second] += _forecast_fold(regressor, table, first, few, counts)

    held_out, tables, models = [], [], []
    for fold in folds:
        regressor = table.fit(seed, [fold])
        calibration = _calibrate(calibrating[fold], table, level)
        outcomes = list(_forecast_fold(regressor, table, fold, draws, counts))
        held_out += outcomes
        tables.append(_tabulate(outcomes, calibration))
        models.append(FoldModel(regressor.fitted, calibration, fold))
    forecasts = pd.concat(tables, ignore_index=True)
    return Assessment(forecasts, _calibrate(held_out, table, level), models)


def _forecast_fold(
    regressor: LabRegressor, table: Table, fold: int, draws: list[Draw], counts: Sequence[int]
) -> Iterator[_Outcome]:
    new_lab = regressor.lab()
    points = new_lab.encode(table.X[table.folds == fold])
    in_fold = np.flatnonzero(table.folds == fold)
    for source, rows in table.labs_in(fold).items():
        if not table.new_labs:
            lab = regressor.lab(source=source)
            yield _Outcome(source, None, 0, rows, lab.forecast(table.X.iloc[rows]))
            continue
        view = LabView(new_lab, points[in_fold.searchsorted(rows)])
        yield _Outcome(source, None, 0, rows, view.forecast)
        for draw in (draw for draw in draws if draw.source == source):
            for count in counts:
                trials = draw.trials(count)
                forecast = view.given(rows.searchsorted(trials), table.y[trials])
                scored = forecast.take(rows.searchsorted(draw.scored))
                yield _Outcome(source, draw.number, count, draw.scored, scored)


def _calibrate(outcomes: list[_Outcome], table: Table, level: float) -> Calibration:
    shares = sorted({*SHARES, level})
    by_count: dict[int, list[_Outcome]] = {0: []}
    for outcome in outcomes:
        # Without trials, whole sources already count each row once, small sources included.
        if outcome.draw is None or outcome.trial_mixes:
            by_count.setdefault(outcome.trial_mixes, []).append(outcome)
    counts = sorted(by_count)
    spreads = [_spreads(by_count[count], table, shares) for count in counts]
    assumed = np.maximum(spreads[0], stand_in(shares)).tolist()
    if not table.new_labs:
        return Calibration(level, shares, [0], [assumed], own_lab=spreads[0])
    if len(counts) == 1:  # no lab was large enough to replay trial mixes in
        return Calibration(level, shares, [0, 1], [spreads[0], assumed], own_lab=[])
    return Calibration(level, shares, counts, spreads, own_lab=[])


def _spreads(outcomes: list[_Outcome], table: Table, shares: list[float]) -> list[float]:
    """Each lab has the same weight, however many rows it has."""
    scores, labs, mixes = [], [], set()
    for source, _, _, positions, forecast in outcomes:
        open_rows = forecast.spread > 0
        scores += np.abs(forecast.deviations(table.y[positions]))[open_rows].tolist()
        labs += [source] * open_rows.sum()
        mixes |= set(table.mixes[positions])
    _, lab_of, sizes = np.unique(labs, return_inverse=True, return_counts=True)
    independent = len(sizes) if table.new_labs else len(mixes)
    spreads = conformal_spreads(np.array(scores), 1 / sizes[lab_of], independent, shares)
    return list(spreads.tolist())


def _tabulate(outcomes: list[_Outcome], calibration: Calibration) -> pd.DataFrame:
    sizes = [len(outcome.positions) for outcome in outcomes]
    lower, upper = np.hstack([calibration.interval(outcome.forecast) for outcome in outcomes])
    return pd.DataFrame(
        {
            "position": np.concatenate([outcome.positions for outcome in outcomes]),
            "draw": np.repeat(np.array([outcome.draw for outcome in outcomes], float), sizes),
            "trial_mixes": np.repeat([outcome.trial_mixes for outcome in outcomes], sizes),
            "predicted": np.concatenate([outcome.forecast.prediction for outcome in outcomes]),
            "lower": lower,
            "upper": upper,
        }
    )
