"""The same ranges, folds and number of candidates as the paper, for a fraction of the fitting.

Candidates race the leader fold by fold, one fit scores every smaller ensemble too, and expected
improvement is weighed against a candidate's effort.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import Matern
from skopt.acquisition import gaussian_ei
from skopt.space import Dimension, Space

from mixlens.models import Params
from mixlens.settings import Tuning
from mixlens.tuning.objective import Candidate, Objective

PROPOSALS = 300
NEARBY_STEP = 0.2
LENGTH_SCALE, NOISE = 0.8, 0.02
SMALLEST_EFFORT = 0.03
EFFORT_WEIGHT = 1.0
FIRST_FOLD_MARGIN = 0.04
SIZES_PER_FIT = 8


def candidates(
    objective: Objective, space: dict[str, Dimension], tuning: Tuning, seed: int
) -> Iterator[Candidate]:
    proposer = _Proposer(objective, space, tuning.initial_points, seed)
    leader: Candidate | None = None
    for _ in range(tuning.evaluations):
        params = proposer.propose()
        candidate = _race(objective, params, _sizes(objective, space, params), leader)
        if len(candidate.errors) == len(objective.folds) and (
            leader is None or candidate.rmse < leader.rmse
        ):
            leader = candidate
        assert leader is not None
        proposer.tell(leader.rmse * candidate.rmse / _rmse_on(leader, candidate))
        yield candidate


def _rmse_on(leader: Candidate, rival: Candidate) -> float:
    return max(float(np.mean([leader.errors[fold] for fold in rival.errors])), 1e-12)


def _sizes(objective: Objective, space: dict[str, Dimension], params: Params) -> list[int]:
    ensemble = objective.model.ensemble
    if ensemble is None or ensemble.size not in space:
        return []
    sizes = np.geomspace(space[ensemble.size].low, params[ensemble.size], SIZES_PER_FIT)
    return sorted({round(size) for size in sizes})


def _race(
    objective: Objective, params: Params, sizes: list[int], leader: Candidate | None
) -> Candidate:
    """Try the folds that weigh most first, and stop once the candidate trails the leader."""
    order = sorted(objective.folds, key=lambda fold: -leader.errors[fold] if leader else 0)
    errors: dict[int, NDArray[np.float64]] = {}
    for done, fold in enumerate(order, 1):
        errors[fold] = objective.errors(params, fold, sizes)
        best = int(np.sum(list(errors.values()), axis=0).argmin())
        chosen = (
            {objective.model.ensemble.size: sizes[best]}
            if sizes and objective.model.ensemble
            else {}
        )
        candidate = Candidate(params | chosen, {f: float(e[best]) for f, e in errors.items()})
        margin = FIRST_FOLD_MARGIN * (len(order) - done) / (len(order) - 1) / done
        if leader and candidate.rmse > (1 + margin) * _rmse_on(leader, candidate):
            break
    return candidate


class _Proposer:
    """Suggests points of the unit cube by expected improvement per unit of effort."""

    def __init__(
        self, objective: Objective, space: dict[str, Dimension], initial: int, seed: int
    ) -> None:
        self._objective, self._initial = objective, initial
        self._names, self._space = list(space), Space(list(space.values()))
        self._space.set_transformer("normalize")
        self._random = np.random.default_rng(seed)
        self._points: list[NDArray[np.float64]] = []
        self._losses: list[float] = []

    def propose(self) -> Params:
        points = self._random.random((PROPOSALS, len(self._names)))
        if len(self._points) >= self._initial:
            steps = self._random.normal(0, NEARBY_STEP, points.shape)
            nearby = self._points[int(np.argmin(self._losses))] + steps
            points = np.vstack([points, nearby.clip(0, 1)])
        options = [
            dict(zip(self._names, values, strict=True))
            for values in self._space.inverse_transform(points)
        ]
        effort = np.array([self._objective.effort(params) for params in options])
        thrift = (SMALLEST_EFFORT + effort) ** -EFFORT_WEIGHT
        if len(self._points) < self._initial:
            choice = int(self._random.choice(len(points), p=thrift**3 / (thrift**3).sum()))
        else:
            choice = int(np.argmax(self._expected_improvement(points) * thrift))
        self._points.append(points[choice])
        return {name: np.array(value).item() for name, value in options[choice].items()}

    def tell(self, loss: float) -> None:
        self._losses.append(loss)

    def _expected_improvement(self, points: NDArray[np.float64]) -> NDArray[np.float64]:
        # Capped, so that a few hopeless candidates do not flatten the differences that matter.
        losses = np.minimum(self._losses, np.quantile(self._losses, 0.75))
        surrogate = GaussianProcessRegressor(
            Matern(LENGTH_SCALE, nu=2.5), alpha=NOISE, optimizer=None, normalize_y=True
        ).fit(self._points, losses)
        return np.asarray(gaussian_ei(points, surrogate, losses.min(), xi=0))
