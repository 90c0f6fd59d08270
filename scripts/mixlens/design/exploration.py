"""The search for better mixes, for different ones, and for the trade-off between them."""

import numpy as np

from mixlens.design.appraisal import Pool, appraise
from mixlens.design.front import distinct, pareto, spread_out
from mixlens.design.request import Request
from mixlens.design.subjects import CO2, COST
from mixlens.labs.forecast import Floats, Positions

FIRST_STEP, LAST_STEP = 0.15, 0.02
CHILDREN, CHILDREN_OF_THE_FRONT = 450, 150
ELITE = 12
DIFFERENT = 0.25
"""Two mixes really differ if a varied material does, by this share of its range."""


def explore(request: Request, rounds: int, confidence: float, with_front: bool) -> Pool:
    """Appraise the candidates and, if more can be made, breed them from the best so far.

    The best are those that reach `confidence` with the least loss.
    """
    space, generator = request.space, np.random.default_rng(0)
    pool = appraise(request)
    if (blend := space.blend) is None:
        return pool
    for step in np.geomspace(FIRST_STEP, LAST_STEP, rounds):
        amounts, order = space.amounts(pool.mixes), pool.ranked(confidence)
        parents = np.r_[order[:ELITE], different(request, pool, order, ELITE // 2)]
        children = [blend.near(amounts[parents], CHILDREN, step, generator)]
        if with_front and len(front := trade_off(request, pool, 2 * ELITE)):
            children.append(blend.near(amounts[front], CHILDREN_OF_THE_FRONT, step, generator))
        unseen = {*map(tuple, np.vstack(children))} - {*map(tuple, amounts)}
        if unseen:
            pool = pool.joined(appraise(request, space.made_of(np.array(sorted(unseen)))))
    return pool


def different(request: Request, pool: Pool, order: Positions, count: int) -> Positions:
    """Return the best in this order that really differ from one another."""
    if not request.space.blend:
        return order[: 1 if request.space.varied else count]
    amounts, tested = pool.mixes.iloc[order], request.space.tested
    telling = [name for name in tested if not request.subjects.is_aggregate(name)] or list(tested)
    spans = np.array([np.ptp(tested[name]) or 1 for name in telling])
    return order[distinct(amounts[telling].to_numpy() / spans, count, DIFFERENT)]


def axes(request: Request, pool: Pool) -> list[str]:
    """Name what is traded: the totals that are known, or else the objective, and then strength."""
    known = [t for t in (CO2, COST) if t in pool.values and pool.values[t].notna().all()]
    exact_aim = [] if request.test_of(request.objective) else [request.objective.subject]
    return [*(known or exact_aim), request.subjects.main]


def trade_off(request: Request, pool: Pool, count: int) -> Positions:
    """Return mixes that no other beats on every axis, among those that meet all but strength."""
    others = [r for r in request.goal.requirements if request.test_of(r) != request.main_test]
    likely = pool.sound & (pool.chances[others].prod(axis=1) >= request.confidence).to_numpy()
    rows = np.flatnonzero(likely if likely.any() else pool.sound)
    names, aim = axes(request, pool), request.objective
    signs = [*(aim.sign if name == aim.subject else 1 for name in names[:-1]), -1]
    losses: Floats = pool.values[names].to_numpy()[rows] * signs
    front = pareto(losses)
    return rows.take(front.take(sorted(spread_out(losses[front], count))))
