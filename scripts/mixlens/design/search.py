"""The mix to batch: the best one that is likely enough to meet every requirement."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mixlens.design import wording
from mixlens.design.appraisal import Pool, appraise
from mixlens.design.exploration import axes, different, explore, trade_off
from mixlens.design.printing import predicted_mixes
from mixlens.design.request import Request
from mixlens.design.requirements import Goal, Requirement
from mixlens.design.subjects import CO2, COST
from mixlens.design.suggestions import USUAL_COUNT, promising_casts
from mixlens.errors import InputError
from mixlens.predict import UserLab
from mixlens.trained.new_mixes import MixTable

ROUNDS = 6
ALTERNATIVES = 3
TRADE_OFF_MIXES = 20
SAVED = (CO2, COST, "cement")


@dataclass(frozen=True)
class Design:
    """The tables have the columns that `predict` reads and adds, then `chance` and `qualifies`."""

    request: Request
    found: bool
    mixes: pd.DataFrame
    """The best mix and its alternatives or, if none was `found`, the closest."""
    start: pd.DataFrame
    """The starting mix. It has no row if several mixes were given."""
    trade_off: pd.DataFrame
    """The first mix, and mixes that no other beats on every axis."""
    axes: dict[str, str]
    """The columns that are traded, strength last, with their labels."""
    savings: dict[str, float]
    """How much less CO2, cost and cement the first mix has, as shares of the starting mix's."""
    binding: Requirement | None
    """The requirement that the first mix is least likely to meet."""
    to_cast: pd.DataFrame
    """A trial sheet, if no mix was found."""
    headline: str
    notes: list[str]


def design(lab: UserLab, mixes: MixTable, goal: Goal, vary: Iterable[str] = ()) -> Design:
    """Search around one mix, changing the materials in `vary`, or choose among several mixes."""
    if not goal.requirements and not goal.objective:
        raise InputError("requirements", "state what the mix must reach, as in compressive>=60.")
    request = Request.read(lab, mixes, goal, vary)
    request.check_objective()
    pool = explore(request, ROUNDS, request.confidence, with_front=True)
    order, qualifies = pool.ranked(request.confidence), pool.qualifies(request.confidence)
    best, found = order[0], bool(qualifies[order[0]])
    chosen = (
        different(request, pool, order[qualifies[order]], 1 + ALTERNATIVES) if found else [best]
    )
    front = trade_off(request, pool, TRADE_OFF_MIXES)
    others = [row for row in front if row not in chosen]
    shown = pool.take([*chosen, *others])
    names = [
        "Design" if found else "Closest",
        *(f"Alternative {number}" for number in range(1, len(chosen))),
        *(f"Trade-off {number + 1}" for number in range(len(others))),
    ]
    if len(request.space.start):
        shown = shown.joined(appraise(request, request.space.start))
    table = predicted_mixes(request, shown, names)
    designed, start = table.iloc[: len(names)], table.iloc[len(names) :]
    traded = wording.axis_labels(request, axes(request, pool))
    savings, binding = _savings(shown) if len(start) else {}, _binding(request, shown)
    return Design(
        request,
        found,
        designed.iloc[: len(chosen)],
        start,
        designed[np.isin([*chosen, *others], [best, *front])].sort_values(
            next(iter(traded)), kind="stable"
        ),
        traded,
        savings,
        binding,
        pd.DataFrame() if found else _to_cast(request, pool),
        wording.headline(request, shown, savings, binding),
        wording.notes(request, shown, table, binding),
    )


def _to_cast(request: Request, pool: Pool) -> pd.DataFrame:
    """There is none if every candidate has been cast, or breaks a limit on its amounts."""
    try:
        return promising_casts(request, pool, USUAL_COUNT).sheet
    except InputError:
        return pd.DataFrame()


def _savings(shown: Pool) -> dict[str, float]:
    best, start = (shown.values.reindex(columns=SAVED).iloc[row] for row in (0, -1))
    return dict((1 - best / start.where(start > 0)).dropna())


def _binding(request: Request, shown: Pool) -> Requirement | None:
    chances = shown.chances.iloc[0].to_numpy()
    return request.goal.requirements[np.argmin(chances)] if (chances < 1).any() else None
