"""The paper's search: every candidate on every fold, step for step as BayesSearchCV runs it."""

from collections.abc import Iterator

import numpy as np
from skopt import Optimizer
from skopt.space import Dimension

from mixlens.core.settings.fitting import Tuning
from mixlens.fitting.tuning.objective import Candidate, Objective


def candidates(
    objective: Objective, space: dict[str, Dimension], tuning: Tuning, seed: int
) -> Iterator[Candidate]:
    optimizer = Optimizer(
        list(space.values()),
        n_initial_points=tuning.initial_points,
        acq_func="EI",
        random_state=np.random.RandomState(seed),
    )
    for _ in range(tuning.evaluations):
        (point,) = optimizer.ask(n_points=1)
        values = (np.array(value).item() for value in point)
        candidate = objective.evaluate(dict(zip(space, values, strict=True)))
        optimizer.tell([point], [candidate.rmse])
        yield candidate
