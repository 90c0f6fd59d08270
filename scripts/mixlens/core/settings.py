"""Every setting of a study, with its type and default. Defaults are the papers' values."""

import codecs
import re
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PositiveFloat,
    PositiveInt,
    field_validator,
    model_validator,
)

from mixlens.errors import nearest

ROW_RANGE = re.compile(r"(?:(?P<sheet>.+):)?(?P<first>\d+)(?: *- *(?P<last>\d+))?")


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str | int) else value


Names = Annotated[list[str], BeforeValidator(_as_list)]
Share = Annotated[float, Field(gt=0, lt=1)]


class Section(BaseModel):
    """A group of settings that refuses keys it does not know."""

    model_config = ConfigDict(
        frozen=True, coerce_numbers_to_str=True, defer_build=True, protected_namespaces=()
    )

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        if isinstance(given, dict):
            unknown = [str(key) for key in given if key not in cls.model_fields]
            if unknown:
                hints = (f"unknown key '{k}'.{nearest(k, cls.model_fields)}" for k in unknown)
                raise ValueError(" ".join(hints))
        return given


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


class Download(Section):
    url: str = Field(pattern="^https?://")
    sha256: str = Field(pattern="^[0-9a-f]{64}$")


class Reading(Section):
    """How to find the table in a file, and what its ambiguous cells mean."""

    sheet: str | None = None
    header_rows: Annotated[list[PositiveInt], BeforeValidator(_as_list)] = []
    encoding: str = "utf-8"
    decimal: Literal[".", ","] | None = None
    ranges: Literal["midpoint", "missing"] | None = None
    bounds: Literal["limit", "half", "missing"] | None = None
    missing: Names = []
    columns: dict[str, Names | None] = {}

    @field_validator("encoding")
    @classmethod
    def _is_known(cls, encoding: str) -> str:
        try:
            return codecs.lookup(encoding).name
        except LookupError as error:
            raise ValueError(str(error)) from None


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

    @field_validator("source_folds")
    @classmethod
    def _leave_room_to_calibrate(cls, folds: int) -> int:
        if folds in (1, 2):
            raise ValueError("needs at least 3 folds, or 0 to ignore sources")
        return folds


class Tuning(Section):
    search: Literal["fast", "paper", "none"] = "fast"
    evaluations: PositiveInt = 30
    initial_points: PositiveInt = 5
    nested: bool = False


class Explaining(Section):
    model: str | None = None
    curves: PositiveInt = 4
    max_rows: PositiveInt = 1000


class NewLab(Section):
    trial_mixes: list[PositiveInt] = Field(default=[1, 2, 3, 5], min_length=1)
    draws: PositiveInt = 5
    level: Share = 0.9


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


class Style(Section):
    formats: list[Literal["png", "pdf", "svg"]] = ["png"]
    dpi: int = Field(default=300, ge=50, le=1200)
    font: str = "DejaVu Sans"
    font_size: float = Field(default=8, ge=5, le=14)


class Preparation(Reading):
    """The settings that turn a file into model inputs. A saved model keeps them."""

    recipe: str
    data: Names = Field(min_length=1)
    importer: str | None = None
    exclude: list[Exclusion] = []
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


class Study(Preparation):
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
    new_lab: NewLab = NewLab()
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
