"""Whether a mix lies among those that a model has learned from."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mixlens.core.schema import NOT_STATED, Column, Feature, Law, Schema
from mixlens.mix.materials import Materials
from mixlens.trained.description import Description
from mixlens.trained.neighbours import Floats, Neighbours

ROUNDING = 0.002
"""The data's most extreme mix stays inside when its masses are rounded for weighing."""
UNLIKE_ANY = "no mix in the data combines the inputs like this"


@dataclass(frozen=True)
class _Breach:
    """The rows that break one limit, and how to say so of the row at a position."""

    rows: NDArray[np.bool_]
    explain: Callable[[int], str]


class Domain:
    """Judges the features, the `entered` columns behind them, and each material on its own."""

    def __init__(
        self, training: Description, schema: Schema, entered: list[Column], materials: Materials
    ) -> None:
        self._training, self._schema = training, schema
        self._entered, self._materials = entered, materials
        self.neighbours = Neighbours(training.features, schema)

    @cached_property
    def typical_row(self) -> object:
        return self.neighbours.typical_row()

    def distance(self, mixes: Description) -> Floats:
        """Return the distance to the nearest mix in the data, where 1 is the domain's edge."""
        return self.neighbours.distance(mixes.features) / self._reach

    def within_ranges(self, mixes: Description) -> NDArray[np.bool_]:
        breaches = [breach.rows for breach in self._breaches(mixes)]
        return np.asarray(~np.any([np.zeros(len(mixes), bool), *breaches], axis=0))

    def why_outside(self, mixes: Description) -> pd.Series:
        """Return each row's reasons, or an empty text if it is inside."""
        reasons: list[dict[str, None]] = [{} for _ in range(len(mixes))]
        for breach in self._breaches(mixes):
            for position in np.flatnonzero(breach.rows).tolist():
                reasons[position][breach.explain(position)] = None
        far = self.distance(mixes) > 1
        texts = [
            "; ".join(own) or (UNLIKE_ANY if is_far else "")
            for own, is_far in zip(reasons, far, strict=True)
        ]
        return pd.Series(texts, mixes.mixes.index, dtype="str")

    @cached_property
    def _reach(self) -> float:
        return self.neighbours.usual_distance()

    def _breaches(self, mixes: Description) -> Iterator[_Breach]:
        schema, seen = self._schema, self._training
        kind = [schema[schema.balance_by]] if schema.balance_by else []
        for feature in dict.fromkeys((*schema.inputs, *schema.extras, *kind)):
            yield from self._judge(feature, mixes.features)
        for feature in (*schema.absent, *schema.unused):
            # The masses speak for themselves where a sheet has them.
            if feature.absent_means_zero and mixes.masses.columns.empty:
                yield _never_used(feature.about, mixes.features[feature.name])
        for column in self._entered:
            if column.name in mixes.mixes:
                values = mixes.mixes[column.name]
                yield _beyond(column.about, column.unit, values, seen.mixes[column.name])
        for name, masses in mixes.masses.items() if len(seen.masses.columns) else ():
            label = self._materials[name].label if name in self._materials else str(name)
            if name in seen.masses and (seen.masses[name] > 0).any():
                yield _beyond(label, "kg/m³", masses, seen.masses[name])
            elif name not in seen.masses or seen.masses[name].notna().any():
                yield _never_used(label, masses)

    def _judge(self, feature: Feature, rows: pd.DataFrame) -> Iterator[_Breach]:
        training = self._training.features
        values, seen = rows[feature.name], training[feature.name]
        unstated, ever_unstated = (v.isna() | v.isin([NOT_STATED]) for v in (values, seen))
        needed = feature not in self._schema.extras or feature.name == self._schema.balance_by
        if needed and not feature.condition and (feature.law or not ever_unstated.any()):
            yield _Breach(unstated.to_numpy(), lambda _: f"{feature.about} is missing")
        if feature.categorical:
            new = (~unstated & ~values.isin(seen.unique())).to_numpy()
            yield _Breach(new, lambda i: f"{feature.about} {values.iloc[i]} is not in the data")
        elif feature.law == Law.DOSE and (kind := self._schema.balance_by):
            for level in rows[kind].unique():
                tested = pd.concat([pd.Series([0.0]), seen[training[kind] == level]])
                if len(tested) > 1:
                    own = values.where(rows[kind] == level)
                    yield _beyond(f"{feature.about} of {level}", feature.unit, own, tested)
        else:
            yield _beyond(feature.about, feature.unit, values, seen)


def _beyond(label: str, unit: str, values: pd.Series, seen: pd.Series) -> _Breach:
    numbers, low, high = values.to_numpy(float), seen.min(), seen.max()
    tested = f"{low:.4g} to {high:.4g} {unit}".strip()
    return _Breach(
        (numbers < low - ROUNDING * abs(low)) | (numbers > high + ROUNDING * abs(high)),
        lambda position: f"{label} {numbers[position]:.4g} is outside {tested}",
    )


def _never_used(label: str, amounts: pd.Series) -> _Breach:
    return _Breach((amounts > 0).to_numpy(), lambda _: f"{label} is in no mix of the data")
