"""What the subcommands that take a sheet of mixes share: their options, model and output."""

import argparse
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from mixlens.cli import run
from mixlens.cli.options import add_reading, add_results, reading
from mixlens.errors import InputError, say

if TYPE_CHECKING:
    import pandas as pd

    from mixlens.predict import Predictor
    from mixlens.sheet.export import Dialect, Tables

CONFIG = Path("config.yaml")
MOST_MIXES_SIDE_BY_SIDE = 4


def add_mix_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("mixes", type=Path, help="a CSV, TSV or Excel file")
    model = parser.add_mutually_exclusive_group(required=True)
    model.add_argument("--study", metavar="NAME", help="trained first, if it has no model yet")
    model.add_argument("--model", type=Path, metavar="FILE", help="a model.zip from anywhere")
    parser.add_argument("--trials", type=Path, metavar="FILE", help="mixes that your lab tested")
    parser.add_argument(
        "--materials", type=Path, metavar="FILE", help="your densities, CO2 factors and prices"
    )
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help=".csv or .xlsx; default: print the table"
    )
    add_results(parser)
    add_reading(parser)


def load_predictor(arguments: argparse.Namespace) -> "Predictor":
    from mixlens.predict import Predictor

    if arguments.study:
        _train_if_new(arguments.study, arguments.results)
    predictor = Predictor.load(
        arguments.model or arguments.study,
        arguments.results,
        reading(arguments),
        arguments.materials,
    )
    if arguments.output:
        _check_output(arguments, predictor)
    return predictor


def write(
    tables: "Tables", output: Path | None, dialect: "Dialect", predictor: "Predictor"
) -> None:
    """Save the tables as the user's spreadsheet would, or print the first."""
    from mixlens.sheet.export import save_tables, to_csv

    first: pd.DataFrame = next(iter(tables.values())) if isinstance(tables, Mapping) else tables
    if output:
        save_tables(tables, output, dialect)
    elif sys.stdout.isatty() and len(first) <= MOST_MIXES_SIDE_BY_SIDE:
        from mixlens.cli.screen import show

        show(first, predictor)
    else:
        sys.stdout.buffer.write(to_csv(first).encode())


def _train_if_new(study: str, results: Path) -> None:
    from mixlens.trained.origin import configured_study

    model = results / study / "model.zip"
    if results != Path("results") or model.exists() or not CONFIG.is_file():
        return
    if configured_study(CONFIG, study):
        say(f"{study} has no model yet, so it is trained first.")
        if run.build([model.as_posix()]):
            raise InputError(model, "it could not be built, for the reason above.")


def _check_output(arguments: argparse.Namespace, predictor: "Predictor") -> None:
    from mixlens.sheet.export import SUFFIXES
    from mixlens.trained.origin import project_inputs

    output, project = arguments.output, arguments.results.absolute().parent
    if output.exists():
        given = [arguments.mixes, arguments.trials, arguments.materials, arguments.model]
        inputs = [*given, *predictor.saved.origin.files(project), *project_inputs(project / CONFIG)]
        if any(path and path.exists() and output.samefile(path) for path in inputs):
            raise InputError(output, "this is an input. Choose another file for the output.")
    if output.suffix.casefold() not in SUFFIXES:
        raise InputError(output, f"give the output a name that ends in {' or '.join(SUFFIXES)}.")
