"""From a study's file to its features, with an account of every row."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path

import pandas as pd

from mixlens.core.findings import Findings
from mixlens.core.schema import NOT_STATED, Feature, Schema
from mixlens.core.settings.preparation import ROW_RANGE, Preparation, Splitting
from mixlens.data import mixes as steps
from mixlens.data.folds import why_no_folds
from mixlens.data.repeats import leave_out_repeats, likely_repeats, source_groups
from mixlens.errors import InputError, nearest
from mixlens.recipes.common import is_among
from mixlens.recipes.layout import Layout, layouts, own_feature, study_recipe
from mixlens.sheet.locate import load_sheet
from mixlens.sheet.units import name_key


@dataclass(frozen=True)
class Prepared:
    """`read` has every row as it was found. The other tables have the rows in use."""

    read: pd.DataFrame
    mixes: pd.DataFrame
    features: pd.DataFrame
    groups: pd.Series
    findings: pd.DataFrame
    schema: Schema


def prepare(preparation: Preparation, split: Splitting) -> Prepared:
    """Read, check, impute and fuse. Raises an InputError that lists every problem found."""
    log = Findings()
    found = _read(preparation, log)
    layout, values = found.layout, found.table.values
    read = steps.complete(values, layout, log)
    problems = [
        *_exclude(read, preparation, log),
        *_unknown_sources(read, preparation.liquid_sources),
    ]
    _leave_out_untested(read, found, log)
    problems += found.table.problems_in(log.kept(read).index)
    if found.table.problems:
        raise InputError(preparation.data[0], *problems)

    tested = log.kept(read)
    mixes = steps.select(steps.impute(tested, layout, preparation, log), layout, preparation, log)
    groups = source_groups(tested, likely_repeats(tested, layout))
    for table in (tested.loc[mixes.index], mixes):  # As typed, then with spellings resolved.
        leave_out_repeats(log.kept(table), layout, log)
    features = steps.fuse(log.kept(mixes), layout, preparation)
    target = features.iloc[:, -1]
    log.note("left out", "no result", target.isna(), str(target.name))
    features = log.kept(features)
    schema = _schema(features, values.loc[features.index], layout, preparation)
    schema = replace(schema, sheet_units=found.table.own_units)
    features = features.drop(columns=[feature.name for feature in schema.absent])
    problems += _why_unusable(features, schema, log) or why_no_folds(
        features, groups[features.index], schema, split
    )
    if problems:
        raise InputError(preparation.data[0], *problems)

    for header in found.unused_headers if not preparation.importer else ():
        log.flag_column("column not used", header)
    for feature in schema.absent:
        log.flag_column("input absent throughout", feature.name, "it is left out of the models")
    findings = log.table(read)
    unused = {column for feature in schema.absent for column in feature.made_of}
    findings = findings[~(findings["column"].isin(unused) & (findings["action"] == "filled"))]
    shown = read[[column for column in read if column in values or column == "source"]]
    return Prepared(shown, log.kept(mixes), features, groups[features.index], findings, schema)


def _read(preparation: Preparation, log: Findings) -> steps.Mixes:
    forms = layouts(preparation)
    if preparation.importer:
        sheet = import_module(f"mixlens.data.importers.{preparation.importer}").load(
            preparation, log
        )
    else:
        reading = preparation.model_copy(update={"columns": steps.named_columns(preparation)})
        known = [column for form in forms for column in form.columns]
        sheet = load_sheet(Path(preparation.data[0]), reading, known)
    return steps.read_mixes(sheet, preparation, forms)


def _exclude(read: pd.DataFrame, preparation: Preparation, log: Findings) -> list[str]:
    problems: list[str] = []
    place = read.index.to_series().astype("str").str.rpartition(":")
    sheet, number = place[0], place[2].astype(int)
    for exclusion in preparation.exclude:
        problems += _unknown_sources(read, exclusion.sources)
        chosen = is_among(read["source"], exclusion.sources)
        for span in filter(None, map(ROW_RANGE.fullmatch, exclusion.rows)):
            first, last = int(span["first"]), int(span["last"] or span["first"])
            within = (sheet == (span["sheet"] or "")) & number.between(first, last)
            if not within.any():
                problems.append(f"`exclude` names row {span[0]}, where there is no mix.")
            chosen |= within
        log.note("left out", "excluded by the study", chosen, "", exclusion.reason)
    return problems


def _unknown_sources(read: pd.DataFrame, names: list[str]) -> Iterator[str]:
    sources = read["source"].dropna().unique()
    for name in names:
        if name_key(name) not in map(name_key, sources):
            yield f"the study names the source '{name}', which no row has.{nearest(name, sources)}"


def _leave_out_untested(read: pd.DataFrame, found: steps.Mixes, log: Findings) -> None:
    measured = list(found.layout.measured)
    unreadable = [row for row, column, _ in found.table.bad_cells if column in measured]
    untested = read[measured].isna().any(axis=1) & ~read.index.isin(unreadable)
    log.note("left out", "summary row", found.summaries, "")
    log.note("left out", "no result", untested, measured[0])


def _schema(
    features: pd.DataFrame, stated: pd.DataFrame, layout: Layout, preparation: Preparation
) -> Schema:
    def is_absent(feature: Feature) -> bool:
        values = features[feature.name]
        made_of = [feature.name] * bool(feature.made_of) if layout.engineered else feature.made_of
        unstated = bool(made_of) and stated.reindex(columns=list(made_of)).isna().all(axis=None)
        return bool(unstated or (values.isna() | values.isin([NOT_STATED])).all())

    def present(candidates: tuple[Feature, ...]) -> tuple[Feature, ...]:
        return tuple(
            replace(feature, categorical=features[feature.name].dtype.kind != "f")
            for feature in candidates
            if not is_absent(feature)
        )

    recipe = study_recipe(preparation)
    extras = tuple(own_feature(preparation, name) for name in preparation.extra_inputs)
    return Schema(
        inputs=present(recipe.inputs),
        target=recipe.target,
        extras=present(extras),
        helpers=recipe.helpers,
        absent=tuple(filter(is_absent, (*recipe.inputs, *extras))),
        balance_by=recipe.balance_by,
        engineered=layout.engineered,
    )


def _why_unusable(features: pd.DataFrame, schema: Schema, log: Findings) -> list[str]:
    target = features[schema.target.name]
    if features.empty:
        reasons = pd.Series([reason.split(":")[0] for reason in log.left_out.values()])
        counts = ", ".join(f"{n} for '{reason}'" for reason, n in reasons.value_counts().items())
        return [f"no row is left to model. Left out: {counts}."]
    if len(target) > 1 and target.nunique() == 1:
        return [f"the target {target.name} is constant: it is {target.iloc[0]:g} in every row."]
    if len(target) > 1 and not (features[schema.input_names].nunique() > 1).any():
        return ["no input varies from row to row, so there is nothing to learn from."]
    return []
