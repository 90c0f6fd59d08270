"""Digests of the data, code and libraries behind a result, so that any change reruns it."""

import ast
import hashlib
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import TypeVar

Node = TypeVar("Node")

PACKAGE = Path(__file__).parents[1]
DISTRIBUTIONS = {
    "docx": ("python-docx",),
    "pandas": ("pandas", "pyarrow"),
    "sklearn": ("scikit-learn",),
    "skopt": ("scikit-optimize",),
    "xgboost": ("xgboost", "xgboost-cpu"),
    "yaml": ("pyyaml",),
    "PIL": ("pillow",),
}
"""The libraries whose import name does not tell what is installed."""


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def code_digest(script: Path, *modules: str) -> str:
    """Cover a script, the `modules` that it loads by name, and all that these import."""
    files = _covered(script, *modules)
    digest = hashlib.sha256(repr(sys.version_info[:2]).encode())
    for text in sorted(map(_source, files)):
        digest.update(text)
    digest.update(repr(library_versions(files)).encode())
    return digest.hexdigest()[:16]


def edited_since_digest(script: Path, *modules: str) -> list[Path]:
    """Return the files that no longer hold what `code_digest` covered."""
    files = _covered(script, *modules)
    return sorted(p for p in files if not p.is_file() or p.read_bytes() != _source(p))


def library_versions(files: Iterable[Path]) -> dict[str, str]:
    """Return the installed versions of what `files` import, and of what that requires."""
    names = {name.partition(".")[0] for file in files for name in _imports(file)}
    names -= {*sys.stdlib_module_names, PACKAGE.name}
    direct = [found for name in names for found in DISTRIBUTIONS.get(name, (name,))]
    installed = sorted(_closure(direct, lambda name: _installed(name)[1]))
    return {name: version for name in installed if (version := _installed(name)[0])}


@cache
def syntax_tree(path: Path) -> ast.Module:
    return ast.parse(_source(path))


def _covered(script: Path, *modules: str) -> set[Path]:
    if lost := [module for module in modules if _file(module) is None]:
        raise ModuleNotFoundError(f"no fingerprint can cover {', '.join(lost)}: it is not there")
    return _closure([script, *filter(None, map(_file, modules))], _imported_files)


def _closure(start: Iterable[Node], following: Callable[[Node], Iterable[Node]]) -> set[Node]:
    seen, waiting = set(), list(start)
    while waiting:
        if (node := waiting.pop()) not in seen:
            seen.add(node)
            waiting += following(node)
    return seen


@cache
def _source(path: Path) -> bytes:
    return path.read_bytes()


@cache
def _file(module: str) -> Path | None:
    stem = PACKAGE.parent.joinpath(*module.split("."))
    options = (stem.with_suffix(".py"), stem / "__init__.py")
    own = module.partition(".")[0] == PACKAGE.name
    return next((path for path in options if own and path.is_file()), None)


@cache
def _imported_files(path: Path) -> list[Path]:
    """Return the package's files that `path` imports, and a script's neighbours too.

    A module counts its folder's `__init__.py`, and that counts the folder's templates and tables.
    """
    names = _imports(path)
    if not path.with_name("__init__.py").exists():
        neighbours = [path.with_name(f"{name}.py") for name in names]
    elif path.name == "__init__.py":
        neighbours = [*_resources(path.parent)]
    else:
        neighbours = [path.with_name("__init__.py")]
    return [*filter(None, map(_file, names)), *filter(Path.is_file, neighbours)]


def _resources(folder: Path) -> Iterator[Path]:
    for path in folder.glob("[!._]*"):
        if path.is_file() and path.suffix != ".py":
            yield path
        elif path.is_dir() and folder != PACKAGE and not (path / "__init__.py").exists():
            yield from _resources(path)


@cache
def _imports(path: Path) -> set[str]:
    names: set[str] = set()
    if path.suffix != ".py":
        return names
    for node in _statements(syntax_tree(path)):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            parent = (
                path.parents[node.level - 1].relative_to(PACKAGE.parent) if node.level else Path()
            )
            module = ".".join(filter(None, (*parent.parts, node.module)))
            names |= {module, *(f"{module}.{alias.name}" for alias in node.names)}
    return names


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """Walk statements only, which is several times quicker than `ast.walk`."""
    for block in ("body", "orelse", "handlers", "finalbody", "cases"):
        for child in getattr(node, block, ()):
            yield child
            yield from _statements(child)


@cache
def _installed(name: str) -> tuple[str, list[str]]:
    try:
        found = metadata.metadata(name)
    except metadata.PackageNotFoundError:
        return "", []
    required = (line for line in found.get_all("Requires-Dist", []) if "extra ==" not in line)
    return found["Version"], [re.split(r"[^\w.-]", line)[0].lower() for line in required]
