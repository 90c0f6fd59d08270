"""From a study's file to its features, with an account of every row."""

from collections import Counter
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path

import pandas as pd

from mixlens.core.findings import Action, Finding, Findings
from mixlens.core.settings.preparation import Preparation, Splitting
from mixlens.data import mixes as steps
from mixlens.data.ages import for_each_test, sheet_rows
from mixlens.data.exclusions import exclude, leave_out_untested, unknown_sources
from mixlens.data.folds import why_no_folds
from mixlens.data.properties import PropertyRows, property_rows, why_unusable
from mixlens.data.repeats import leave_out_repeats, likely_repeats, source_groups
from mixlens.errors import InputError
from mixlens.mix.materials import Materials
from mixlens.mix.materials_file import load_materials, read_materials, unread_headers
from mixlens.recipes.layout import Layout, layouts, study_recipe
from mixlens.sheet.loaded import Sheet
from mixlens.sheet.locate import load_sheet


@dataclass(frozen=True)
class Prepared:
    """`read` has every test as it was found, and `mixes` those in use, imputed.

    `preparation` needs no materials file any more. `digests` are of the bytes that were read.
    """

    read: pd.DataFrame
    mixes: pd.DataFrame
    findings: pd.DataFrame
    preparation: Preparation
    digests: dict[str, str]
    properties: dict[str, PropertyRows]


def prepare(preparation: Preparation, split: Splitting) -> Prepared:
    """Read, check, impute and fuse. Raises an InputError that lists every problem found."""
    log = Findings()
    preparation, material_sheets = _with_materials(preparation, log)
    _check_material_names(preparation)
    sheet, data_sheets = _load(preparation, log)
    digests = {read.path.name: read.digest for read in (*data_sheets, *material_sheets)}
    found = steps.read_mixes(sheet, preparation, layouts(preparation))
    found.table.problems += steps.lacking_results(found)
    layout = found.layout
    read = steps.complete(found.table.values, layout, log)
    log.add(*for_each_test(found.table.notes, read.index))
    problems = [
        *exclude(read, preparation, log),
        *unknown_sources(read, preparation.liquid_sources),
    ]
    leave_out_untested(read, found, log)
    problems += found.table.problems_in(sheet_rows(log.kept(read).index).unique())
    if found.table.problems:
        raise InputError(preparation.data[0], *problems)

    tested = log.kept(read)
    mixes = steps.select(steps.impute(tested, layout, preparation, log), layout, preparation, log)
    groups = source_groups(tested, likely_repeats(tested, layout))
    for rows in (tested.loc[mixes.index], mixes):  # As typed, then with spellings resolved.
        leave_out_repeats(log.kept(rows), layout, log, found.unread, preparation.strict_repeats)
    shown = _stated(read, found)
    properties, faults = _properties(log.kept(mixes), shown, groups, found, preparation, split, log)
    if problems or faults:
        raise InputError(preparation.data[0], *problems, *faults)

    for header in found.unused_headers if not preparation.importer else ():
        log.flag_column(Finding.COLUMN_NOT_USED, header)
    findings = _findings(read, properties, log)
    return Prepared(shown, log.kept(mixes), findings, preparation, digests, properties)


def _with_materials(preparation: Preparation, log: Findings) -> tuple[Preparation, list[Sheet]]:
    materials, sheets = Materials(), []
    if preparation.materials:
        sheets.append(load_materials(Path(preparation.materials)))
        materials = materials.updated(read_materials(sheets[0], materials))
        for header in unread_headers(sheets[0]):
            log.flag_column(Finding.COLUMN_NOT_USED, header, f"in {sheets[0].path.name}")
    return preparation.model_copy(update={"material_table": tuple(materials.values())}), sheets


def _check_material_names(preparation: Preparation) -> None:
    names = Counter(column.name for column in study_recipe(preparation).columns)
    if taken := [name for name, count in names.items() if count > 1]:
        problems = (
            f"'{name}' is a column already. Give the material another name." for name in taken
        )
        raise InputError(preparation.materials, *problems)


def _load(preparation: Preparation, log: Findings) -> tuple[Sheet, list[Sheet]]:
    """Return the table of mixes, and a sheet of each file that it was made from."""
    if preparation.importer:
        importer = import_module(f"mixlens.data.importers.{preparation.importer}")
        sheet, files = importer.load(preparation, log)
        return sheet, files
    reading = preparation.model_copy(update={"columns": steps.named_columns(preparation)})
    known = [column for form in layouts(preparation) for column in form.columns]
    sheet = load_sheet(Path(preparation.data[0]), reading, known)
    return sheet, [sheet]


def _stated(read: pd.DataFrame, found: steps.Mixes) -> pd.DataFrame:
    """Keep the columns that the sheet has, and those that its ages side by side have become."""
    names = {"source", *found.table.match.positions}
    return read[[name for name in read if name in names or _is_stacked(read[name], found.layout)]]


def _is_stacked(values: pd.Series, layout: Layout) -> bool:
    return layout.several and values.name in (*layout.measured, "age_days") and values.notna().any()


def _properties(
    mixes: pd.DataFrame,
    stated: pd.DataFrame,
    groups: pd.Series,
    found: steps.Mixes,
    preparation: Preparation,
    split: Splitting,
    log: Findings,
) -> tuple[dict[str, PropertyRows], list[str]]:
    """Return the properties that can be modelled or, if there is none, the reasons."""
    recipe = study_recipe(preparation)
    features = steps.fuse(mixes, found.layout, preparation)
    results = features[[target.name for target in recipe.targets]].notna()
    log.note(Action.LEFT_OUT, Finding.NO_RESULT, ~results.any(axis=1), recipe.target.name)
    usable, faults = {}, {}
    for name, target in zip(recipe.property_names, recipe.targets, strict=True):
        if not results[target.name].any():
            continue
        rows = property_rows(name, features, stated, groups, found.layout, preparation)
        if reasons := why_unusable(rows) or why_no_folds(rows, split):
            faults[name] = " ".join(reasons)
        else:
            schema = replace(rows.schema, sheet_units=found.table.own_units)
            usable[name] = replace(rows, schema=schema)
    if not usable:
        reasons = [f"{name}: {fault}" if name else fault for name, fault in faults.items()]
        return {}, reasons or [_why_no_rows(log)]
    for name, fault in faults.items():
        log.flag_column("property not modelled", name, fault)
    in_use = [row for rows in usable.values() for row in rows.features.index]
    modelled = results[[rows.schema.target.name for rows in usable.values()]].any(axis=1)
    log.note(Action.LEFT_OUT, "only results that are not modelled", ~modelled, "")
    log.note(Action.LEFT_OUT, Finding.REPEAT, modelled & ~modelled.index.isin(in_use), "")
    return usable, []


def _findings(
    read: pd.DataFrame, properties: dict[str, PropertyRows], log: Findings
) -> pd.DataFrame:
    absent = {f.name: f for rows in properties.values() for f in rows.schema.absent}
    for name in absent:
        log.flag_column("input absent throughout", name, "it is left out of the models")
    findings = log.table(read)
    unused = {column for feature in absent.values() for column in feature.made_of}
    return findings[~(findings["column"].isin(unused) & (findings["action"] == Action.FILLED))]


def _why_no_rows(log: Findings) -> str:
    reasons = pd.Series([reason.split(":")[0] for reason in log.left_out.values()])
    counts = ", ".join(f"{n} for '{reason}'" for reason, n in reasons.value_counts().items())
    return f"no row is left to model. Left out: {counts}."
