"""What the model says of some mixes, and the scale on which it says it."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Positions = NDArray[np.intp]

POWERS = (1.0, 0.5, 0.0)


@dataclass(frozen=True)
class TargetScale:
    """Standardises a power of the target. The power 0 stands for the logarithm."""

    power: float
    origin: float
    deviation: float
    #: Keeps the predictions of a positive target positive, and its logarithms finite.
    floor: float | None

    @classmethod
    def of(cls, y: Floats, is_ratio: bool = False) -> Self:
        """Take the power under which `y` is most nearly normal. A ratio's origin is 1."""
        floor = float(y.min()) / 10 if y.min() >= 0 else None
        power = 1.0
        if floor is not None and np.ptp(y) > 0:
            typical = np.exp(np.log(y[y > 0]).mean())
            powers = [power for power in POWERS if power or floor]
            power = min(powers, key=lambda p: _raised(y / typical, p).std() / (p or 1))
        values = _raised(y, power)
        origin = float(_raised(np.ones(1), power)[0] if is_ratio else values.mean())
        deviation = float(np.sqrt(np.mean((values - origin) ** 2)))
        return cls(power, origin, deviation or 1.0, floor)

    def encode(self, y: Floats) -> Floats:
        return (_raised(self._floored(y), self.power) - self.origin) / self.deviation

    def decode(self, standardised: Floats) -> Floats:
        values = self.origin + self.deviation * standardised
        if self.power == 0:
            return self._floored(np.exp(values))
        return self._floored(np.sign(values) * np.abs(values) ** (1 / self.power))

    def _floored(self, y: Floats) -> Floats:
        return y if self.floor is None else np.maximum(y, self.floor)


@dataclass(frozen=True)
class Forecast:
    """A centre and a spread for each row, on the scale that the model works in."""

    centre: Floats
    spread: Floats
    scale: TargetScale
    #: How many distinct mixes of this lab have been measured, in the table or as trials.
    trial_mixes: int = 0
    #: Whether the lab is one whose results the table holds, rather than a new one.
    own_lab: bool = False

    def take(self, rows: Positions) -> Self:
        """The forecast for these rows alone."""
        return replace(self, centre=self.centre[rows], spread=self.spread[rows])

    @property
    def prediction(self) -> Floats:
        """The point prediction, in the target's units."""
        return self.scale.decode(self.centre)

    def deviations(self, values: Floats) -> Floats:
        """How many spreads each value lies above its centre."""
        # A ratio at no replacement has no spread.
        return (self.scale.encode(values) - self.centre) / np.maximum(self.spread, 1e-12)

    def bounds(self, spreads: float) -> tuple[Floats, Floats]:
        """The values that lie so many spreads below and above the centre."""
        margin = spreads * self.spread
        return self.scale.decode(self.centre - margin), self.scale.decode(self.centre + margin)


def _raised(y: Floats, power: float) -> Floats:
    return y**power if power else np.log(y)
