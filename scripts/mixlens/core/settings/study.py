"""Every setting of a study."""

from typing import Any, Self

from pydantic import (
    Field,
    model_validator,
)

from mixlens.core.settings.analysis import Explaining, FormulaSearch, Screening
from mixlens.core.settings.fitting import NewLabReplay, Tuning
from mixlens.core.settings.preparation import Auditing, Preparation, Splitting
from mixlens.core.settings.reading import Download
from mixlens.core.settings.section import Names
from mixlens.core.settings.style import Style


class Study(Preparation):
    title: str = ""
    credit: str = ""
    simulated: bool = False
    literature: bool = False
    downloads: dict[str, Download] = {}
    seed: int = Field(default=0, ge=0, lt=2**31)
    models: Names = []
    model_settings: dict[str, dict[str, Any]] = {}
    search_ranges: dict[str, dict[str, tuple[float, float]]] = {}
    audit: Auditing = Auditing()
    split: Splitting = Splitting()
    tuning: Tuning = Tuning()
    explain: Explaining = Explaining()
    new_lab: NewLabReplay = NewLabReplay()
    screening: Screening = Screening()
    formula: FormulaSearch = FormulaSearch()
    figures: Style = Style()

    @model_validator(mode="after")
    def _lists_each_model_once(self) -> Self:
        if len(set(self.models)) < len(self.models):
            raise ValueError("`models` lists a model twice")
        return self

    @property
    def preparation(self) -> Preparation:
        return Preparation(**{key: getattr(self, key) for key in Preparation.model_fields})
