"""From a config's text to checked studies, before any job runs."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from mixlens import models, recipes
from mixlens.core.expressions import Expression
from mixlens.core.fingerprint import PACKAGE
from mixlens.core.settings.reading import Reading
from mixlens.core.settings.study import Study
from mixlens.errors import InputError, unknown
from mixlens.project.model_settings import parameter_problems, with_numbers
from mixlens.recipes.layout import layouts

STUDY_NAME = re.compile(r"\w[\w.-]*")
RESERVED = ("row", "source")
IMPORTERS = sorted(path.stem for path in (PACKAGE / "data" / "importers").glob("[!_]*.py"))


class _Loader(yaml.SafeLoader):
    """Refuses a repeated key, of which YAML would keep the last in silence."""

    def compose_mapping_node(self, anchor: Any) -> Any:
        node = super().compose_mapping_node(anchor)
        names = [key.value for key, _ in node.value]
        for position, (key, _) in enumerate(node.value):
            if key.value in names[:position]:
                raise yaml.YAMLError(f"line {key.start_mark.line + 1} repeats '{key.value}'.")
        return node


def read_config(path: Path) -> dict[str, Any]:
    try:
        config = yaml.load(path.read_text(encoding="utf-8-sig"), _Loader)
    except FileNotFoundError:
        raise InputError(path, "there is none here. `mixlens init FOLDER` writes one.") from None
    except yaml.MarkedYAMLError as error:
        advice = "Indent with spaces, and put 'single quotes' around text that holds signs."
        problem = str(error).replace('in "<unicode string>", ', "")
        raise InputError(path, f"{problem}\n{advice}") from None
    except (OSError, UnicodeError, yaml.YAMLError) as error:
        raise InputError(path, str(error)) from None
    if not isinstance(config, dict):
        raise InputError(path, "a config must hold `studies`.")
    return config


def merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """
    >>> merge({"split": {"folds": 10, "test_share": 0}}, {"split": {"folds": 4}})
    {'split': {'folds': 4, 'test_share': 0}}
    """
    merged = dict(base)
    for key, value in changes.items():
        nested = isinstance(value, Mapping) and isinstance(merged.get(key), Mapping)
        merged[key] = merge(merged[key], value) if nested else value
    return merged


def load_studies(config: Mapping[str, Any], origin: object = "config") -> dict[str, Study]:
    """Return each study with its recipe's defaults, the shared settings and its own, in turn."""
    shared = {key: value for key, value in config.items() if key != "studies"}
    problems = list(unknown("key", shared, [*Study.model_fields, "studies"]))
    entries = config.get("studies")
    if not isinstance(entries, Mapping) or not entries:
        problems.append("`studies` must name at least one study.")
    if problems or not entries:
        raise InputError(origin, *problems)
    studies = {}
    for name, entry in entries.items():
        try:
            studies[str(name)] = study = _study(str(name), shared, entry)
            problems += [f"studies.{name}: {problem}" for problem in _check(study)]
        except ValidationError as error:
            problems += _messages(error, "studies", name)
        except ValueError as error:
            problems.append(f"studies.{name}: {error}")
    if problems:
        raise InputError(origin, *problems)
    return studies


def reading_options(options: Mapping[str, Any]) -> Reading:
    """Check the settings for reading a file, as given on the command line or in the app."""
    given = {key: value for key, value in options.items() if value}
    for key in given.keys() & {"columns", "given_in"}:
        try:
            given[key] = yaml.safe_load(given[key])
        except yaml.YAMLError as error:
            raise InputError(key, str(error)) from None
    try:
        return Reading.model_validate(given)
    except ValidationError as error:
        raise InputError("options", *_messages(error)) from None


def _messages(error: ValidationError, *parents: str) -> Iterator[str]:
    for detail in error.errors():
        place = ".".join(map(str, (*parents, *detail["loc"])))
        yield f"{place}: {detail['msg'].removeprefix('Value error, ')}"


