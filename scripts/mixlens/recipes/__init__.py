"""Recipes. Each folder declares a `RECIPE` and has a `rules` module that applies it to mixes."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Protocol, cast

from mixlens.core.schema import Column, Feature, Law, Schema

if TYPE_CHECKING:
    import pandas as pd

    from mixlens.core.findings import Findings
    from mixlens.core.settings.preparation import Auditing, Preparation
    from mixlens.mix.materials import Materials

NAMES = sorted(path.parent.name for path in Path(__file__).parent.glob("*/rules.py"))


@dataclass(frozen=True)
class Sensitivity:
    """A rerun of the best weighted model in which one family of inputs is treated differently."""

    name: str
    family: str
    change: Literal["complete rows only", "filled", "removed"]


@dataclass(frozen=True)
class Lever:
    """The column that an engineer varies, its nearest feature, and which end is the cheap one."""

    column: str
    feature: str
    prefer: Literal["least", "most"]


@dataclass(frozen=True)
class Property:
    """One of several things that a recipe predicts, with the inputs that it does `without`."""

    measured: str
    target: Feature
    laws: dict[str, Law]
    without: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.target.name


@dataclass(frozen=True)
class Recipe:
    """A recipe with `properties` has the inputs of them all, and the target of the first."""

    name: str
    paper: str
    columns: tuple[Column, ...]
    measured: str
    inputs: tuple[Feature, ...]
    target: Feature
    models: tuple[str, ...]
    setting: Literal["default", "fixed"] = "default"
    defaults: dict[str, Any] = field(default_factory=dict)
    extras: tuple[Feature, ...] = ()
    helpers: tuple[Feature, ...] = ()
    balance_by: str | None = None
    relative_to: str | None = None
    """The input that the target is a ratio to. A mix sheet gives it as `control_column`."""
    control_column: str | None = None
    sensitivities: tuple[Sensitivity, ...] = ()
    lever: Lever | None = None
    not_in_form: tuple[str, ...] = ()
    """Columns that the app's form does without, because another one says the same."""
    level_names: dict[str, str] = field(default_factory=dict)
    properties: tuple[Property, ...] = ()
    for_materials: "Callable[[Materials], Recipe] | None" = None
    """Builds the recipe again, if its columns depend on the materials that a study knows."""

    @property
    def property_names(self) -> tuple[str, ...]:
        """A recipe with one target has one property, whose name is empty."""
        return tuple(one.name for one in self.properties) or ("",)

    @property
    def targets(self) -> tuple[Feature, ...]:
        return tuple(one.target for one in self.properties) or (self.target,)

    def for_property(self, name: str) -> "Recipe":
        """Return a recipe with that one target, whose inputs carry that property's laws."""
        if not name:
            return self
        one = next(one for one in self.properties if one.name == name)
        inputs = tuple(
            replace(feature, law=one.laws.get(feature.name, feature.law))
            for feature in self.inputs
            if feature.name not in one.without
        )
        return replace(self, measured=one.measured, target=one.target, inputs=inputs, properties=())

    @property
    def rules(self) -> "Rules":
        return cast("Rules", import_module(f"{__name__}.{self.name}.rules"))


class Rules(Protocol):
    """What a recipe does with mixes. Tables are indexed by spreadsheet row."""

    def impute(
        self, mixes: "pd.DataFrame", preparation: "Preparation", log: "Findings"
    ) -> "pd.DataFrame":
        """Apply the fixed rules, each row on its own, and leave out what is not in scope."""

    def select(
        self, mixes: "pd.DataFrame", preparation: "Preparation", log: "Findings"
    ) -> "pd.DataFrame":
        """Apply the rules that compare tested mixes with one another."""

    def pair(
        self,
        trials: "pd.DataFrame",
        sheet: "pd.DataFrame",
        preparation: "Preparation",
        log: "Findings",
    ) -> "pd.DataFrame":
        """Give one lab's imputed `trials` their controls. `sheet` has every row that it gave.

        Only a recipe whose target is `relative_to` a control has this rule.
        """

    def fuse(self, mixes: "pd.DataFrame", preparation: "Preparation") -> "pd.DataFrame":
        """Compute the features and the target, each row on its own."""

    def masses(
        self, mixes: "pd.DataFrame", preparation: "Preparation", scaled: bool = True
    ) -> "pd.DataFrame":
        """Return each material in kg/m³. A batch stays as it was entered unless `scaled`."""

    def tidy(
        self, features: "pd.DataFrame", preparation: "Preparation", log: "Findings"
    ) -> "pd.DataFrame":
        """Standardise a table that holds the features already."""

    def audit(self, mixes: "pd.DataFrame", limits: "Auditing", log: "Findings") -> None:
        """Flag the faults that are particular to this kind of mix."""

    def vary(
        self, mixes: "pd.DataFrame", column: str, values: "pd.Series", preparation: "Preparation"
    ) -> "pd.DataFrame":
        """Impute the mixes, set one column, and adjust the others so that each stays a real mix.

        `values` are in the units of imputed mixes. A ValueError says why there is no such mix.
        """

    def methods(self, preparation: "Preparation", schema: Schema) -> str:
        """Describe the fixed rules in a few sentences, for a report."""


def get_recipe(name: str) -> Recipe:
    return cast("Recipe", import_module(f"{__name__}.{name}").RECIPE)
