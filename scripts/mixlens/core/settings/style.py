"""How figures look."""

from typing import Literal, Self, get_args

from pydantic import Field, model_validator

from mixlens.core.settings.section import Section

Format = Literal["png", "pdf", "svg", "tiff"]
FORMATS: tuple[Format, ...] = get_args(Format)


class Style(Section):
    """A figure is exactly one column wide, or exactly as wide as the page."""

    formats: list[Format] = ["png"]
    dpi: int = Field(default=300, ge=50, le=1200)
    font: str = "DejaVu Sans"
    font_size: float = Field(default=8, ge=5, le=14)
    column_width_mm: float = Field(default=90, ge=60, le=200)
    page_width_mm: float = Field(default=190, ge=120, le=300)

    @model_validator(mode="after")
    def _column_fits_the_page(self) -> Self:
        if self.column_width_mm > self.page_width_mm:
            raise ValueError("`column_width_mm` is more than `page_width_mm`")
        return self
