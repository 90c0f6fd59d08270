"""The cubic metres that can be made of some materials, and ways to wander among them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mixlens.labs.forecast import Floats

REPAIRS = 8
VOLUME_TOLERANCE = 0.003
FEWEST_STEPS = 60
CHANCE_TO_CHANGE = 0.7


@dataclass(frozen=True)
class Blend:
    """Amounts of materials, one to a column, that fill `volume` cubic metres.

    Each lies between `low` and `high`, or is left out if it is `optional`. A material that may not
    change has equal bounds.
    """

    m3_per_unit: Floats
    low: Floats
    high: Floats
    optional: NDArray[np.bool_]
    is_water: NDArray[np.bool_]
    is_binder: NDArray[np.bool_]
    water_binder: tuple[float, float] = (0, np.inf)
    volume: float = 1

    @property
    def varied(self) -> NDArray[np.bool_]:
        return (self.high > self.low) | self.optional

    def anywhere(self, count: int, generator: np.random.Generator) -> Floats:
        floor = np.where(self.optional, 0, self.low)
        return self.made_real(generator.uniform(floor, self.high, (count, len(floor))))

    def near(
        self, parents: Floats, count: int, step: float, generator: np.random.Generator
    ) -> Floats:
        """Change some materials of each parent, by about `step` of their range.

        Each also moves along the line between two other parents: good mixes lie along the limit
        that binds, and such a move follows it where a blind one would cross it.
        """
        parent, tail, head = parents[generator.integers(len(parents), size=(3, count))]
        changed = generator.random(parent.shape) < CHANCE_TO_CHANGE
        reach = step * generator.lognormal(0, 0.7, (count, 1))
        span = self.high - np.where(self.optional, 0, self.low)
        blind = changed * reach * span * generator.standard_normal(parent.shape)
        along = generator.uniform(0, 0.8, (count, 1)) * (head - tail)
        return self.made_real(parent + blind + along)

    def made_real(self, amounts: Floats) -> Floats:
        """Bring each row within bounds, fill the volume, and round. Drop those that won't fit."""
        absent = self.optional & (amounts < self.low / 2)
        low, high = np.where(absent, 0, self.low), np.where(absent, 0, self.high)
        for _ in range(REPAIRS):
            amounts = np.clip(self._at_water_binder(np.clip(amounts, low, high)), low, high)
            amounts = self._filled(amounts, low, high)
        amounts = np.where(self.varied, rounded(amounts, low, high, self.high), self.low)
        fits = np.abs(amounts @ self.m3_per_unit - self.volume) <= VOLUME_TOLERANCE
        return np.unique(amounts[fits], axis=0)

    def _at_water_binder(self, amounts: Floats) -> Floats:
        """Meet the limits on water/binder by the water or, if that is held, by the binder."""
        water, binder = amounts @ self.is_water, amounts @ self.is_binder
        ratio = np.maximum(water, 1e-9) / np.maximum(binder, 1e-9)
        factor = (np.clip(ratio, *self.water_binder) / ratio)[:, None]
        if self.varied[self.is_water].any():
            return np.where(self.is_water, amounts * factor, amounts)
        return np.where(self.is_binder, amounts / factor, amounts)

    def _filled(self, amounts: Floats, low: Floats, high: Floats) -> Floats:
        """Scale the materials that have room to move, which keeps their proportions."""
        gap = (self.volume - amounts @ self.m3_per_unit)[:, None]
        free = np.where(np.where(gap > 0, amounts < high, amounts > low), amounts, 0)
        share = gap / np.maximum(free @ self.m3_per_unit, 1e-9)[:, None]
        return np.clip(amounts + share * free, low, high)


def rounded(amounts: Floats, low: Floats, high: Floats, most: Floats) -> Floats:
    """Round within bounds. The smaller a material's `most`, the finer the scale that weighs it.

    >>> most = np.array([1200, 12, 3])
    >>> rounded(np.array([1043.6, 7.26, 0.914]), np.array([0, 0, 0.912]), most, most).tolist()
    [1044.0, 7.3, 0.92]
    """
    per_unit = 10 ** np.maximum(np.ceil(np.log10(FEWEST_STEPS / np.where(most, abs(most), 1))), 0)
    lowest, highest = np.ceil(low * per_unit - 1e-9), np.floor(high * per_unit + 1e-9)
    steps: Floats = np.clip(np.round(amounts * per_unit), lowest, highest)
    return np.asarray(steps / per_unit + 0.0)  # Adding 0 turns -0 into 0.
