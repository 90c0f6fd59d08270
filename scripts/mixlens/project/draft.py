"""A new project folder, with a study drafted from a file's headers."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from mixlens.core.settings.preparation import Preparation
from mixlens.core.settings.reading import Reading
from mixlens.errors import InputError, nearest
from mixlens.recipes.columns import SOURCE
from mixlens.recipes.layout import Layout, layouts
from mixlens.sheet.headers import Match, check_absent, match_headers
from mixlens.sheet.locate import Sheet, load_sheet

ALWAYS = ("data/templates/uhpc.csv", "data/templates/scm.csv", "profiles/slurm/config.yaml")
DEMOS = ("config.yaml", "data/uhpc_demo.csv", "data/ash_demo.csv")
TELLING_COLUMNS = {"uhpc": ("fiber_", "FRI"), "scm": ("scm", "replacement", "SCM")}


def create_project(folder: Path, workflow: Path, data: Path | None, reading: Reading) -> list[str]:
    """Write what the folder lacks, and return an account of it."""
    files = {name: (workflow / name).read_bytes() for name in (*ALWAYS, *(() if data else DEMOS))}
    if data:
        if (folder / "config.yaml").exists():
            raise InputError(folder / "config.yaml", "it exists already. Choose a new folder.")
        files["config.yaml"] = draft_config(data, folder, reading).encode()
    account = []
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with path.open("xb") as file:
                file.write(content)
            account.append(f"wrote {path}")
        except FileExistsError:
            account.append(f"kept  {path}")
    check = (
        "look at the lines marked CHECK in config.yaml, then "
        if b"CHECK" in files["config.yaml"]
        else ""
    )
    return [*account, f"Next, in {folder}: {check}run `mixlens run --cores 8`."]


def draft_config(data: Path, folder: Path, reading: Reading) -> str:
    forms = [
        (recipe, form)
        for recipe in TELLING_COLUMNS
        for form in layouts(Preparation(recipe=recipe, data=[str(data)]))
    ]
    sheet = load_sheet(data, reading, [column for _, form in forms for column in form.columns])
    matches = [(name, form, match_headers(sheet.headers, form.columns, {})) for name, form in forms]
    telling = [
        m for m in matches if any(n.startswith(TELLING_COLUMNS[m[0]]) for n in m[2].positions)
    ]
    best = max(telling, key=lambda m: len(m[2].positions), default=None)
    lines = [
        f"recipe: {best[0] if best else 'custom'}",
        f"data: {_quoted(Path(os.path.relpath(data.resolve(), folder.resolve())).as_posix())}",
        *(
            f"{key}: {_quoted(value)}"
            for key, value in reading.model_dump(exclude_unset=True).items()
        ),
        *(_recipe_columns(*best[1:]) if best else _custom_columns(sheet)),
        "# credit: whose data these are, for the report",
        "# exclude: [{rows: 12-15, reason: why}]",
    ]
    name = re.sub(r"\W+", "_", data.stem).strip("_").lower() or "mine"
    head = [
        "# Drafted from the file's headers. docs/configuration.md lists every setting.",
        "studies:",
    ]
    return "\n".join([*head, f"  {_quoted(name)}:", *(f"    {line}" for line in lines), ""])


def _recipe_columns(layout: Layout, match: Match) -> Iterator[str]:
    yield "columns:"
    for name, (position,) in match.positions.items():
        yield f"  {_quoted(name)}: {_quoted(match.headers[position])}"
    spare = [match.headers[position] for position in match.unused]
    for column in layout.columns:
        if column.name not in match.positions:
            mark = (
                f"CHECK: needed.{nearest(column.name, spare)}" if column.required else "not found"
            )
            yield f'  # {column.name}: "HEADER"  # {mark}'
    check_absent(match, [column for column in layout.columns if not column.required], {})
    yield from (f"# CHECK: {problem}" for problem in match.problems)
    yield from (f"# CHECK: not matched, so not used: {_quoted(header)}" for header in spare)


def _custom_columns(sheet: Sheet) -> Iterator[str]:
    match = match_headers(sheet.headers, [SOURCE], {})
    *features, target = [sheet.headers[position] for position in match.unused] or [""]
    yield f"target: {_quoted(target)}  # CHECK: this is the last column"
    for position in match.positions.get("source", []):
        yield f"source: {_quoted(sheet.headers[position])}"
    if not match.positions:
        yield '# source: "HEADER"  # CHECK: without it, there is no score for a new lab'
    yield "features:  # CHECK: remove names, notes and other results"
    yield from (f"  - {_quoted(header)}" for header in features)


def _quoted(text: str) -> str:
    return (
        text if re.fullmatch("[a-z]+(_[a-z0-9]+)+", text) else json.dumps(text, ensure_ascii=False)
    )
