"""How well mixes answer a request, and the search for better ones."""

from dataclasses import dataclass
from functools import reduce
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mixlens.design.choice import Flags, best_first
from mixlens.design.front import distinct, pareto, spread_out
from mixlens.design.request import Request
from mixlens.design.space import described
from mixlens.design.subjects import CO2, COST
from mixlens.labs.forecast import Floats, Positions
from mixlens.trained.description import Description

ROUNDING = 1e-9
FIRST_STEP, LAST_STEP = 0.15, 0.02
CHILDREN, CHILDREN_OF_THE_FRONT = 450, 150
HOPELESS = 0.01
"""Below this chance the widest interval would win, so the nearest prediction does."""
ELITE = 12
DIFFERENT = 0.25
"""Two mixes really differ if a varied material does, by this share of its range."""


@dataclass(frozen=True)
class Pool:
    """Mixes as entered, and tables about them, row for row.

    `values` has the exact amounts and totals, and the main property's prediction. `chances` has a
    column for each requirement. In `standing`, `breach` is how far the exact requirements are
    missed, `hope` ranks by the others, and `outside` is 0 inside the data, or else the `distance`.
    """

    mixes: pd.DataFrame
    described: Description
    values: pd.DataFrame
    chances: pd.DataFrame
    standing: pd.DataFrame

    def __len__(self) -> int:
        return len(self.mixes)

    def joined(self, other: Self) -> Self:
        pairs = zip(self._tables, other._tables, strict=True)
        return self._of([pd.concat(pair, ignore_index=True) for pair in pairs])

    def take(self, rows: ArrayLike) -> Self:
        return self._of([table.iloc[rows] for table in self._tables])

    @property
    def _tables(self) -> list[pd.DataFrame]:
        return [
            self.mixes,
            self.values,
            self.chances,
            self.standing,
            *vars(self.described).values(),
        ]

    @classmethod
    def _of(cls, tables: list[pd.DataFrame]) -> Self:
        mixes, values, chances, standing, *description = tables
        return cls(mixes, Description(*description), values, chances, standing)

    @property
    def sound(self) -> Flags:
        """Which mixes lie inside the data and meet the exact requirements."""
        return ((self.standing["breach"] == 0) & (self.standing["outside"] == 0)).to_numpy()

    def qualifies(self, confidence: float) -> Flags:
        return self.sound & (self.standing["chance"] >= confidence - ROUNDING).to_numpy()

    def ranked(self, confidence: float) -> Positions:
        standing = self.standing
        chance = standing["hope"].to_numpy() + ROUNDING
        order = best_first(standing["loss"].to_numpy(), chance, confidence)
        faults = standing[["breach", "outside"]].to_numpy()[order]
        return order[np.lexsort(faults.T)]


def appraise(request: Request, entered: pd.DataFrame) -> Pool:
    subjects, goal = request.subjects, request.goal
    if (labs := request.known_labs(entered)).nunique() > 1:
        return reduce(Pool.joined, (appraise(request, own) for _, own in entered.groupby(labs)))
    is_first = entered is request.space.mixes
    mixes = request.candidates if is_first else described(entered, request.lab.predictor)
    outlooks = {test: request.outlook(mixes, test) for test in request.tests}
    values = subjects.measure(mixes)
    values[subjects.main] = outlooks[request.main_test].prediction

    chances, predicted = {}, np.ones(len(mixes))
    breach, gap = np.zeros((2, len(mixes)))
    for requirement in goal.requirements:
        if test := request.test_of(requirement):
            limits = (limit if np.isfinite(limit) else None for limit in requirement.limits)
            chances[requirement] = outlooks[test].chance(*limits)
            predicted *= chances[requirement]
            gap += requirement.missed_by(outlooks[test].prediction)
        else:
            missed = requirement.missed_by(values[requirement.subject].to_numpy())
            chances[requirement], breach = (missed == 0).astype(float), breach + missed

    aim = request.objective
    test = request.test_of(aim)
    aimed = outlooks[test].prediction if test else values[aim.subject].to_numpy()
    outside = [np.where(o.inside, 0, np.maximum(o.distance, 1)) for o in outlooks.values()]
    standing = {
        "loss": np.nan_to_num(aim.sign * aimed, nan=np.inf),
        "hope": np.where(predicted > HOPELESS, predicted, HOPELESS / (1 + gap)),
        "chance": predicted * (breach == 0),
        "breach": breach,
        "outside": np.max(outside, axis=0),
        "distance": np.max([outlook.distance for outlook in outlooks.values()], axis=0),
    }
    tables = (pd.DataFrame(table, values.index) for table in (chances, standing))
    return Pool(entered.loc[values.index], mixes, values, *tables)


def explore(request: Request, rounds: int, with_front: bool) -> Pool:
    """Appraise the candidates and, if more can be made, breed them from the best so far."""
    space, generator = request.space, np.random.default_rng(0)
    pool = appraise(request, space.mixes)
    if (blend := space.blend) is None:
        return pool
    for step in np.geomspace(FIRST_STEP, LAST_STEP, rounds):
        amounts, order = space.amounts(pool.mixes), pool.ranked(request.confidence)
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
    return rows[front[np.sort(spread_out(losses[front], count)).astype(int)]]
