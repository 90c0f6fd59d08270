"""The columns that a study reads: its recipe's, with those that the study names itself."""

import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from mixlens.core.expressions import Expression
from mixlens.core.schema import Column, Feature, Kind
from mixlens.core.settings.preparation import Preparation
from mixlens.mix.materials import materials_of
from mixlens.recipes import Recipe, get_recipe
from mixlens.recipes.columns import MIX, SOURCE, STRENGTH_ALIASES, STRENGTH_WORDS

if TYPE_CHECKING:
    import pandas as pd

AGED_NAME = re.compile(r"(?P<property>[a-z]+)_(?P<days>\d+(\.\d+)?)d_(?P<unit>mpa)")


@dataclass(frozen=True)
class Layout:
    """One form that a sheet may take. An `engineered` sheet holds the features themselves.

    A test needs every `measured` column, unless they are the results of `several` properties.
    """

    columns: tuple[Column, ...]
    measured: tuple[str, ...]
    engineered: bool = False
    several: bool = False

    def is_tested(self, mixes: "pd.DataFrame") -> "pd.Series":
        stated = mixes.reindex(columns=list(self.measured)).notna()
        return stated.any(axis=1) if self.several else stated.all(axis=1)

    @property
    def completed(self) -> list[Column]:
        """The columns of a completed mix, whose ages are in rows."""
        return [c for c in self.columns if c.name in self.measured or not self.is_result(c.name)]

    @property
    def values(self) -> list[str]:
        """The columns in which a repeat of a test agrees with it."""
        return [c.name for c in self.completed if c.kind != "id" and not c.is_remark]

    @property
    def inputs(self) -> list[Column]:
        return [c for c in self.columns if c.kind != "id" and not self.is_result(c.name)]

    def is_result(self, name: str) -> bool:
        return name in self.measured or (self.several and bool(AGED_NAME.fullmatch(name)))


def study_recipe(preparation: Preparation, property_name: str = "") -> Recipe:
    """Return the study's recipe, with the features that the study declares."""
    recipe = get_recipe(preparation.recipe)
    if recipe.for_materials:
        recipe = recipe.for_materials(materials_of(preparation))
    if recipe.properties:
        return recipe.for_property(property_name)
    target = replace(recipe.target, about=preparation.target_name or recipe.target.about)
    if preparation.target is None:
        columns = (
            _as_named(c, preparation) if c.name == recipe.measured else c for c in recipe.columns
        )
        return replace(recipe, target=target, columns=tuple(columns))
    names = dict.fromkeys([*preparation.features, *preparation.derived])
    inputs = tuple(own_feature(preparation, name) for name in names if name != preparation.target)
    return replace(recipe, inputs=inputs, target=own_feature(preparation, preparation.target))


def _as_named(result: Column, preparation: Preparation) -> Column:
    """A study of flexural strength reads "Flexural strength", and never "Tensile strength"."""
    words = " ".join([preparation.target_name, *(preparation.columns.get(result.name) or [])])
    kinds = (kind for kind, rule in STRENGTH_WORDS.items() if re.search(rule, words, re.IGNORECASE))
    aliases = STRENGTH_ALIASES.get(next(kinds, ""), result.aliases)
    return replace(result, aliases=tuple(filter(None, (*aliases, preparation.target_name))))


def own_feature(preparation: Preparation, name: str) -> Feature:
    return Feature(name, name, preparation.units.get(name, ""), law=preparation.laws.get(name))


def aged_column(result: Column, days: float) -> Column:
    """Return the column that holds a result at one age, such as `compressive_7d_mpa`."""
    stem, _, unit = result.name.rpartition("_")
    about = f"{result.about} at {days:g} days"
    return replace(result, name=f"{stem}_{days:g}d_{unit}", about=about, aliases=(), by_age=False)


def layouts(preparation: Preparation) -> list[Layout]:
    recipe = study_recipe(preparation)
    if preparation.target is not None:
        forms = [_custom_layout(preparation, recipe)]
    elif recipe.properties:
        measured = tuple(one.measured for one in recipe.properties)
        columns = (*recipe.columns, *_named_ages(preparation, recipe))
        forms = [Layout(columns, measured, several=True)]
    else:
        forms = [Layout(recipe.columns, (recipe.measured,)), _engineered_layout(recipe)]
    return [replace(form, columns=(*form.columns, *_extras(preparation, form))) for form in forms]


def columns_behind(preparation: Preparation, feature: str) -> list[str]:
    """Return the sheet's columns that a custom feature is computed from."""
    if feature not in preparation.derived:
        return [feature]
    earlier = dict(list(preparation.derived.items())[: list(preparation.derived).index(feature)])
    before = preparation.model_copy(update={"derived": earlier})
    names = Expression(preparation.derived[feature]).columns
    return [column for name in names for column in columns_behind(before, name)]


def _named_ages(preparation: Preparation, recipe: Recipe) -> list[Column]:
    results = {column.name: column for column in recipe.columns if column.by_age}
    return [
        aged_column(results[name], float(found["days"]))
        for found in filter(None, map(AGED_NAME.fullmatch, preparation.columns))
        if (name := f"{found['property']}_{found['unit']}") in results
    ]


def _own_column(preparation: Preparation, name: str) -> Column:
    computed = any(name in Expression(text).columns for text in preparation.derived.values())
    kind: Kind = "text" if name in preparation.categorical else "auto"
    return Column(
        name,
        kind,
        preparation.units.get(name, ""),
        required=True,
        numeric=computed or name == preparation.target,
    )


def _extras(preparation: Preparation, layout: Layout) -> list[Column]:
    known = {column.name for column in layout.columns}
    return [
        _own_column(preparation, name) for name in preparation.extra_inputs if name not in known
    ]


def _custom_layout(preparation: Preparation, recipe: Recipe) -> Layout:
    features = (*recipe.inputs, recipe.target)
    names = dict.fromkeys(
        c for feature in features for c in columns_behind(preparation, feature.name)
    )
    used = {c for feature in recipe.inputs for c in columns_behind(preparation, feature.name)}
    measured = tuple(c for c in columns_behind(preparation, recipe.target.name) if c not in used)
    source = (Column("source", "id", required=True),) if preparation.source else ()
    taken = {name.casefold() for name in (*names, *preparation.extra_inputs)}
    mix = () if "mix" in taken else (MIX,)
    return Layout((*source, *mix, *(_own_column(preparation, name) for name in names)), measured)


def _engineered_layout(recipe: Recipe) -> Layout:
    def column(feature: Feature) -> Column:
        kind: Kind = "percent" if feature.unit == "%" else "number"
        if feature.categorical:
            kind = "text"
        elif feature == recipe.target or feature.unit == "MPa":
            kind = "strength"
        elif feature.recompute:
            kind = "number"  # A sum of percentages above 100 is odd, not impossible.
        required = feature.name in (recipe.target.name, recipe.balance_by)
        return Column(feature.name, kind, feature.unit, feature.about, required=required)

    features = (*recipe.helpers, *recipe.inputs, recipe.target)
    return Layout((SOURCE, MIX, *map(column, features)), (recipe.target.name,), engineered=True)
