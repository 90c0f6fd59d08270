"""Recipes. Each folder declares a `RECIPE` and has a `rules` module that applies it to mixes."""

from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Protocol, cast

from mixlens.core.schema import Column, Feature

if TYPE_CHECKING:
    import pandas as pd

    from mixlens.core.findings import Findings
    from mixlens.core.settings.preparation import Auditing, Preparation

NAMES = sorted(path.parent.name for path in Path(__file__).parent.glob("*/rules.py"))
SOURCE = Column(
    "source",
    "id",
    "",
    "Paper or lab",
    ("reference", "ref", "paper", "study", "lab", "laboratory"),
)
MIX = Column("mix", "id", about="The mix's name", aliases=("mix id", "mix name", "mixture"))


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
class Recipe:
    name: str
    paper: str
    columns: tuple[Column, ...]
    measured: str
    inputs: tuple[Feature, ...]
    target: Feature
    models: tuple[str, ...]
    setting: Literal["default", "fixed"] = "default"
    defaults: dict[str, Any] = field(default_factory=dict)
    helpers: tuple[Feature, ...] = ()
    balance_by: str | None = None
    relative_to: str | None = None
    sensitivities: tuple[Sensitivity, ...] = ()
    lever: Lever | None = None
    not_in_form: tuple[str, ...] = ()
    """Columns that the app's form does without, because another one says the same."""
    level_names: dict[str, str] = field(default_factory=dict)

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

    def fuse(self, mixes: "pd.DataFrame", preparation: "Preparation") -> "pd.DataFrame":
        """Compute the features and the target, each row on its own."""

    def tidy(
        self, features: "pd.DataFrame", preparation: "Preparation", log: "Findings"
    ) -> "pd.DataFrame":
        """Standardise a table that holds the features already."""

    def audit(self, mixes: "pd.DataFrame", limits: "Auditing", log: "Findings") -> None:
        """Flag the faults that are particular to this kind of mix."""

    def vary(self, mixes: "pd.DataFrame", column: str, values: "pd.Series") -> "pd.DataFrame":
        """Set one column, and adjust the others so that each mix stays a real one."""


def get_recipe(name: str) -> Recipe:
    return cast("Recipe", import_module(f"{__name__}.{name}").RECIPE)
