"""What the subcommands that take a sheet of mixes share: their options, model and output."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from mixlens.cli.options import add_reading, add_results, reading
from mixlens.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from mixlens.predict import Predictor


def add_mix_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("mixes", type=Path, help="a CSV, TSV or Excel file")
    parser.add_argument("--study", required=True, metavar="NAME")
    parser.add_argument("--trials", type=Path, metavar="FILE", help="mixes that your lab tested")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: print the CSV")
    add_results(parser)
    add_reading(parser)


def load_predictor(arguments: argparse.Namespace) -> "Predictor":
    from mixlens.predict import Predictor

    predictor = Predictor.load(arguments.study, arguments.results, reading(arguments))
    output: Path | None = arguments.output
    inputs = [arguments.mixes, arguments.trials, *predictor.data_files(arguments.results)]
    if output and output.exists() and any(p and p.exists() and output.samefile(p) for p in inputs):
        raise InputError(output, "this is an input. Choose another file for the output.")
    if output and output.suffix.casefold() in (".xlsx", ".xls"):
        raise InputError(output, "the output is CSV. Choose a name that ends in .csv.")
    return predictor


def write(table: "pd.DataFrame", output: Path | None) -> None:
    from mixlens.sheet.export import to_csv

    content = to_csv(table).encode()
    if output:
        output.write_bytes(content)
    else:
        sys.stdout.buffer.write(content)
