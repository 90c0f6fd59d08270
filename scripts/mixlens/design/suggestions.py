"""The mixes to cast next."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtri

from mixlens.design import wording
from mixlens.design.appraisal import Pool, appraise, explore
from mixlens.design.choice import Flags, draw, most_informative, most_promising
from mixlens.design.front import pareto, spread_out
from mixlens.design.printing import trial_sheet
from mixlens.design.request import Request
from mixlens.design.requirements import Goal
from mixlens.design.space import imputed
from mixlens.errors import InputError
from mixlens.labs.forecast import Floats, Positions
from mixlens.predict import UserLab
from mixlens.trained.new_mixes import MixTable

USUAL_COUNT, MOST_COUNT = 3, 50
ROUNDS = 3
SHORTLIST = 240
"""Weighing mixes jointly costs the cube of their number."""


@dataclass(frozen=True)
class Suggestion:
    request: Request
    sheet: pd.DataFrame
    """The mixes, most useful first, with blank results. Filled in, it serves as trials."""
    notes: list[str]


def suggest(
    lab: UserLab,
    mixes: MixTable,
    goal: Goal | None = None,
    count: int = USUAL_COUNT,
    vary: Iterable[str] = (),
) -> Suggestion:
    """Choose mixes around one mix, or among several.

    With a goal they are those most likely to improve on the best trial so far. With none, or with
    limits on amounts alone, they are those that teach most about all the candidates.
    """
    if not 1 <= count <= MOST_COUNT:
        raise InputError("count", f"ask for 1 to {MOST_COUNT} mixes, not {count}.")
    request = Request.read(lab, mixes, goal or Goal(), vary)
    if request.goal.objective or any(map(request.test_of, request.goal.requirements)):
        request.check_objective()
        return promising_casts(request, explore(request, ROUNDS, with_front=False), count)
    pool = appraise(request, request.space.mixes)
    rows = _eligible(request, pool)
    pool = pool.take(np.sort(np.random.default_rng(0).permutation(rows)[: max(SHORTLIST, count)]))
    mixes, key = imputed(pool.mixes, lab.predictor), request.subjects.key(request.subjects.main)
    chosen = most_informative(
        lab.view(mixes, key, request.source(mixes)), count, _untried(request, mixes)
    )
    return _suggestion(request, pool.take(chosen), count)


def promising_casts(request: Request, pool: Pool, count: int) -> Suggestion:
    pool = pool.take(_shortlist(request, pool))
    mixes, trials = imputed(pool.mixes, request.lab.predictor), request.tried
    loss, met = _outcomes(request, pd.concat([mixes, trials], ignore_index=True))
    castable = np.r_[_untried(request, mixes), np.zeros(len(trials), bool)]
    tested = np.arange(len(castable)) >= len(mixes)
    return _suggestion(
        request, pool.take(most_promising(loss, met, tested, count, castable)), count
    )


def _suggestion(request: Request, chosen: Pool, count: int) -> Suggestion:
    sheet = trial_sheet(request, chosen.mixes).reset_index(drop=True)
    return Suggestion(request, sheet, wording.casting_notes(request, chosen, count))


def _eligible(request: Request, pool: Pool) -> Positions:
    """A user's own candidate is worth casting even outside the data. One that we made up is not."""
    allowed = (pool.standing["breach"] == 0).to_numpy()
    inside = pool.sound if request.space.varied and pool.sound.any() else allowed
    return np.flatnonzero(inside)


def _shortlist(request: Request, pool: Pool) -> Positions:
    """Keep the best bets at every level of risk, and other mixes that lie far from those."""
    rows = _eligible(request, pool)
    if len(rows) <= SHORTLIST:
        return rows
    bets = pool.standing[["loss", "chance"]].to_numpy()[rows] * [1, -1]
    front = rows[pareto(bets)]
    front = front[spread_out(pool.standing[["loss"]].to_numpy()[front], SHORTLIST // 3)]
    even_odds = pool.ranked(0.5)
    good = even_odds[np.isin(even_odds, rows)][: max(len(rows) // 2, SHORTLIST)]
    amounts = pool.values.iloc[good].fillna(0).to_numpy(float)
    return np.union1d(front, good[spread_out(amounts, SHORTLIST - len(front))])


def _outcomes(request: Request, mixes: pd.DataFrame) -> tuple[Floats, Flags]:
    """Draw each mix's loss, and whether it would qualify once its true values were known.

    To qualify, a true value must clear its limit by what the scatter of one test may take off.
    """
    lab, subjects, generator = request.lab, request.subjects, np.random.default_rng(0)
    whole = lab.predictor.describe(mixes)
    values, drawn = subjects.measure(whole), {}
    for name in dict.fromkeys(test.property for test in request.tests):
        tests = [test for test in request.tests if test.property == name]
        stacked = lab.predictor.describe(pd.concat([test.of(whole).mixes for test in tests], ignore_index=True))
        view = lab.view(stacked, subjects.key(name), request.source(request.space.mixes))
        control = lab.predictor.recipe.relative_to
        factor = stacked.features[control].to_numpy() if control else 1
        margin = max(ndtri(request.confidence), 0) * np.sqrt(view.noise)
        shifted = draw(view, generator) + np.multiply.outer([-1, 0, 1], margin)[:, None]
        results = view.forecast.scale.decode(shifted) * factor
        drawn |= dict(zip(tests, np.split(results, len(tests), axis=2), strict=True))

    met = np.ones_like(drawn[request.main_test][0], bool)
    for requirement in request.goal.requirements:
        if test := request.test_of(requirement):
            low, _, high = drawn[test]
            met &= (low >= requirement.at_least) & (high <= requirement.at_most)
        else:
            met &= requirement.missed_by(values[requirement.subject].to_numpy()) == 0
    aim = request.objective
    test = request.test_of(aim)
    aimed = drawn[test][1] if test else values[aim.subject].to_numpy()
    loss = np.broadcast_to(aim.sign * aimed, met.shape)
    return np.where(np.isnan(loss), np.nanmax(loss, initial=0), loss), met


def _untried(request: Request, mixes: pd.DataFrame) -> Flags:
    """Tell the mixes that are neither a trial mix nor a copy of an earlier candidate."""
    both = pd.concat([request.tried, mixes], ignore_index=True)
    inputs = both[[column.name for column in request.lab.predictor.layout.inputs]]
    return ~inputs.round(6).duplicated().to_numpy()[len(request.tried) :]
