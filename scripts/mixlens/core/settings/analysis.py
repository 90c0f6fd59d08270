"""How drivers, limits and formulas are found."""

from pydantic import (
    Field,
    PositiveFloat,
    PositiveInt,
)

from mixlens.core.settings.section import Section


class Explaining(Section):
    model: str | None = None
    curves: PositiveInt = 4
    max_rows: PositiveInt = 1000


class Screening(Section):
    reducing_below: PositiveFloat = 0.98
    increasing_above: PositiveFloat = 1.02
    level_step: PositiveFloat = 0.5
    pooled_step: PositiveFloat = 5
    high_from: PositiveFloat = 15
    moderate_from: PositiveFloat = 10


class FormulaSearch(Section):
    max_size: int = Field(default=15, ge=3, le=50)
    generations: PositiveInt = 40
