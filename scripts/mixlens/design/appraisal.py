"""How well mixes answer a request."""

from dataclasses import dataclass
from functools import reduce
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mixlens.design.choice import Flags, best_first
from mixlens.design.request import Request
from mixlens.design.space import described
from mixlens.labs.forecast import Positions
from mixlens.trained.description import Description

ROUNDING = 1e-9
HOPELESS = 0.01
"""Below this chance the widest interval would win, so the nearest prediction does."""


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
        return np.array((self.standing[["breach", "outside"]] == 0).all(axis=1), dtype=np.bool_)

    def qualifies(self, confidence: float) -> Flags:
        likely = self.standing["chance"] >= confidence - ROUNDING
        return np.array(self.sound & likely, dtype=np.bool_)

    def ranked(self, confidence: float) -> Positions:
        standing = self.standing
        chance = standing["hope"].to_numpy() + ROUNDING
        order = best_first(standing["loss"].to_numpy(), chance, confidence)
        faults = standing[["breach", "outside"]].to_numpy()[order]
        return order[np.lexsort(faults.T)]


def appraise(request: Request, entered: pd.DataFrame | None = None) -> Pool:
    """Appraise these mixes, or else the first candidates, each in the lab that it names."""
    mixes = request.candidates if entered is None else described(entered, request.lab.predictor)
    entered = request.space.mixes if entered is None else entered
    labs = request.known_labs(mixes.mixes)
    pools = (_in_one_lab(request, entered, mixes.take(labs == lab)) for lab in labs.unique())
    return reduce(Pool.joined, pools)


def _in_one_lab(request: Request, entered: pd.DataFrame, mixes: Description) -> Pool:
    subjects, goal = request.subjects, request.goal
    outlooks = {test: request.wary_outlook(mixes, test) for test in request.tests}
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
