"""How a file is found and read."""

import codecs
from typing import Annotated, Literal

from pydantic import (
    BeforeValidator,
    Field,
    PositiveInt,
    field_validator,
)

from mixlens.core.settings.section import Names, Section, as_list


class Download(Section):
    url: str = Field(pattern="^https?://")
    sha256: str = Field(pattern="^[0-9a-f]{64}$")


class Reading(Section):
    """How to find the table in a file, and what its ambiguous cells mean."""

    sheet: str | None = None
    header_rows: Annotated[list[PositiveInt], BeforeValidator(as_list)] = []
    encoding: str = "utf-8"
    decimal: Literal[".", ","] | None = None
    ranges: Literal["midpoint", "missing"] | None = None
    bounds: Literal["limit", "half", "missing"] | None = None
    missing: Names = []
    columns: dict[str, Names | None] = {}
    given_in: dict[str, str] = {}
    ignore: Names = []

    @field_validator("encoding")
    @classmethod
    def _is_known(cls, encoding: str) -> str:
        try:
            return codecs.lookup(encoding).name
        except LookupError as error:
            raise ValueError(str(error)) from None
