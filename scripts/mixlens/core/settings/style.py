"""How figures look."""

from typing import Literal

from pydantic import (
    Field,
)

from mixlens.core.settings.section import Section


class Style(Section):
    formats: list[Literal["png", "pdf", "svg"]] = ["png"]
    dpi: int = Field(default=300, ge=50, le=1200)
    font: str = "DejaVu Sans"
    font_size: float = Field(default=8, ge=5, le=14)
