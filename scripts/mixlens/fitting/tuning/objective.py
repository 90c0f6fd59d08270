"""Cross-validated RMSE of candidate parameters, with each fold encoded once."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone

from mixlens.data.dataset import Split
from mixlens.fitting.estimator import StrengthModel
from mixlens.models import Params


class Candidate(NamedTuple):
    """Parameters, with the RMSE of each fold that they were tried on.

    `fitted` differs from `params` where the first trees of an ensemble beat the whole.
    """

    params: Params
    errors: dict[int, float]
    fitted: Params

    @property
    def rmse(self) -> float:
        return float(np.mean(list(self.errors.values())))


class Objective:
    def __init__(self, template: StrengthModel, splits: Iterable[Split]) -> None:
        self.model, self._template = template.model, template
        self._folds: list[tuple[Any, Any, Any, Any]] = []
        target = template.schema.target.name
        for _, _, train, held_out in splits:
            encoding = clone(template)
            x = encoding.fit_encoding(train)
            x_held_out = encoding.encode(encoding.inputs(held_out))
            self._folds.append(
                (x, train[target].to_numpy(), x_held_out, held_out[target].to_numpy())
            )

    @property
    def folds(self) -> range:
        return range(len(self._folds))

    def errors(self, params: Params, fold: int, sizes: Sequence[int] = ()) -> NDArray[np.float64]:
        """Fit once, and return the RMSE of the whole model or of each of these ensemble sizes."""
        x, y, x_held_out, measured = self._folds[fold]
        regressor = self.model.build(self._template.params | params, self._template.seed)
        regressor.fit(x, y)
        if sizes and self.model.ensemble:
            predicted = list(self.model.ensemble.predict(regressor, x_held_out, sizes))
        else:
            predicted = [regressor.predict(x_held_out)]
        return np.asarray(np.sqrt(np.mean((np.array(predicted) - measured) ** 2, axis=1)))

    def evaluate(self, params: Params) -> Candidate:
        errors = {fold: float(self.errors(params, fold)[0]) for fold in self.folds}
        return Candidate(params, errors, params)

    def is_finished(self, candidate: Candidate) -> bool:
        return len(candidate.errors) == len(self._folds)

    def effort(self, params: Params) -> Any:
        return self.model.effort(self._template.params | params)
