"""What the columns of a sheet and the inputs of a model are."""

from dataclasses import dataclass, field
from typing import Literal

NOT_STATED = "not stated"
"""The level that a missing category takes."""

Kind = Literal["label", "text", "auto", "number", "mass", "percent", "strength"]


def with_unit(text: str, unit: str) -> str:
    return text if not unit or f"({unit})" in text else f"{text} ({unit})"


@dataclass(frozen=True)
class Column:
    """A column of a user's sheet.

    A `label` identifies a row and is no input. An `auto` column is one that the study names: it
    holds numbers if most of its cells do, or if `numeric` says that it must. An unused
    header that matches the pattern `telltale` may be this column, so the user is asked.
    """

    name: str
    kind: Kind
    unit: str = ""
    about: str = ""
    aliases: tuple[str, ...] = ()
    required: bool = False
    blank_is_zero: bool = False
    numeric: bool = False
    unit_column: str | None = None
    telltale: str = ""
    plausible: tuple[float, float] | None = None

    @property
    def is_text(self) -> bool:
        return self.kind in ("label", "text")


@dataclass(frozen=True)
class Feature:
    """A column of the table that models see.

    `made_of` names the sheet's columns, one of which must hold a value for the feature to exist.
    A gap takes the value of `recompute`, or else the median of the first grouping in `fill_by`
    that has one, or else the overall median. Boosters keep gaps unless `always_fill` is set.
    """

    label: str
    about: str = ""
    unit: str = ""
    made_of: tuple[str, ...] = ()
    categorical: bool = False
    log_axis: bool = False
    family: str = ""
    fill_by: tuple[tuple[str, ...], ...] = ()
    always_fill: bool = False
    recompute: str = ""
    absent_means_zero: bool = False
    plausible: tuple[float, float] | None = None

    @property
    def axis_label(self) -> str:
        return with_unit(self.label, self.unit)


@dataclass(frozen=True)
class Schema:
    """The features that one study turned out to have.

    `extras` are inputs of the recommended model alone, and `helpers` are inputs of no model.
    """

    inputs: tuple[Feature, ...]
    target: Feature
    extras: tuple[Feature, ...] = ()
    helpers: tuple[Feature, ...] = ()
    absent: tuple[Feature, ...] = ()
    type_label: str | None = None
    engineered: bool = False
    sheet_units: dict[str, str] = field(default_factory=dict)
    """The units in which the sheet gave the study's own columns."""

    def __getitem__(self, label: str) -> Feature:
        features = (*self.inputs, *self.extras, *self.helpers, *self.absent, self.target)
        return next(feature for feature in features if feature.label == label)

    @property
    def labels(self) -> list[str]:
        return [feature.label for feature in self.inputs]

    @property
    def all_labels(self) -> list[str]:
        return [feature.label for feature in (*self.inputs, *self.extras)]
