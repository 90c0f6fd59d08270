"""The columns that a study reads: its recipe's, with those that the study names itself."""

from dataclasses import dataclass, replace

from mixlens.core.expressions import Expression
from mixlens.core.schema import Column, Feature, Kind
from mixlens.core.settings.preparation import Preparation
from mixlens.recipes import MIX, SOURCE, Recipe, get_recipe


@dataclass(frozen=True)
class Layout:
    """One form that a sheet may take. An `engineered` sheet holds the features themselves."""

    columns: tuple[Column, ...]
    measured: tuple[str, ...]
    engineered: bool = False

    @property
    def values(self) -> list[str]:
        return [column.name for column in self.columns if column.kind != "id"]

    @property
    def inputs(self) -> list[Column]:
        return [c for c in self.columns if c.kind != "id" and c.name not in self.measured]


def study_recipe(preparation: Preparation) -> Recipe:
    """Return the study's recipe, with the features that the study declares."""
    recipe = get_recipe(preparation.recipe)
    target = replace(recipe.target, about=preparation.target_name or recipe.target.about)
    if preparation.target is None:
        return replace(recipe, target=target)
    labels = dict.fromkeys([*preparation.features, *preparation.derived])
    inputs = tuple(
        own_feature(preparation, label) for label in labels if label != preparation.target
    )
    return replace(recipe, inputs=inputs, target=own_feature(preparation, preparation.target))


def own_feature(preparation: Preparation, label: str) -> Feature:
    return Feature(label, label, preparation.units.get(label, ""))


def layouts(preparation: Preparation) -> list[Layout]:
    recipe = study_recipe(preparation)
    if preparation.target is not None:
        forms = [_custom_layout(preparation, recipe)]
    else:
        forms = [Layout(recipe.columns, (recipe.measured,)), _engineered_layout(recipe)]
    return [replace(form, columns=(*form.columns, *_extras(preparation, form))) for form in forms]


def columns_behind(preparation: Preparation, label: str) -> list[str]:
    """Return the sheet's columns that a custom feature is computed from."""
    if label not in preparation.derived:
        return [label]
    earlier = dict(list(preparation.derived.items())[: list(preparation.derived).index(label)])
    before = preparation.model_copy(update={"derived": earlier})
    names = Expression(preparation.derived[label]).columns
    return [column for name in names for column in columns_behind(before, name)]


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
    return Layout((*source, *(_own_column(preparation, name) for name in names)), measured)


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
