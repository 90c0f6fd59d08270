"""The columns that a study reads: its recipe's, with those that the study names itself."""

from dataclasses import dataclass, replace

from mixlens.core.expressions import Expression
from mixlens.core.schema import Column, Feature, Kind
from mixlens.core.settings import Preparation
from mixlens.recipes import MIX, SOURCE, Recipe, get_recipe


@dataclass(frozen=True)
class Layout:
    """One form that a sheet may take. An `engineered` sheet holds the features themselves."""

    columns: tuple[Column, ...]
    measured: tuple[str, ...]
    engineered: bool = False

    @property
    def values(self) -> list[str]:
        return [column.name for column in self.columns if column.kind != "label"]

    @property
    def inputs(self) -> list[Column]:
        return [c for c in self.columns if c.kind != "label" and c.name not in self.measured]


def study_recipe(study: Preparation) -> Recipe:
    """Return the study's recipe, with the features that the study declares."""
    recipe = get_recipe(study.recipe)
    target = replace(recipe.target, about=study.target_name or recipe.target.about)
    if study.target is None:
        return replace(recipe, target=target)
    labels = dict.fromkeys([*study.features, *study.derived])
    inputs = tuple(own_feature(study, label) for label in labels if label != study.target)
    return replace(recipe, inputs=inputs, target=own_feature(study, study.target))


def own_feature(study: Preparation, label: str) -> Feature:
    return Feature(label, label, study.units.get(label, ""))


def layouts(study: Preparation) -> list[Layout]:
    recipe = study_recipe(study)
    if study.target is not None:
        forms = [_custom_layout(study, recipe)]
    else:
        forms = [Layout(recipe.columns, (recipe.measured,)), _engineered_layout(recipe)]
    return [replace(form, columns=(*form.columns, *_extras(study, form))) for form in forms]


def columns_behind(study: Preparation, label: str) -> list[str]:
    """Return the sheet's columns that a custom feature is computed from."""
    if label not in study.derived:
        return [label]
    earlier = dict(list(study.derived.items())[: list(study.derived).index(label)])
    before = study.model_copy(update={"derived": earlier})
    names = Expression(study.derived[label]).columns
    return [column for name in names for column in columns_behind(before, name)]


def _own_column(study: Preparation, name: str) -> Column:
    computed = any(name in Expression(text).columns for text in study.derived.values())
    kind: Kind = "text" if name in study.categorical else "auto"
    return Column(
        name,
        kind,
        study.units.get(name, ""),
        required=True,
        numeric=computed or name == study.target,
    )


def _extras(study: Preparation, layout: Layout) -> list[Column]:
    known = {column.name for column in layout.columns}
    return [_own_column(study, name) for name in study.extra_inputs if name not in known]


def _custom_layout(study: Preparation, recipe: Recipe) -> Layout:
    features = (*recipe.inputs, recipe.target)
    names = dict.fromkeys(c for feature in features for c in columns_behind(study, feature.label))
    used = {c for feature in recipe.inputs for c in columns_behind(study, feature.label)}
    measured = tuple(c for c in columns_behind(study, recipe.target.label) if c not in used)
    source = (Column("source", "label", required=True),) if study.source else ()
    return Layout((*source, *(_own_column(study, name) for name in names)), measured)


def _engineered_layout(recipe: Recipe) -> Layout:
    def column(feature: Feature) -> Column:
        kind: Kind = "percent" if feature.unit == "%" else "number"
        if feature.categorical:
            kind = "text"
        elif feature == recipe.target or feature.unit == "MPa":
            kind = "strength"
        elif feature.recompute:
            kind = "number"  # A sum of percentages above 100 is odd, not impossible.
        required = feature.label in (recipe.target.label, recipe.type_label)
        return Column(feature.label, kind, feature.unit, feature.about, required=required)

    features = (*recipe.helpers, *recipe.inputs, recipe.target)
    return Layout((SOURCE, MIX, *map(column, features)), (recipe.target.label,), engineered=True)
