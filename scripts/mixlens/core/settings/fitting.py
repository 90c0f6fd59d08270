"""How models are tuned, and tried in a new lab."""

from typing import Literal

from pydantic import (
    Field,
    PositiveInt,
)

from mixlens.core.settings.section import Section, Share


class Tuning(Section):
    search: Literal["fast", "paper", "none"] = "fast"
    evaluations: PositiveInt = 30
    initial_points: PositiveInt = 5
    nested: bool = False


class NewLabReplay(Section):
    trial_mixes: list[PositiveInt] = Field(default=[1, 2, 3, 5], min_length=1)
    draws: PositiveInt = 5
    level: Share = 0.9

    @property
    def counts(self) -> list[int]:
        return sorted({0, *self.trial_mixes})
