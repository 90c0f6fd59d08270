"""The tables and figures that a study can have.

Each is one function in `tables/` or `figures/`, marked with `@output`. Its name is the file's
name and its docstring is the caption. A parameter typed `pd.DataFrame` receives the stage or
table of that name, `data` and `schema` receive the study's own, and any other receives the
study's setting of that name. The catalogue reads the source, so that planning a run does not
wait for the plotting libraries.
"""

import ast
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, TypeVar, get_args

from mixlens.core.fingerprint import PACKAGE, syntax_tree

Section = Literal["Data", "Models", "New lab", "Explanation", "Screening", "Formula"]
Kind = Literal["tables", "figures"]
SECTIONS: tuple[str, ...] = get_args(Section)
Function = TypeVar("Function", bound=Callable[..., Any])


class NothingToShowError(Exception):
    """A study has no data for a figure. The message takes the figure's place."""


@dataclass(frozen=True)
class Output:
    name: str
    module: str
    caption: str
    needs: tuple[str, ...]
    settings: tuple[str, ...]
    section: Section
    recipes: tuple[str, ...] = ()


def output(section: Section, *recipes: str) -> Callable[[Function], Function]:
    """Mark a table or figure that these `recipes`, or else all, build by default."""
    return lambda function: function


@cache
def catalogue(kind: Kind) -> dict[str, Output]:
    found = [
        _describe(f"{__package__}.{kind}.{path.stem}", node, marker)
        for path in sorted((PACKAGE / "outputs" / kind).glob("*.py"))
        for node in syntax_tree(path).body
        if isinstance(node, ast.FunctionDef)
        for marker in node.decorator_list
        if isinstance(marker, ast.Call) and ast.unparse(marker.func) == output.__name__
    ]
    return {entry.name: entry for entry in sorted(found, key=lambda e: SECTIONS.index(e.section))}


def _describe(module: str, function: ast.FunctionDef, marker: ast.Call) -> Output:
    section, *recipes = map(ast.literal_eval, marker.args)
    types = {a.arg: ast.unparse(a.annotation) for a in function.args.args if a.annotation}
    needs = [name for name in types if types[name] in ("pd.DataFrame", "Dataset", "Schema")]
    caption = " ".join((ast.get_docstring(function) or "").split())
    settings = [name for name in types if name not in needs]
    return Output(
        function.name, module, caption, tuple(needs), tuple(settings), section, tuple(recipes)
    )
