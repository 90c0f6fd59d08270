"""Whether a mix lies among those that a model has learned from."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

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


@dataclass(frozen=True)
class _Range:
    """What the data have tested of one column, in all mixes or in those of one `level`."""

    name: str
    label: str
    unit: str
    low: float
    high: float
    level: str | None = None

    @classmethod
    def of(cls, seen: pd.Series, label: str, unit: str) -> Self:
        return cls(str(seen.name), label, unit, seen.min(), seen.max())

    def breach(self, values: Floats) -> _Breach:
        low, high = self.low - ROUNDING * abs(self.low), self.high + ROUNDING * abs(self.high)

        def explain(position: int) -> str:
            tested = f"{self.low:.4g} to {self.high:.4g} {self.unit}".strip()
            return f"{self.label} {values[position]:.4g} is outside {tested}"

        return _Breach((values < low) | (values > high), explain)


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
        features = mixes.features
        for feature in self._needed:
            unstated = _unstated(features[feature.name])
            yield _always(unstated, f"{feature.about} is missing")
        for feature, levels in self._levels.items():
            yield _new_levels(feature.about, features[feature.name], levels)
        for table, ranges in (
            (features, self._feature_ranges),
            (mixes.mixes, self._entered_ranges),
            (mixes.masses, self._mass_ranges),
        ):
            known = [tested for tested in ranges if tested.name in table]
            numbers = table[[tested.name for tested in known]].to_numpy(float).T
            for tested, values in zip(known, numbers, strict=True):
                if tested.level is not None:
                    values = np.where(features[self._schema.balance_by] == tested.level, values, 0)
                yield tested.breach(values)
        yield from self._never_used(mixes)

    def _never_used(self, mixes: Description) -> Iterator[_Breach]:
        if mixes.masses.columns.empty or self._training.masses.columns.empty:
            lacking = (*self._schema.absent, *self._schema.unused)
            labels = {f.name: f.about for f in lacking if f.absent_means_zero}
            amounts = mixes.features[list(labels)]
        else:
            amounts = mixes.masses.drop(
                columns=[t.name for t in self._mass_ranges], errors="ignore"
            )
            labels = {name: self._label(name) for name in amounts}
        for label, used in zip(labels.values(), amounts.to_numpy(float).T > 0, strict=True):
            yield _always(used, f"{label} is in no mix of the data")

    @cached_property
    def _features(self) -> list[Feature]:
        return [*self._schema.inputs, *self._schema.extras]

    @cached_property
    def _needed(self) -> list[Feature]:
        """The inputs without which no mix was ever predicted, or physics cannot be obeyed."""
        schema, seen = self._schema, self._training.features
        return [
            feature
            for feature in self._features
            if (feature in schema.inputs or feature.name == schema.balance_by)
            and not feature.condition
            and (feature.law or not _unstated(seen[feature.name]).any())
        ]

    @cached_property
    def _levels(self) -> dict[Feature, list[str]]:
        seen = self._training.features
        return {f: [NOT_STATED, *seen[f.name].unique()] for f in self._features if f.categorical}

    @cached_property
    def _feature_ranges(self) -> list[_Range]:
        seen, kind, ranges = self._training.features, self._schema.balance_by, []
        for f in (feature for feature in self._features if not feature.categorical):
            if f.law == Law.DOSE and kind:
                ranges += [
                    _Range(f.name, f"{f.about} of {level}", f.unit, 0, highest, str(level))
                    for level, highest in seen[f.name].groupby(seen[kind]).max().items()
                ]
            else:
                ranges.append(_Range.of(seen[f.name], f.about, f.unit))
        return ranges

    @cached_property
    def _entered_ranges(self) -> list[_Range]:
        return [_Range.of(self._training.mixes[c.name], c.about, c.unit) for c in self._entered]

    @cached_property
    def _mass_ranges(self) -> list[_Range]:
        """Of the materials that the data have, or never state."""
        masses = self._training.masses
        names = masses.columns[masses.max() != 0]
        return [_Range.of(masses[name], self._label(name), "kg/m³") for name in names]

    def _label(self, material: str) -> str:
        return self._materials[material].label if material in self._materials else material


def _unstated(values: pd.Series) -> NDArray[np.bool_]:
    return np.asarray(values.isna() if values.dtype.kind == "f" else values == NOT_STATED)


def _new_levels(label: str, values: pd.Series, levels: list[str]) -> _Breach:
    new = ~values.isin(levels).to_numpy()
    return _Breach(new, lambda position: f"{label} {values.iloc[position]} is not in the data")


def _always(rows: NDArray[np.bool_], reason: str) -> _Breach:
    return _Breach(rows, lambda _: reason)
