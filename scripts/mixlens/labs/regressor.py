"""The recommended model: a Gaussian process that knows of labs, and obeys the inputs' laws."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mixlens.core.schema import Law

from .fitted import FULL, Effort, Fitted
from .forecast import Floats, Positions
from .lab import Lab, checked_results


class LabRegressor:
    """`laws` says what physics demands of the target as each of some inputs grows."""

    fitted: Fitted

    def __init__(
        self, laws: Mapping[str, Law] | None = None, seed: int = 0, effort: Effort = FULL
    ) -> None:
        self.laws, self.seed, self.effort = laws or {}, seed, effort

    def fit(self, X: pd.DataFrame, y: ArrayLike, sources: ArrayLike | None = None) -> Self:
        """Learn from numeric columns, which may have gaps, and from columns of categories."""
        from .training import train  # a prediction should not wait for scikit-learn

        members = _rows_by_optional_source(sources, len(X))
        self.fitted = train(
            X, checked_results(y, len(X)), members, self.laws, self.effort, self.seed
        )
        return self

    @property
    def sources(self) -> list[str]:
        return self.fitted.sources

    def lab(
        self,
        trial_X: pd.DataFrame | None = None,
        trial_y: ArrayLike | None = None,
        source: str | None = None,
    ) -> Lab:
        """Set up the lab `source` if the table has it, or else a new one, with its trial mixes."""
        lab = self._table_lab(source) if source in self.sources else self._unnamed_lab()
        if trial_X is None or not len(trial_X):
            return lab
        y = lab.scale.encode(checked_results(() if trial_y is None else trial_y, len(trial_X)))
        return lab.given(lab.encode(trial_X), y)

    def predict(self, X: pd.DataFrame, sources: ArrayLike | None = None) -> Floats:
        """Predict each row in its source's lab if `fit` saw that source, else in a new lab."""
        predictions = self.lab().forecast(X).prediction
        for source, rows in _rows_by_optional_source(sources, len(X)).items():
            if source in self.sources:
                predictions[rows] = self.lab(source=source).forecast(X.iloc[rows]).prediction
        return predictions

    @classmethod
    def of(cls, fitted: Fitted) -> Self:
        regressor = cls()
        regressor.fitted = fitted
        return regressor

    def _average_lab(self) -> Lab:
        fitted = self.fitted
        return Lab(fitted.encoder, fitted.scale, fitted.posterior.kernel, fitted.posterior.belief)

    def _unnamed_lab(self) -> Lab:
        """A new lab; or, from a table without labs, its own until trial mixes say otherwise."""
        lab = self._average_lab()
        if self.fitted.trees:
            return lab.sharing_with(self.fitted.trees)
        return replace(lab, kernel=lab.kernel.for_one_lab(), trial_kernel=lab.kernel, own_lab=True)

    def _table_lab(self, source: str) -> Lab:
        if len(self.sources) == 1:
            return replace(self._unnamed_lab(), trial_kernel=None)
        posterior, number = self.fitted.posterior, self.sources.index(source)
        belief, rows = posterior.belief_without(number), posterior.rows_of(number)
        lab = replace(self._average_lab(), belief=belief, number=number, own_lab=True)
        return lab.given(posterior.points[rows], self.fitted.y[rows])


def rows_by_source(sources: ArrayLike) -> dict[str, Positions]:
    """The positions of each source's rows, in ascending order."""
    names = pd.Series(np.asarray(sources, dtype=object))
    return dict(names.groupby(names).indices)


def _rows_by_optional_source(sources: ArrayLike | None, rows: int) -> dict[str, Positions]:
    if sources is None:
        return {}
    if np.shape(sources) != (rows,) or pd.isna(np.asarray(sources)).any():
        raise ValueError("each row needs one source")
    return rows_by_source(sources)
