"""What a job is given. Snakemake keeps a record of it, and reruns the job when it differs."""

import ast
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from mixlens.core.fingerprint import code_digest, syntax_tree
from mixlens.core.settings.preparation import Preparation
from mixlens.core.signature import signature
from mixlens.fitting.choice import Choice
from mixlens.outputs.catalogue import Output
from mixlens.project.attempts import Attempts
from mixlens.project.plan import Plan


class Task(NamedTuple):
    script: str
    settings: dict[str, object]
    loaded: tuple[str, ...]
    """The modules that the job loads by name, and that its imports therefore do not show."""
    code: str
    attempts: Attempts


def make_task(
    script: Path, plan: Plan | None, given: Mapping[str, object], attempts: Attempts
) -> Task:
    """Give a script only the settings it asks for, so that others can change without a rerun.

    They come from its rule, if `given` there, or else from the plan.
    """
    names = [*_asked_for(script)]
    if isinstance(entry := given.get("entry"), Output):
        names += entry.settings
    settings = {name: plan.setting(name) for name in names if plan and name not in given}
    settings |= given
    loaded = tuple(sorted({module for value in settings.values() for module in _loads(value)}))
    return Task(script.stem, settings, loaded, code_digest(script, *loaded), attempts)


def _asked_for(script: Path) -> Iterator[str]:
    for node in syntax_tree(script).body:
        if isinstance(node, ast.FunctionDef) and node.name == "main":
            yield from signature(node).settings


def _loads(setting: object) -> Iterator[str]:
    match setting:
        case Choice():
            yield f"mixlens.models.{setting.name}"
        case Output():
            yield setting.module
        case Preparation():
            yield f"mixlens.recipes.{setting.recipe}.rules"
            if setting.importer:
                yield f"mixlens.data.importers.{setting.importer}"
        case list():
            for item in setting:
                yield from _loads(item)
