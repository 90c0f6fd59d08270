"""One model's search, from its ranges to the table of its candidates."""

import json
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import pandas as pd
import sklearn
from skopt.space import Dimension, Integer, Real

from mixlens.core.schema import Schema
from mixlens.core.settings.fitting import Tuning
from mixlens.data.dataset import Dataset, Split
from mixlens.fitting.estimator import StrengthModel
from mixlens.fitting.tuning import fast, paper
from mixlens.fitting.tuning.objective import Candidate, Objective
from mixlens.models import Params, Range, get_model


@dataclass(frozen=True)
class Search:
    """A parameter that the study sets in `overrides` is not searched."""

    model: str
    seed: int = 0
    tuning: Tuning = field(default_factory=Tuning)
    overrides: Params = field(default_factory=dict)
    ranges: dict[str, tuple[float, float]] = field(default_factory=dict)

    @property
    def space(self) -> dict[str, Range]:
        return {
            name: usual.between(*self.ranges[name]) if name in self.ranges else usual
            for name, usual in get_model(self.model).space.items()
            if name not in self.overrides
        }

    def run(
        self,
        schema: Schema,
        splits: Iterable[Split],
        progress: Callable[[int, float], None] = lambda done, rmse: None,
    ) -> pd.DataFrame:
        """Return a row per candidate. `best` marks the winner, which was scored on every fold."""
        start = time.process_time()
        objective = Objective(StrengthModel(self.model, schema, self.overrides, self.seed), splits)
        dimensions = {name: _dimension(values) for name, values in sorted(self.space.items())}
        strategy = paper if self.tuning.search == "paper" else fast
        found = strategy.candidates(objective, dimensions, self.tuning, self.seed)
        tried: list[Candidate] = []
        ensemble = objective.model.ensemble
        # Checking the same parameters for each of a forest's trees takes longer than growing them.
        with sklearn.config_context(skip_parameter_validation=True):
            for candidate in found if dimensions else [objective.evaluate({})]:
                tried.append(candidate)
                best = tried.index(min(filter(objective.is_finished, tried), key=lambda c: c.rmse))
                progress(len(tried), tried[best].rmse)
            if strategy is fast and ensemble and not ensemble.parts_are_exact:
                rescored = objective.evaluate(tried[best].params)
                tried[best] = tried[best]._replace(errors=rescored.errors)
        table = {
            "model": self.model,
            "label": objective.model.label,
            "candidate": range(1, len(tried) + 1),
            "params": [json.dumps(candidate.params) for candidate in tried],
            "fitted": [json.dumps(candidate.fitted) for candidate in tried],
            "folds_tried": [len(candidate.errors) for candidate in tried],
            "cv_rmse": [candidate.rmse for candidate in tried],
            "best": [number == best for number in range(len(tried))],
            "space": json.dumps(self.space),
            "seconds": time.process_time() - start,
        }
        return pd.DataFrame(table)

    def winner(self, schema: Schema, candidates: pd.DataFrame) -> StrengthModel:
        params = json.loads(candidates.loc[candidates["best"], "params"].item())
        return StrengthModel(self.model, schema, self.overrides | params, self.seed)

    def within(self, data: Dataset, train: pd.DataFrame) -> StrengthModel:
        """Tune on these rows alone, holding out whole sources as the outer folds do."""
        inner = Dataset(train, data.folds.loc[train.index], data.schema)
        return self.winner(data.schema, self.run(data.schema, inner.holdout_splits()))


def _dimension(values: Range) -> Dimension:
    kind = Integer if isinstance(values.low, int) else Real
    return kind(values.low, values.high, "log-uniform" if values.log else "uniform")