def _study(name: str, shared: Mapping[str, Any], entry: object) -> Study:
    if not STUDY_NAME.fullmatch(name):
        raise ValueError("a study's name may hold only letters, digits, _, - and dots.")
    if not isinstance(entry, Mapping):
        raise ValueError("a study needs `recipe` and `data`.")
    given = merge(shared, entry)
    kind = Study.model_validate(given).recipe
    for problem in unknown("recipe", [kind], recipes.NAMES):
        raise ValueError(problem)
    recipe = recipes.get_recipe(kind)
    defaults = recipe.defaults | {"models": [*recipe.models, models.RECOMMENDED]}
    study = Study.model_validate(merge(defaults, given))
    changes = {"model_settings": with_numbers(study.model_settings)} | _source_column(study)
    return study.model_copy(update=changes)


def _source_column(study: Study) -> dict[str, Any]:
    """A custom study may find its source under `columns`, as it does any other column."""
    own = {*study.features, *study.extra_inputs}
    for key, headers in study.columns.items():
        if (
            study.target
            and headers
            and key not in own
            and (key == study.source or key.casefold() == "source")
        ):
            others = {name: found for name, found in study.columns.items() if name != key}
            return {"source": headers[0], "columns": others | {"source": headers}}
    return {}


def _check(study: Study) -> Iterator[str]:
    explained = [study.explain.model] if study.explain.model else []
    named = [*study.models, *explained, *study.model_settings, *study.search_ranges]
    yield from unknown("model", named, models.NAMES)
    yield from unknown("importer", filter(None, [study.importer]), IMPORTERS)
    if not set(study.models) - {models.BASELINE}:
        yield "`models` must name at least one model."
    if len(study.data) > 1 and not study.importer:
        yield "`data` must be one file."
    if study.screening.reducing_below > study.screening.increasing_above:
        yield "`screening.reducing_below` must not be above `screening.increasing_above`."
    if study.material_table:
        yield "`material_table` is filled in by mixlens. Give a file under `materials`."
    yield from study.formula.problems(models.NAMES, recipes.get_recipe(study.recipe).property_names)
    yield from list(_check_own_columns(study)) or _check_names(study)
    for name in sorted(set(models.NAMES) & {*study.model_settings, *study.search_ranges}):
        yield from parameter_problems(study, name)


def _check_names(study: Study) -> Iterator[str]:
    """Check that each setting that is about a column names one."""
    forms = layouts(study)
    columns = {column.name: column for form in forms for column in form.columns}
    for key in ("columns", "categorical", "given_in", "constants", "spellings", "units", "laws"):
        known = [*columns, *(study.derived if key in ("units", "laws") else ())]
        yield from unknown(f"column under `{key}`", getattr(study, key), known)
    for name, unit in study.units.items():
        if name in columns and columns[name].about and unit != columns[name].unit:
            yield f"`units` is for a study's own columns. Write `given_in: {{{name}: {unit}}}`."
    for name in study.extra_inputs:
        if any(form.is_result(name) for form in forms):
            yield f"'{name}' is a result, so it cannot be an input."


def _check_own_columns(study: Study) -> Iterator[str]:
    recipe = recipes.get_recipe(study.recipe)
    if recipe.columns and (study.target or study.features or study.derived):
        yield "`target`, `features` and `derived` are for the recipe `custom`. See `extra_inputs`."
    if not recipe.columns and not (study.target and (study.features or study.derived)):
        yield "a custom study needs `target` and `features`."
    own = [*study.features, *study.extra_inputs, *study.derived]
    for name in sorted(set(RESERVED) & {*own, study.target}):
        yield f"'{name}' is reserved. Give that column another name under `columns`."
    taken = {*study.features, *study.derived, *(f.name for f in (*recipe.inputs, *recipe.helpers))}
    for name in sorted(taken & set(study.extra_inputs)):
        yield f"'{name}' is a feature already, so it cannot be in `extra_inputs`."
    answers = {study.target} if study.target else {target.name for target in recipe.targets}
    for position, (name, text) in enumerate(study.derived.items()):
        reads = set(Expression(text).columns)
        if not reads or reads & set(list(study.derived)[position:]):
            yield f"the derived column '{name}' must read the sheet's columns or earlier ones."
        for column in sorted(reads & set(study.categorical)):
            yield f"the derived column '{name}' cannot compute with the category '{column}'."
        if reads & answers:
            answers.add(name)
    inputs = {*study.features, *study.extra_inputs, *(study.derived.keys() - {study.target})}
    for name in sorted(answers & inputs):
        yield f"'{name}' is the target or is computed from it, so it cannot be an input."
