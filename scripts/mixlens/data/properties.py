"""The rows, inputs and schema of each property that a study predicts."""

from dataclasses import dataclass, replace

import pandas as pd

from mixlens.core.schema import NOT_STATED, Feature, Law, Schema
from mixlens.core.settings.preparation import Preparation
from mixlens.data.ages import sheet_rows
from mixlens.data.identity import mix_identity
from mixlens.data.repeats import first_alike
from mixlens.recipes.layout import Layout, own_feature, study_recipe


@dataclass(frozen=True)
class PropertyRows:
    """`groups` names each row's group of sources, and `mix` holds the first row of its mix."""

    features: pd.DataFrame
    schema: Schema
    groups: pd.Series
    mix: pd.Series


def property_rows(
    name: str,
    features: pd.DataFrame,
    stated: pd.DataFrame,
    groups: pd.Series,
    layout: Layout,
    preparation: Preparation,
) -> PropertyRows:
    """Take one property's part of `features`. `stated` holds the columns that the sheet has."""
    recipe = study_recipe(preparation, name)
    features = features.dropna(subset=recipe.target.name)
    schema = _schema(name, features, stated.loc[features.index], layout, preparation)
    kept = {f.name for f in (*schema.inputs, *schema.helpers, *schema.extras, schema.target)}
    features = features[[column for column in features if column in kept or column == "source"]]
    names = stated.get("mix")
    if layout.several and not any(feature.law == Law.AGE for feature in schema.inputs):
        # A sheet with a row for each age repeats the mix's one slump on all of them.
        features = features[first_alike(features) == features.index]
    own = [*preparation.features, *preparation.derived, *preparation.extra_inputs]
    mix = mix_identity(features, schema, own, None if names is None else names[features.index])
    rows = pd.Series(sheet_rows(pd.Index(mix)), mix.index)
    return PropertyRows(features, schema, groups[features.index], rows)


def why_unusable(rows: PropertyRows) -> list[str]:
    target = rows.features[rows.schema.target.name]
    if len(target) > 1 and target.nunique() == 1:
        return [f"the target {target.name} is constant: it is {target.iloc[0]:g} in every row."]
    if len(target) > 1 and not (rows.features[rows.schema.input_names].nunique() > 1).any():
        return ["no input varies from row to row, so there is nothing to learn from."]
    return []


def _schema(
    name: str,
    features: pd.DataFrame,
    stated: pd.DataFrame,
    layout: Layout,
    preparation: Preparation,
) -> Schema:
    def is_absent(feature: Feature) -> bool:
        values = features[feature.name]
        made_of = [feature.name] if layout.engineered and feature.made_of else feature.made_of
        unstated = bool(made_of) and stated.reindex(columns=list(made_of)).isna().all(axis=None)
        nothing = (
            [NOT_STATED, 0] if feature.optional and feature.absent_means_zero else [NOT_STATED]
        )
        return bool(unstated or (values.isna() | values.isin(nothing)).all())

    def present(candidates: tuple[Feature, ...]) -> tuple[Feature, ...]:
        return tuple(
            replace(feature, categorical=features[feature.name].dtype.kind != "f")
            for feature in candidates
            if feature not in absent
        )

    recipe = study_recipe(preparation, name)
    offered = {feature.name for feature in (*recipe.inputs, *recipe.extras)}
    own = (own_feature(preparation, n) for n in preparation.extra_inputs if n not in offered)
    extras = (*recipe.extras, *own)
    absent = [feature for feature in (*recipe.inputs, *extras) if is_absent(feature)]
    return Schema(
        inputs=present(recipe.inputs),
        target=recipe.target,
        extras=present(extras),
        helpers=recipe.helpers,
        absent=tuple(feature for feature in absent if not feature.optional),
        unused=tuple(feature for feature in absent if feature.optional),
        balance_by=recipe.balance_by,
        engineered=layout.engineered,
    )
