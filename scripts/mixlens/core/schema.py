"""What the columns of a sheet and the inputs of a model are."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

NOT_STATED = "not stated"
"""The level that a missing category takes."""

Kind = Literal["id", "text", "auto", "number", "mass", "percent", "strength"]


class Law(StrEnum):
    """What physics says of the target as one input grows. The recommended model obeys it."""

    RISES = "rises"
    FALLS = "falls"
    AGE = "age"
    """The input is the age in days: the target never falls, and gains less and less."""
    DOSE = "dose"
    """The target is a ratio to a control, and is 1 where this input is 0."""


def with_unit(text: str, unit: str) -> str:
    return text if not unit or f"({unit})" in text else f"{text} ({unit})"


@dataclass(frozen=True)
class Column:
    """A column of a user's sheet.

    Attributes:
        kind: An `id` identifies a row and is no input. An `auto` column is one that the study
            names: it holds numbers if most of its cells do, or if `numeric` says that it must.
        telltale: An unused header that matches this pattern may be the column, so the user is
            asked.
        dose_of: A dose, such as "% of binder", is taken of the sum of these columns, and one
            in "% of cement" of the `cements`.
        share_in: A column that gives this mass in percent of the binder, where none is stated.
        instead: Columns that can say the same in another way.
        by_age: The result may stand in several columns, one for each age.
        averaged: Several headers are replicates, as those of a strength are, and not parts.
        may_be_zero: 0 is a possible value, though the column is a strength or a needed mass.
        is_remark: Two tests that differ in nothing else are repeats.
        is_rare: Templates and blank forms omit the column.
        joins: It takes every header that names it, as "Specimen type" and "Specimen size".
        group: The part of a form in which it stands. A `hint` explains it there, and it changes
            with the column that it `follows`.
        levels: What a form offers, in place of the data's own spellings.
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
    dose_of: tuple[str, ...] = ()
    cements: tuple[str, ...] = ("cement",)
    share_in: str = ""
    instead: tuple[str, ...] = ()
    by_age: bool = False
    averaged: bool = False
    may_be_zero: bool = False
    is_remark: bool = False
    is_rare: bool = False
    joins: bool = False
    group: str = ""
    hint: str = ""
    follows: str = ""
    levels: tuple[str, ...] = ()

    @property
    def is_text(self) -> bool:
        return self.kind in ("id", "text")


@dataclass(frozen=True)
class Feature:
    """A column of the table that models see.

    `made_of` names the sheet's columns, one of which must hold a value for the feature to exist.
    A gap takes the value of `recompute`, or else the median of the first grouping in `fill_by`
    that has one, or else the overall median. Boosters keep gaps unless `always_fill` is set.
    A `condition` is part of the test and not of the mix. An `optional` feature is not missed in a
    study that never states it, or in which it is always 0. A feature that `measures`
    another is a second measure of it, so neither is held fixed while the other changes.
    """

    name: str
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
    law: Law | None = None
    condition: bool = False
    optional: bool = False
    measures: str = ""
    level_labels: dict[str, str] = field(default_factory=dict, hash=False)


@dataclass(frozen=True)
class Schema:
    """The features that one study turned out to have.

    `extras` are inputs of the recommended model alone, and `helpers` are inputs of no model.
    The study has no data on the `absent` features, nor on the optional ones that are `unused`.
    Folds and weights balance the levels of the category `balance_by`.
    """

    inputs: tuple[Feature, ...]
    target: Feature
    extras: tuple[Feature, ...] = ()
    helpers: tuple[Feature, ...] = ()
    absent: tuple[Feature, ...] = ()
    unused: tuple[Feature, ...] = ()
    balance_by: str | None = None
    engineered: bool = False
    sheet_units: dict[str, str] = field(default_factory=dict)
    """The units in which the sheet gave the study's own columns."""

    def __getitem__(self, name: str) -> Feature:
        features = (*self.inputs, *self.extras, *self.helpers, *self.absent, *self.unused)
        return next(feature for feature in (*features, self.target) if feature.name == name)

    @property
    def input_names(self) -> list[str]:
        return [feature.name for feature in self.inputs]

    @property
    def all_names(self) -> list[str]:
        return [feature.name for feature in (*self.inputs, *self.extras)]
