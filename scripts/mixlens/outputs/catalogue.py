"""The tables and figures that a study can have.

Each is one function in `tables/` or `figures/`, marked with `@output`. Its name is the file's
name and its docstring is the caption. A parameter typed `pd.DataFrame` receives the stage or
table of that name, `data` and `schema` receive the study's own, and any other receives the
study's setting of that name. The catalogue reads the source, so that planning a run does not
wait for the plotting libraries.
"""

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args

from mixlens import recipes as known_recipes
from mixlens.core.fingerprint import PACKAGE, syntax_tree
from mixlens.core.signature import signature
from mixlens.errors import InputError, unknown
from mixlens.recipes import Recipe

Section = Literal["Data", "Models", "New lab", "Replays", "Explanation", "Screening", "Formula"]
Kind = Literal["tables", "figures"]
SECTIONS: tuple[str, ...] = get_args(Section)
TRAITS = [name for name in (*Recipe.__annotations__, *vars(Recipe)) if not name.startswith("_")]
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
    having: str = ""
    lacking: str = ""

    def suits(self, recipe: Recipe) -> bool:
        if self.recipes and recipe.name not in self.recipes:
            return False
        if self.having and not getattr(recipe, self.having):
            return False
        return not (self.lacking and getattr(recipe, self.lacking))


def output(
    section: Section, *recipes: str, having: str = "", lacking: str = ""
) -> Callable[[Function], Function]:
    """Mark a table or figure that these `recipes`, or else all, build by default.

    `having` and `lacking` name an attribute that the study's `Recipe` must have set, or not.
    """
    return lambda function: function


@cache
def catalogue(kind: Kind) -> dict[str, Output]:
    return read_catalogue(PACKAGE / "outputs" / kind)


def read_catalogue(folder: Path) -> dict[str, Output]:
    """Raises an InputError, by file and line, for an output that would never be built."""
    found: dict[str, Output] = {}
    places: dict[str, str] = {}
    for path, function, marker in _marked(folder):
        name, place = function.name, f"{path}, line {marker.lineno}"
        if name in found:
            raise InputError(place, f"the name '{name}' is taken by {places[name]}.")
        entry = _describe(f"{__package__}.{folder.name}.{path.stem}", function, marker, place)
        problems = [
            *unknown("section", [entry.section], list(SECTIONS)),
            *unknown("recipe", entry.recipes, list(known_recipes.NAMES)),
            *unknown("trait of a recipe", filter(None, (entry.having, entry.lacking)), TRAITS),
        ]
        if problems:
            raise InputError(place, *problems)
        found[name], places[name] = entry, place
    return dict(sorted(found.items(), key=lambda item: SECTIONS.index(item[1].section)))


def _marked(folder: Path) -> Iterator[tuple[Path, ast.FunctionDef, ast.expr]]:
    """Yield every function with a decorator that looks like `output`, however it is written."""
    for path in sorted(folder.glob("*.py")):
        for node in syntax_tree(path).body:
            if isinstance(node, ast.FunctionDef):
                for marker in node.decorator_list:
                    called = marker.func if isinstance(marker, ast.Call) else marker
                    if ast.unparse(called).rpartition(".")[2] == output.__name__:
                        yield path, node, marker


def _describe(module: str, function: ast.FunctionDef, marker: ast.expr, place: str) -> Output:
    how = 'write the mark as `@output("Section", ...)`, with its arguments as plain text.'
    if not isinstance(marker, ast.Call) or not isinstance(marker.func, ast.Name):
        raise InputError(place, how)
    try:
        section, *recipes = map(ast.literal_eval, marker.args)
        traits = {str(word.arg): ast.literal_eval(word.value) for word in marker.keywords}
    except ValueError:
        raise InputError(place, how) from None
    if problems := list(unknown("argument", traits, ["having", "lacking"])):
        raise InputError(place, *problems)
    caption = " ".join((ast.get_docstring(function) or "").split())
    needs, settings = signature(function)
    return Output(
        function.name, module, caption, needs, settings, section, tuple(recipes), **traits
    )
