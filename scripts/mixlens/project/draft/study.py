"""The recipe that suits a sheet, its drafted config, and a trial of that draft."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

import yaml

from mixlens.core.settings.preparation import Preparation
from mixlens.core.settings.reading import Reading
from mixlens.data.prepare import prepare
from mixlens.errors import InputError
from mixlens.mix.materials import MaterialRole, Materials
from mixlens.project.config import load_studies
from mixlens.project.draft.custom import custom_lines
from mixlens.project.draft.known import ColumnDraft
from mixlens.project.draft.lines import quoted, setting
from mixlens.recipes.layout import Layout, layouts
from mixlens.sheet.files import worksheets
from mixlens.sheet.loaded import Sheet
from mixlens.sheet.locate import load_sheet
from mixlens.sheet.problems import SheetError

CUSTOM = "custom"
MOST_PROBLEMS = 5
HIGHEST_USUAL_TENSILE_MPA = 20
_GROUPED_NUMBER = re.compile(r"[1-9]\d{0,2},\d{3}")


def draft_config(
    data: Path, folder: Path, reading: Reading, recipe: str | None = None
) -> tuple[str, list[str]]:
    """Return the text of a config, and what a trial of it found."""
    forms = {
        name: layouts(Preparation(recipe=name, data=[str(data)]))
        for name in ("scm", "uhpc", "concrete")
    }
    sheet = _load(data, reading, [form for each in forms.values() for form in each])
    drafts = {name: _best_form(sheet, each) for name, each in forms.items()}
    chosen = recipe or _suiting_recipe(drafts)
    name = re.sub(r"\W+", "_", data.stem).strip("_").lower() or "mine"
    lines = [
        f"recipe: {chosen}",
        setting("data", _relative(data, folder)),
        *_reading_lines(sheet, reading),
        *(custom_lines(sheet) if chosen == CUSTOM else drafts[chosen].lines()),
    ]
    problems, summary = _try(lines, data)
    lines += [f"# CHECK: {problem}" for problem in problems]
    lines += ["# credit: whose data these are", "# exclude: [{rows: 12-15, reason: why}]"]
    head = [
        "# Drafted from the file's headers. docs/configuration.md lists every setting.",
        "studies:",
        f"  {quoted(name)}:",
    ]
    opening = f"Drafted '{name}' with the recipe {chosen}"
    summary = [opening + ("." if recipe else " (--recipe chooses another)."), *summary]
    return "\n".join([*head, *(f"    {line}" for line in lines), ""]), summary


def _load(data: Path, reading: Reading, forms: list[Layout]) -> Sheet:
    known = {column.name: column for form in forms for column in form.columns}
    try:
        return load_sheet(data, reading, list(known.values()))
    except SheetError as error:
        problems = (f"{p.message} The option --{p.setting} settles it." for p in error.details)
        raise InputError(error.file, *problems) from None


def _best_form(sheet: Sheet, forms: list[Layout]) -> ColumnDraft:
    return max((ColumnDraft(sheet, form) for form in forms), key=lambda draft: len(draft.certain))


def _suiting_recipe(drafts: dict[str, ColumnDraft]) -> str:
    """A paper's recipe needs that paper's kind of table, and `concrete` needs a whole mix."""
    for name, draft in drafts.items():
        if draft.layout.engineered and draft.results and len(draft.certain) > 3:
            return name
    whole, scm, uhpc = drafts["concrete"], drafts["scm"], drafts["uhpc"]
    if not {"cement", "water"} <= set(whole.found):
        return CUSTOM
    if scm.certain & {"scm_type", "scm", "replacement_pct"} and scm.results:
        has_own_columns = set(whole.found) & set(Materials().named(MaterialRole.SCM))
        if not has_own_columns or "scm_type" in scm.certain:
            return "scm" if "water" in scm.found else CUSTOM
    if any(name.startswith("fiber_") for name in uhpc.certain) and _is_tension(uhpc, whole):
        return "uhpc"
    has_aggregate = set(whole.found) & set(Materials().named(MaterialRole.AGGREGATE))
    return "concrete" if has_aggregate and whole.results else CUSTOM


def _is_tension(uhpc: ColumnDraft, whole: ColumnDraft) -> bool:
    """Say whether the sheet's one result is a direct tensile strength, by name or by size."""
    if len(whole.results) != 1 or not uhpc.certain.intersection(uhpc.results):
        return False
    header = uhpc.found[uhpc.results[0]][0]
    is_small = header.holds_numbers and header.values.median() < HIGHEST_USUAL_TENSILE_MPA
    return is_small or whole.results == ["tensile_mpa"]


def _reading_lines(sheet: Sheet, reading: Reading) -> Iterator[str]:
    given = reading.model_dump(exclude_unset=True)
    yield from (setting(key, value) for key, value in given.items())
    if "sheet" not in given and len(names := worksheets(sheet.path)) > 1:
        yield setting("sheet", sheet.worksheet, f"chosen from {len(names)} sheets")
    cells = set(sheet.cells.to_numpy().flat)
    grouped = sorted(c for c in cells if isinstance(c, str) and _GROUPED_NUMBER.fullmatch(c))
    if grouped and "decimal" not in given and sheet.dialect.decimal == ".":
        yield setting("decimal", ".", f"so {grouped[0]} is {grouped[0].replace(',', '')}")


def _try(lines: list[str], data: Path) -> tuple[list[str], list[str]]:
    """Read the data as the draft says. Return the problems, and an account for the terminal."""
    entry = yaml.safe_load("\n".join(lines)) | {"data": str(data)}
    try:
        study = load_studies({"studies": {"draft": entry}})["draft"]
        prepared = prepare(study.preparation, study.split)
    except InputError as error:
        problems = [p.removeprefix("studies.draft").lstrip(":. ") for p in error.problems]
        shown = problems[:MOST_PROBLEMS]
        if hidden := len(problems) - len(shown):
            shown.append(f"and {hidden} more.")
        return shown, ["It cannot run yet:", *(f"  - {problem}" for problem in shown)]
    counts = (
        f"  {rows.schema.target.about}: {len(rows.features):,} results"
        for rows in prepared.properties.values()
    )
    return [], ["It can learn from:", *counts]


def _relative(data: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(data.resolve(), folder.resolve())).as_posix()
    except ValueError:  # They are on different drives.
        return data.resolve().as_posix()
