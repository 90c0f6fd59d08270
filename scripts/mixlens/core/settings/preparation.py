"""How a table becomes features and folds. Defaults are the papers' values."""

import re
from typing import Literal

from pydantic import (
    Field,
    PositiveFloat,
    PositiveInt,
    field_validator,
)

from mixlens.core.schema import Law
from mixlens.core.settings.material import Material
from mixlens.core.settings.reading import Reading
from mixlens.core.settings.section import Names, Section, Share

ROW_RANGE = re.compile(r"(?:(?P<sheet>.+):)?(?P<first>\d+)(?: *- *(?P<last>\d+))?")


class Exclusion(Section):
    rows: Names = []
    sources: Names = []
    reason: str = Field(min_length=1)

    @field_validator("rows")
    @classmethod
    def _are_ranges(cls, rows: list[str]) -> list[str]:
        for text in rows:
            if not ROW_RANGE.fullmatch(text):
                raise ValueError(f"'{text}' is neither a row (12) nor a range of rows (12-20)")
        return rows


class Imputation(Section):
    strain_rate: PositiveFloat = 9.416e-6
    superplasticizer_ratio: PositiveFloat = 0.0054
    solids_share: Share = 0.30
    high_superplasticizer_ratio: PositiveFloat = 0.033
    fiber_shape: Literal["S", "H", "T"] = "S"
    steel_kg_m3: PositiveFloat = 7850


class Pairing(Section):
    age_days: PositiveFloat = 28
    water_binder_gap: PositiveFloat = 0.05
    binder_gap: PositiveFloat = 0.10
    best_burning: bool = True


class Auditing(Section):
    iqr_factor: PositiveFloat = 1.5
    z_score: PositiveFloat = 3
    far_apart_ratio: float = Field(default=1.25, gt=1)
    replacement_gap: PositiveFloat = 0.25
    correlation: Share = 0.8


class Splitting(Section):
    test_share: float = Field(default=0.2, ge=0, le=0.5)
    strata: PositiveInt = 5
    folds: int = Field(default=5, ge=2)
    min_type_rows: PositiveInt = 10
    source_folds: int = Field(default=5, ge=0)
    repeats: int = Field(default=1, ge=1, le=50)
    whole_mixes: bool = True

    @field_validator("source_folds")
    @classmethod
    def _leave_room_to_calibrate(cls, folds: int) -> int:
        if folds in (1, 2):
            raise ValueError("needs at least 3 folds, or 0 to ignore sources")
        return folds


class Preparation(Reading):
    """The settings that turn a file into model inputs. A saved model keeps them."""

    recipe: str
    data: Names = Field(min_length=1)
    importer: str | None = None
    exclude: list[Exclusion] = []
    strict_repeats: bool = False
    extra_inputs: Names = []
    categorical: Names = []
    units: dict[str, str] = {}
    liquid_sources: Names = []
    imputation: Imputation = Imputation()
    pairing: Pairing = Pairing()
    target_name: str = ""
    target: str | None = None
    features: Names = []
    derived: dict[str, str] = {}
    source: str | None = None
    mix: str | None = None
    laws: dict[str, Law] = {}
    constants: dict[str, str] = {}
    spellings: dict[str, dict[str, Names]] = {}
    materials: str | None = None
    material_table: tuple[Material, ...] = ()
    """Every material, the user's among them. Preparing a study fills it in."""
