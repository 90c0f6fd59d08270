"""Which parameters to try next: those with the most expected improvement for their effort."""

import warnings
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import Matern
from skopt.acquisition import gaussian_ei
from skopt.space import Dimension

from mixlens.models import Params

SAMPLES = 1000
NEARBY_STEP = 0.2
LENGTH_SCALES = (0.3, 5)
NOISE = 0.02
REFIT_EVERY = 5
EFFORT_POWER = 8
LEAST_IMPROVEMENT = 0.02

Points = NDArray[np.float64]


class Proposer:
    """Works in the unit cube, and samples the acquisition instead of climbing it."""

    def __init__(
        self,
        space: dict[str, Dimension],
        effort: Callable[[Params], Points],
        initial_points: int,
        seed: int,
    ) -> None:
        self._space, self._effort, self._initial_points = space, effort, initial_points
        for dimension in space.values():
            dimension.set_transformer("normalize")
        self._random = np.random.default_rng(seed)
        self._kernel = Matern(np.ones(len(space)), LENGTH_SCALES, nu=2.5)
        self._points: list[list[float]] = []
        self._losses: list[float] = []

    def ask(self) -> Params:
        points = self._random.random((SAMPLES, len(self._space)))
        informed = len(self._points) >= self._initial_points
        if informed:
            steps = self._random.normal(0, NEARBY_STEP, points.shape)
            nearby = self._points[int(np.argmin(self._losses))] + steps
            points = np.vstack([points, nearby.clip(0, 1)])
        options = {
            name: np.asarray(dimension.inverse_transform(column))
            for (name, dimension), column in zip(self._space.items(), points.T, strict=True)
        }
        worth = self._improvement(points) if informed else self._random.random(len(points))
        excess = np.maximum(self._effort(options), 1)
        choice = np.argmax(worth / excess**EFFORT_POWER)
        return {name: values[choice].item() for name, values in options.items()}

    def tell(self, params: Params, loss: float) -> None:
        self._points.append([d.transform([params[name]])[0] for name, d in self._space.items()])
        self._losses.append(loss)

    def _improvement(self, points: Points) -> Points:
        # Capped, so that a few hopeless candidates do not flatten the differences that matter.
        losses = np.minimum(self._losses, np.quantile(self._losses, 0.75))
        refit = len(losses) > self._initial_points and len(losses) % REFIT_EVERY == 0
        surrogate = GaussianProcessRegressor(
            self._kernel,
            alpha=NOISE,
            optimizer="fmin_l_bfgs_b" if refit else None,
            normalize_y=True,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            self._kernel = surrogate.fit(self._points, losses).kernel_
        expected = gaussian_ei(points, surrogate, losses.min(), xi=0)
        # With a floor, no improvement is so unlikely that any effort would beat it.
        return np.asarray(expected + LEAST_IMPROVEMENT * expected.max() + 1e-300)
