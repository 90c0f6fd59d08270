"""The mixes to cast next."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtri

from mixlens.design import wording
from mixlens.design.appraisal import Pool, appraise
from mixlens.design.choice import Flags, draw, most_informative, most_promising
from mixlens.design.exploration import explore
from mixlens.design.front import pareto, spread_out
from mixlens.design.printing import trial_sheet
from mixlens.design.request import Request, Test
from mixlens.design.requirements import Goal, Objective, Requirement
from mixlens.errors import InputError
from mixlens.labs.forecast import Floats, Positions
from mixlens.predict import UserLab
from mixlens.trained.description import Description
from mixlens.trained.new_mixes import MixTable

USUAL_COUNT, MOST_COUNT = 3, 50
NOTHING_TO_CAST = "every candidate has been cast already, or breaks a limit on its amounts."
ROUNDS = 4
EVEN_ODDS = 0.5
"""Once trials have shown the lab, its design lies near the mixes that had such a chance before."""
SHORTLIST, SAMPLE = 200, 500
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
    request = Request.read(lab, mixes, goal or Goal(), vary, to_cast=True)
    if request.goal.objective or any(map(request.test_of, request.goal.requirements)):
        request.check_objective()
        pool = explore(request, ROUNDS, EVEN_ODDS, with_front=False)
        return promising_casts(request, pool, count)
    return _informative_casts(request, appraise(request), count)


def promising_casts(request: Request, pool: Pool, count: int) -> Suggestion:
    pool = pool.take(_shortlist(request, pool))
    mixes, trials = pool.described.mixes, request.tried
    castable = np.r_[_untried(request, mixes), np.zeros(len(trials), bool)]
    if not castable.any():
        raise InputError(request.space.new.sheet.path, NOTHING_TO_CAST)
    loss, missed = _outcomes(request, pd.concat([mixes, trials], ignore_index=True))
    assured = np.arange(len(castable)) >= len(mixes)
    if not request.test_of(request.objective):
        # What `design` would give today is the mix to beat: a safer one would teach little.
        qualified = np.flatnonzero(pool.qualifies(request.confidence))
        assured[qualified], missed[:, qualified] = True, 0
    chosen = most_promising(loss, missed, assured, count, castable)
    return _suggestion(request, pool.take(chosen), count)


def _informative_casts(request: Request, pool: Pool, count: int) -> Suggestion:
    sample = np.random.default_rng(0).permutation(_eligible(request, pool))[:SAMPLE]
    pool = pool.take(np.sort(sample))
    castable = _untried(request, pool.described.mixes)
    if not castable.any():
        raise InputError(request.space.new.sheet.path, NOTHING_TO_CAST)
    view = request.view(pool.described, request.subjects.main)
    return _suggestion(request, pool.take(most_informative(view, count, castable)), count)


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
    even_odds = pool.ranked(EVEN_ODDS)
    good = even_odds[np.isin(even_odds, rows)][: max(len(rows) // 2, SHORTLIST)]
    amounts = pool.values.iloc[good].fillna(0).to_numpy(float)
    return np.union1d(front, good[spread_out(amounts, SHORTLIST - len(front))])


def _outcomes(request: Request, mixes: pd.DataFrame) -> tuple[Floats, Floats]:
    """Draw each mix's loss, and how far it would miss the requirements if it were known well."""
    described, generator = request.lab.predictor.describe(mixes), np.random.default_rng(0)
    values = request.subjects.measure(described)
    drawn: dict[Test, Floats] = {}
    for name in dict.fromkeys(test.property for test in request.tests):
        tests = [test for test in request.tests if test.property == name]
        results = _draw_results(request, described, tests, generator)
        drawn |= dict(zip(tests, np.split(results, len(tests), axis=2), strict=True))

    def results_for(asked: Requirement | Objective) -> Floats:
        if test := request.test_of(asked):
            return drawn[test]
        return np.broadcast_to(values[asked.subject].to_numpy(), drawn[request.main_test].shape)

    loss = request.objective.sign * results_for(request.objective)[1]
    missed = sum(
        (r.missed_by(results_for(r)).max(axis=0) for r in request.goal.requirements), 0 * loss
    )
    return np.nan_to_num(loss, nan=np.nanmax(loss)), np.nan_to_num(missed, nan=1)


def _draw_results(
    request: Request, mixes: Description, tests: list[Test], generator: np.random.Generator
) -> Floats:
    """Draw one property at all its ages together: as a low test, its true value, and a high test.

    A true value must clear its limit by what one test's scatter may take off, or `design` could
    never choose that mix.
    """
    parts = zip(*(vars(test.of(mixes)).values() for test in tests), strict=True)
    stacked = Description(*(pd.concat(tables, ignore_index=True) for tables in parts))
    view, control = (
        request.view(stacked, tests[0].property),
        request.lab.predictor.recipe.relative_to,
    )
    margin = max(ndtri(request.confidence), 0) * np.sqrt(view.noise)
    shifted = draw(view, generator) + np.multiply.outer([-1, 0, 1], margin)[:, None]
    factor = stacked.features[control].to_numpy() if control else 1
    return view.forecast.scale.decode(shifted) * factor


def _untried(request: Request, mixes: pd.DataFrame) -> Flags:
    """Tell the mixes that are neither a trial mix nor a copy of an earlier candidate."""
    both = pd.concat([request.tried, mixes], ignore_index=True)
    inputs = both[[column.name for column in request.lab.predictor.layout.inputs]]
    return np.asarray(~inputs.round(6).duplicated())[len(request.tried) :]
