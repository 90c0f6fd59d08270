"""How an input that physics has a law for enters the model.

Such an input acts only through a few ramps, each of which moves the way that the law says. The
model gives every ramp a slope that cannot be negative, so no sum of them can break the law.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mixlens.core.schema import Law

from .forecast import Floats

RAMPS = 3
#: Beyond the data a law goes on, but tapers off over this share of the data's range.
TAPER = 0.1
#: Strength is close to a straight line in this power of the age, which levels off as it does.
AGE_POWER = -0.2
AGE_SHIFT_DAYS = 0.25


@dataclass(frozen=True)
class Ramps:
    """One input's ramps. They hand over smoothly, and the outer ones run on beyond the data."""

    name: str
    law: Law
    count: int
    #: The input is first straightened: as a power of the age, or else by arcsinh.
    unit: float
    power: float
    low: float
    high: float
    typical: float
    taper: float = TAPER

    @classmethod
    def of(cls, name: str, law: Law, values: Floats) -> Self:
        """`values` are finite, and not all the same."""
        is_age = law is Law.AGE
        unit = AGE_SHIFT_DAYS if is_age else float(np.median(np.abs(values[values != 0])))
        power = AGE_POWER if is_age else 0.0
        straight = _straighten(values, unit, power)
        low, high = np.quantile(straight, [0.01, 0.99])
        if low == high:
            low, high = straight.min(), straight.max()
        return cls(name, law, RAMPS, unit, power, float(low), float(high), float(np.median(values)))

    @property
    def direction(self) -> int:
        return -1 if self.law is Law.FALLS else 1

    def place(self, values: Floats) -> Floats:
        """Where each value lies: 0 to 1 spans the data. A gap counts as the typical value."""
        values = np.where(np.isfinite(values), values, self.typical)
        return (_straighten(values, self.unit, self.power) - self.low) / (self.high - self.low)

    def heights(self, values: Floats) -> Floats:
        """A column for each ramp, which is 0 at the typical value."""
        rise = self._climb(self.place(values)) - self._climb(self.place(np.array([self.typical])))
        return self.direction * rise

    def _climb(self, places: Floats) -> Floats:
        """Integrate hat functions that sum to 1, so that equal slopes make a straight line."""
        # Towards day 0 strength does not level off, so young ages get no taper.
        steps, inside = self.count - 1, np.clip(places, None if self.law is Law.AGE else 0, 1)
        places = inside + self.taper * np.arcsinh((places - inside) / self.taper)
        past = places[:, None] * steps - np.arange(steps)
        onsets = (np.clip(past, 0, 1) ** 2 / 2 + np.maximum(past - 1, 0)) / steps
        return -np.diff(np.column_stack([places, onsets, np.zeros_like(places)]))


def _straighten(values: Floats, unit: float, power: float) -> Floats:
    if power:
        return (np.maximum(values, 0) + unit) ** power / power
    return np.arcsinh(values / unit)
