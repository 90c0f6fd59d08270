"""The `mixlens` command. Each subcommand imports what it needs, so that none waits for the rest."""

import argparse
import os
import subprocess
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from mixlens import __version__
from mixlens.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from mixlens.core.settings.reading import Reading
    from mixlens.predict import Predictor

PACKAGE = Path(__file__).parent
WORKFLOW = PACKAGE / "workflow" if (PACKAGE / "workflow").is_dir() else PACKAGE.parents[1]
"""A wheel carries the workflow inside the package. In a checkout it is the other way round."""
APP_OPTIONS = {
    "server.address": "127.0.0.1",
    "server.headless": "true",
    "server.maxUploadSize": "50",
    "server.fileWatcherType": "none",
    "browser.gatherUsageStats": "false",
    "client.toolbarMode": "minimal",
    "theme.primaryColor": "#0072B2",
}
READING_OPTIONS = ("sheet", "encoding", "decimal", "ranges", "bounds", "missing", "columns")


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if words[:1] == ["run"]:
        return _hand_over("snakemake", "--snakefile", str(WORKFLOW / "Snakefile"), *words[1:])
    arguments = _parser().parse_args(words)
    try:
        return int(arguments.action(arguments))
    except (InputError, OSError) as error:
        print(error, file=sys.stderr)
        return 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="mixlens", description="Tested, explained strength models from a table of mixes."
    )
    parser.add_argument("--version", action="version", version=f"mixlens {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    init = commands.add_parser("init", help="start a project folder; never overwrites a file")
    init.add_argument("folder", type=Path)
    init.add_argument("--data", type=Path, help="draft a study from this file's headers")
    init.add_argument("--sheet", help="the workbook's sheet")
    init.add_argument("--encoding", help="the file's encoding, if it is not UTF-8")
    init.set_defaults(action=_init)

    commands.add_parser("run", help="run the workflow here, with any of Snakemake's arguments")

    predict = commands.add_parser("predict", help="predict mixes, with intervals")
    _add_mix_arguments(predict)
    predict.set_defaults(action=_predict)

    design = commands.add_parser("design", help="find the least fibre or most SCM that will do")
    _add_mix_arguments(design)
    design.add_argument("--require", type=float, required=True, help="the lower bound to meet")
    design.add_argument("--vary", metavar="COLUMN", help="default: fibre volume, or replacement")
    design.add_argument("--prefer", choices=["least", "most"], help="the end of the range to seek")
    design.set_defaults(action=_design)

    app = commands.add_parser("app", help="open the graphical predictor")
    app.add_argument("--port", type=int, default=8501)
    app.set_defaults(action=_app)
    for command in (predict, design, app):
        command.add_argument("--results", type=Path, default=Path("results"), metavar="FOLDER")
    return parser


def _add_mix_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("mixes", type=Path, help="a CSV, TSV or Excel file")
    parser.add_argument("--study", required=True, metavar="NAME")
    parser.add_argument("--trials", type=Path, metavar="FILE", help="mixes that your lab tested")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: print the CSV")
    reading = parser.add_argument_group("reading the files, as in a study's settings")
    reading.add_argument("--sheet")
    reading.add_argument("--encoding")
    reading.add_argument("--decimal", choices=[".", ","], metavar="MARK")
    reading.add_argument("--ranges", choices=["midpoint", "missing"])
    reading.add_argument("--bounds", choices=["limit", "half", "missing"])
    reading.add_argument("--missing", action="append", metavar="TEXT")
    reading.add_argument("--columns", metavar="'{NAME: HEADER}'")


def _reading(arguments: argparse.Namespace) -> "Reading":
    from mixlens.project.config import reading_options

    return reading_options({key: getattr(arguments, key, None) for key in READING_OPTIONS})


def _init(arguments: argparse.Namespace) -> int:
    from mixlens.project.draft import create_project

    print(
        *create_project(arguments.folder, WORKFLOW, arguments.data, _reading(arguments)), sep="\n"
    )
    return 0


def _predictor(arguments: argparse.Namespace) -> "Predictor":
    from mixlens.predict import Predictor

    predictor = Predictor.load(arguments.study, arguments.results, _reading(arguments))
    output: Path | None = arguments.output
    inputs = [arguments.mixes, arguments.trials, *predictor.data_files(arguments.results)]
    if output and output.exists() and any(p and p.exists() and output.samefile(p) for p in inputs):
        raise InputError(output, "this is an input. Choose another file for the output.")
    if output and output.suffix.casefold() in (".xlsx", ".xls"):
        raise InputError(output, "the output is CSV. Choose a name that ends in .csv.")
    return predictor


def _write(table: "pd.DataFrame", output: Path | None) -> None:
    from mixlens.sheet.export import to_csv

    content = to_csv(table).encode()
    if output:
        output.write_bytes(content)
    else:
        sys.stdout.buffer.write(content)


def _predict(arguments: argparse.Namespace) -> int:
    _write(_predictor(arguments).predict(arguments.mixes, arguments.trials), arguments.output)
    return 0


def _design(arguments: argparse.Namespace) -> int:
    from mixlens.design.sweep import cheapest, sweep, why_nothing_qualifies

    predictor = _predictor(arguments)
    swept = sweep(predictor, arguments.mixes, arguments.vary, arguments.trials)
    lever = predictor.recipe.lever
    answer = cheapest(
        swept, arguments.require, arguments.prefer or (lever.prefer if lever else "least")
    )
    if answer.empty:
        print(why_nothing_qualifies(swept, arguments.require), file=sys.stderr)
        return 1
    _write(answer, arguments.output)
    return 0


def _app(arguments: argparse.Namespace) -> int:
    if find_spec("streamlit") is None:
        raise InputError("mixlens app", 'it needs an extra. In a clone, run: pip install ".[app]"')
    options = (f"--{key}={v}" for key, v in (APP_OPTIONS | {"server.port": arguments.port}).items())
    page = str(PACKAGE / "app" / "page.py")
    return _hand_over("streamlit", "run", page, *options, "--", str(arguments.results))


def _hand_over(module: str, *words: str) -> int:
    """Become the other program where the system can, so that signals reach it."""
    command = [sys.executable, "-m", module, *words]
    if os.name == "posix":
        os.execv(sys.executable, command)
    return subprocess.call(command)
