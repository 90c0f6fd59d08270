"""The options that several subcommands take."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from mixlens.core.settings.reading import Reading

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
READING_OPTIONS = (
    *("sheet", "encoding", "decimal", "ranges", "bounds", "missing"),
    *("columns", "given_in", "ignore"),
)


def add_results(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--results", type=Path, default=Path("results"), metavar="FOLDER")


def add_reading(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading the files, as in a study's settings")
    group.add_argument("--sheet")
    group.add_argument("--encoding")
    group.add_argument("--decimal", choices=[".", ","], metavar="MARK")
    group.add_argument("--ranges", choices=["midpoint", "missing"])
    group.add_argument("--bounds", choices=["limit", "half", "missing"])
    group.add_argument("--missing", action="append", metavar="TEXT")
    group.add_argument("--columns", metavar="'{NAME: HEADER}'")
    group.add_argument("--given-in", metavar="'{NAME: UNIT}'")
    group.add_argument("--ignore", action="append", metavar="HEADER")


def reading(arguments: argparse.Namespace) -> "Reading":
    from mixlens.project.config import reading_options

    return reading_options({key: getattr(arguments, key, None) for key in READING_OPTIONS})
