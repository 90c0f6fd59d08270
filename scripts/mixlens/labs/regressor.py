"""The recommended model: a Gaussian process that knows of labs, and obeys the inputs' laws."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mixlens.core.schema import Law

from .encoding import NEW_LAB, InputEncoder, Points
from .forecast import Floats, Positions, TargetScale
from .lab import Lab, checked_results
from .posterior import Posterior, choose_anchors
from .storage import Arrays, flatten, restore

#: A larger lab is taken as several, since the cost of a lab is the cube of its rows.
MAX_LAB_ROWS = 800
RUN_ROWS = 20


class Effort(NamedTuple):
    """The limits that bound the cost of a fit."""

    kernel_rows: int
    iterations: int
    anchors: int


FULL, QUICK = Effort(700, 25, 600), Effort(250, 12, 250)


@dataclass(frozen=True)
class Fitted:
    """Everything that a prediction depends on."""

    encoder: InputEncoder
    scale: TargetScale
    posterior: Posterior
    #: The table's labs, in the order of their numbers.
    sources: list[str]
    #: The posterior's rows as they were measured, on the model's scale.
    y: Floats


class LabRegressor:
    """`laws` says what physics demands of the target as each of some inputs grows."""

    fitted: Fitted

    def __init__(
        self, laws: Mapping[str, Law] | None = None, seed: int = 0, effort: Effort = FULL
    ) -> None:
        self.laws, self.seed, self.effort = laws or {}, seed, effort

    def fit(self, X: pd.DataFrame, y: ArrayLike, sources: ArrayLike | None = None) -> Self:
        """Learn from numeric columns, which may have gaps, and from columns of categories."""
        # Only a fit needs these, and a prediction should start at once.
        from threadpoolctl import threadpool_limits

        from .evidence import Evidence

        measured, members = checked_results(y, len(X)), _rows_by_optional_source(sources, len(X))
        encoder = InputEncoder.of(X, self.laws)
        scale = TargetScale.of(measured, is_ratio=encoder.dose is not None)
        generator = np.random.default_rng(self.seed)
        points = encoder.encode(X)
        if len(members) > 1:  # a lone lab's effects can't be told from the shared curve
            points = replace(points, lab=_number_labs(members, points.mix, generator))
        order = np.lexsort((points.mix, points.lab))
        points, target = points[order], scale.encode(measured[order])

        # Threads would change the rounding, and with it the path of the kernel search.
        with threadpool_limits(1):
            rows = _sample_in_runs(points, generator)[: self.effort.kernel_rows]
            ramps = [ramps.count for ramps in encoder.ramps]
            evidence = Evidence(points[rows], target[rows], points.lab.max() + 1, ramps)
            kernel = evidence.most_probable_kernel(self.effort.iterations)
            rows = generator.permutation(len(points))[: 2 * self.effort.anchors]
            anchors = rows[choose_anchors(kernel, points[rows], self.effort.anchors)]
            posterior = Posterior.fit(kernel, points, target, anchors)
        self.fitted = Fitted(encoder, scale, posterior, list(members), target)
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
        return lab.given(lab.encoder.encode(trial_X, lab.number), y)

    def predict(self, X: pd.DataFrame, sources: ArrayLike | None = None) -> Floats:
        """Predict each row in its source's lab if `fit` saw that source, else in a new lab."""
        predictions = self.lab().forecast(X).prediction
        for source, rows in _rows_by_optional_source(sources, len(X)).items():
            if source in self.sources:
                predictions[rows] = self.lab(source=source).forecast(X.iloc[rows]).prediction
        return predictions

    def new_lab(self, X: pd.DataFrame) -> Any:
        return self.lab().view(X)

    def to_arrays(self) -> tuple[dict[str, Any], Arrays]:
        """The fitted model as JSON and named arrays."""
        arrays: Arrays = {}
        return flatten(self.fitted, arrays, "model"), arrays

    @classmethod
    def from_arrays(cls, plain: dict[str, Any], arrays: Arrays) -> Self:
        return cls.of(restore(Fitted, plain, arrays))

    @classmethod
    def of(cls, fitted: Fitted) -> Self:
        regressor = cls()
        regressor.fitted = fitted
        return regressor

    def _unnamed_lab(self) -> Lab:
        """A new lab; or, from a table without labs, its own until trial mixes say otherwise."""
        fitted, kernel = self.fitted, self.fitted.posterior.kernel
        lab = Lab(fitted.encoder, fitted.scale, kernel, fitted.posterior.belief)
        if len(self.sources) > 1:
            return lab
        return replace(lab, kernel=kernel.for_one_lab(), trial_kernel=kernel, own_lab=True)

    def _table_lab(self, source: str) -> Lab:
        if len(self.sources) == 1:
            return replace(self._unnamed_lab(), trial_kernel=None)
        posterior, number = self.fitted.posterior, self.sources.index(source)
        belief, rows = posterior.belief_without(number), posterior.rows_of(number)
        lab = replace(self._unnamed_lab(), belief=belief, number=number, own_lab=True)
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


def _number_labs(
    members: dict[str, Positions], mixes: Positions, generator: np.random.Generator
) -> Positions:
    """Number the labs in order. The further parts of a very large lab come after them all."""
    labs, spare = np.full(len(mixes), NEW_LAB), len(members)
    turn = generator.permutation(mixes.max() + 1)[mixes]
    for number, rows in enumerate(members.values()):
        first, *rest = np.array_split(rows[turn[rows].argsort()], -(-len(rows) // MAX_LAB_ROWS))
        labs[first] = number
        for part in rest:
            labs[part], spare = spare, spare + 1
    return labs


def _sample_in_runs(points: Points, generator: np.random.Generator) -> Positions:
    """Order the rows in runs of whole mixes from one lab at a time.

    Scattered rows would reveal neither what a lab's rows share nor what a mix's ages do.
    """
    mix_turn = generator.permutation(points.mix.max() + 1)[points.mix]
    shuffled = mix_turn.argsort(kind="stable")
    labs = points.lab[shuffled]
    run = pd.Series(labs).groupby(labs).cumcount().to_numpy() // RUN_ROWS
    lab_turn = generator.permutation(labs.max() + 2)[labs]
    return shuffled[np.lexsort((lab_turn, run))]
