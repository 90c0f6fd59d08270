"""The paper's ranges, folds and number of candidates, for a fraction of the fitting.

Cheap candidates come first and race the leader fold by fold. One fit scores every smaller
ensemble too, and the last candidate is the leader with more trees or epochs.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from skopt.space import Dimension

from mixlens.core.settings.fitting import Tuning
from mixlens.fitting.tuning.objective import Candidate, Objective
from mixlens.fitting.tuning.proposals import Proposer
from mixlens.models import Params

FIRST_FOLD_MARGIN = 0.15
SIZES_PER_FIT = 6
GROWTH = 4
RATE = "learning_rate"


def candidates(
    objective: Objective, space: dict[str, Dimension], tuning: Tuning, seed: int
) -> Iterator[Candidate]:
    proposer = Proposer(space, objective.effort, tuning.initial_points, seed)
    ensemble = objective.model.ensemble
    size = ensemble.size if ensemble and ensemble.size in space else None
    patient = {
        name: min(max(value, space[name].low), space[name].high)
        for name, value in objective.model.patient.items()
        if name in space
    }
    leader: Candidate | None = None
    for number in range(1, tuning.evaluations + 1):
        if leader and size and number == tuning.evaluations:
            params = _grown(leader.params, size, space)
        elif leader and patient and number == tuning.evaluations:
            params = leader.params | patient
        else:
            params = proposer.ask()
        worth_racing = objective.effort(params) > 0
        candidate = _race(
            objective, params, _sizes(params, size, space), leader if worth_racing else None
        )
        if leader is None or (objective.is_finished(candidate) and candidate.rmse < leader.rmse):
            leader = candidate
        proposer.tell(params, leader.rmse * candidate.rmse / _rmse_on(leader, candidate))
        yield candidate


def _rmse_on(leader: Candidate, rival: Candidate) -> float:
    """Return the leader's RMSE on the folds that its rival has run."""
    return max(float(np.mean([leader.errors[fold] for fold in rival.errors])), 1e-12)


def _grown(params: Params, size: str, space: dict[str, Dimension]) -> Params:
    grown = params | {size: min(params[size] * GROWTH, space[size].high)}
    if RATE in space:
        grown[RATE] = max(params[RATE] / GROWTH**0.5, space[RATE].low)
    return grown


def _sizes(params: Params, size: str | None, space: dict[str, Dimension]) -> list[Params]:
    if size is None:
        return [{}]
    counts = np.geomspace(space[size].low, params[size], SIZES_PER_FIT).round().astype(int)
    return [{size: count} for count in sorted(set(counts.tolist()))]


def _race(
    objective: Objective, params: Params, sizes: list[Params], leader: Candidate | None
) -> Candidate:
    """Try the folds that weigh most first, and stop once the candidate trails the leader."""
    order = sorted(objective.folds, key=lambda fold: -leader.errors[fold] if leader else 0)
    counts = [count for size in sizes for count in size.values()]
    errors: dict[int, NDArray[np.float64]] = {}
    for done, fold in enumerate(order, 1):
        errors[fold] = objective.errors(params, fold, counts)
        best = int(np.sum(list(errors.values()), axis=0).argmin())
        best_errors = {fold: float(by_size[best]) for fold, by_size in errors.items()}
        candidate = Candidate(params | sizes[best], best_errors, params)
        margin = FIRST_FOLD_MARGIN * (len(order) - done) / (len(order) - 1) / done
        if leader and candidate.rmse > (1 + margin) * _rmse_on(leader, candidate):
            break
    return candidate
