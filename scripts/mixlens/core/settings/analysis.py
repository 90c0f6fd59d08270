"""How drivers, limits and formulas are found."""

from collections.abc import Iterator, Sequence
from typing import Any, Self

from pydantic import Field, FiniteFloat, PositiveFloat, PositiveInt, model_validator

from mixlens.core.expressions import Expression
from mixlens.core.settings.section import Section

FOUND_FORMULA = "formula"
"""The name under which the formula that the search finds is scored."""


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


class OwnFormula(Section):
    """`fit` holds the first guess of each constant that is to be fitted."""

    expression: str
    fit: dict[str, FiniteFloat] = {}
    property: str = ""

    @model_validator(mode="before")
    @classmethod
    def _may_be_bare(cls, given: Any) -> Any:
        return {"expression": given} if isinstance(given, str | int | float) else given

    @model_validator(mode="after")
    def _uses_its_constants(self) -> Self:
        names = Expression(self.expression).columns
        if not names:
            raise ValueError("the expression names no input")
        if unused := [constant for constant in self.fit if constant not in names]:
            raise ValueError(f"`fit` lists '{unused[0]}', which the expression does not use")
        return self


class FormulaSearch(Section):
    max_size: int = Field(default=40, ge=3, le=100)
    generations: PositiveInt = 40
    own: dict[str, OwnFormula] = {}

    def problems(self, models: Sequence[str], properties: Sequence[str]) -> Iterator[str]:
        """Check the study's own formulas against its recipe's properties and the models' names."""
        for name, own in self.own.items():
            if name in (*models, FOUND_FORMULA):
                yield f"formula.own.{name}: that name is taken by a model. Choose another."
            if own.property not in properties:
                wanted = f"one of {', '.join(properties)}" if any(properties) else "left out"
                yield f"formula.own.{name}: `property` must be {wanted}."
