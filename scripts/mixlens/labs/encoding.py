"""Put the inputs on the even, unitless scales that a Gaussian process needs."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from mixlens.core.schema import Law

from .forecast import Floats, Positions
from .laws import Ramps

NEW_LAB = -1
KNOTS = 33
MAX_SPAN = 4.0
#: Where a scale may turn from plain to logarithmic, as shares of the typical value.
LOGARITHMIC_ABOVE = (1, 0.1, 0.001)


@dataclass(frozen=True)
class Points:
    """Rows of a table, as the process sees them."""

    #: The inputs that no ramp stands for, and flags for gaps.
    numbers: Floats
    codes: Positions
    #: What each coefficient is multiplied by: first the level's, then a column for each ramp.
    basis: Floats
    #: Where each lawful input lies in its range.
    places: Floats
    #: Rows that differ in age alone share a number.
    mix: Positions
    lab: Positions
    #: The trees' part of the prediction.
    offset: Floats

    @property
    def reach(self) -> Floats:
        """How far each row's dose can move a ratio from 1. For other targets, it is 1."""
        return self.basis[:, 0]

    @property
    def has_labs(self) -> bool:
        return bool((self.lab != NEW_LAB).all())

    @property
    def groups(self) -> Positions:
        """What rows share beyond the common curve: their lab, or without labs their mix."""
        return self.lab if self.has_labs else self.mix

    def waves(self, frequencies: Floats) -> Floats:
        """For each number in turn, values whose inner products fall off with distance."""
        key = frequencies.tobytes()
        if key not in self._waves:  # the anchors are asked again for every block of rows
            angles = self.numbers[:, :, None] * frequencies
            waves = np.concatenate([np.cos(angles), np.sin(angles)], axis=2)
            width = 2 * len(frequencies) * self.numbers.shape[1]
            self._waves[key] = waves.reshape(len(self), width) / np.sqrt(len(frequencies))
        return self._waves[key]

    @cached_property
    def _waves(self) -> dict[bytes, Floats]:
        return {}

    def __len__(self) -> int:
        return len(self.mix)

    def __getitem__(self, rows: Positions | slice) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    def followed_by(self, other: Self) -> Self:
        pairs = ((getattr(self, f.name), getattr(other, f.name)) for f in fields(self))
        return type(self)(*map(np.concatenate, pairs))


@dataclass(frozen=True)
class Number:
    """On a plain or a logarithmic scale, whichever spreads the rows more evenly.

    Beyond the training range the nearest end is used, and a gap gets the mean.
    """

    name: str
    knots: Floats
    heights: Floats

    @classmethod
    def of(cls, name: str, values: Floats, plain_share: float = 0.0) -> Self:
        """`values` are finite, and not all the same. The plain scale keeps `plain_share`."""
        knots = np.unique(np.quantile(values, np.linspace(0, 1, KNOTS), method="nearest"))
        typical = np.median(np.abs(values[values != 0]))
        scales = [knots, *(np.arcsinh(knots / (share * typical)) for share in LOGARITHMIC_ABOVE)]
        heights = min(scales, key=lambda scale: _skewness(np.interp(values, knots, scale)))
        if plain_share:
            heights = (1 - plain_share) * heights / np.interp(values, knots, heights).std()
            heights += plain_share * knots / values.std()
        seen = np.interp(values, knots, heights)
        # By its deviation alone, a material that few mixes hold would dwarf the others.
        unit = max(seen.std(), np.ptp(seen) / MAX_SPAN)
        return cls(name, knots, (heights - seen.mean()) / unit)

    def encode(self, values: Floats) -> Floats:
        return np.where(np.isfinite(values), np.interp(values, self.knots, self.heights), 0.0)


@dataclass(frozen=True)
class InputEncoder:
    """Turns a table of numbers, gaps and categories into points. Learns from `X` alone."""

    numbers: list[Number]
    ramps: list[Ramps]
    categories: list[str]
    with_gaps: list[str]
    #: Every effect on a ratio is scaled by this power of the dose, and so is 0 at no dose.
    dose: str | None
    typical_dose: float
    dose_power: float

    @classmethod
    def of(cls, X: pd.DataFrame, laws: Mapping[str, Law], plain_share: float = 0.0) -> Self:
        numbers, ramps, categories, with_gaps = [], [], [], []
        dose, typical_dose = None, 1.0
        for name in X.columns:
            if not pd.api.types.is_numeric_dtype(X[name]):
                if X[name].nunique(dropna=False) > 1:
                    categories.append(name)
                continue
            values, law = _floats(X[name]), laws.get(name)
            values = values[np.isfinite(values)]
            if 0 < len(values) < len(X):
                with_gaps.append(name)
            if law is Law.DOSE and (values > 0).any():
                dose, typical_dose = name, float(values[values > 0].mean())
            if len(np.unique(values)) < 2:
                continue
            if law is None or law is Law.DOSE:
                numbers.append(Number.of(name, values, plain_share))
            else:
                ramps.append(Ramps.of(name, law, values))
        return cls(numbers, ramps, categories, with_gaps, dose, typical_dose, dose_power=0.5)

    def encode(self, X: pd.DataFrame, lab: int = NEW_LAB) -> Points:
        def table(columns: list[Floats]) -> Floats:
            return np.column_stack([np.empty((len(X), 0)), *columns])

        lawful = [(ramps, _floats(X[ramps.name])) for ramps in self.ramps]
        gaps = [1.0 * ~np.isfinite(_floats(X[name])) for name in self.with_gaps]
        numbers = table([number.encode(_floats(X[number.name])) for number in self.numbers] + gaps)
        codes = table([_codes(X[name]) for name in self.categories])
        places = table([ramps.place(values) for ramps, values in lawful])
        basis = table([np.ones(len(X)), *(ramps.heights(values) for ramps, values in lawful)])
        ageless = places[:, [ramps.law is not Law.AGE for ramps in self.ramps]]
        identity = np.column_stack([np.zeros(len(X)), numbers, codes, ageless])
        return Points(
            numbers=numbers,
            codes=codes.astype(np.intp),
            basis=basis * self._reach(X)[:, None],
            places=np.clip(places, 0, 1) - 0.5,
            mix=pd.factorize(np.array([row.tobytes() for row in identity], dtype=object))[0],
            lab=np.full(len(X), lab),
            offset=np.zeros(len(X)),
        )

    def _reach(self, X: pd.DataFrame) -> Floats:
        if self.dose is None:
            return np.ones(len(X))
        doses = np.nan_to_num(_floats(X[self.dose]) / self.typical_dose, nan=1.0)
        return np.maximum(doses, 0) ** self.dose_power


def _skewness(values: Floats) -> float:
    return float(abs(np.mean((values - values.mean()) ** 3)) / values.std() ** 3)


def _floats(column: pd.Series) -> Floats:
    return np.asarray(column.to_numpy(dtype=float, na_value=np.nan))


def _codes(column: pd.Series) -> Floats:
    """A number for each level, from its name alone: trial mixes can then teach a new level."""
    numbers, levels = pd.factorize(column)
    checksums = [zlib.crc32(str(level).encode()) for level in levels]
    return np.asarray(np.array([*checksums, 0], dtype=float)[numbers])
