"""The `mixlens` command. Each subcommand imports what it needs, so that none waits for the rest."""

import argparse
import logging
import os
import signal
import sys
from collections.abc import Sequence

from mixlens import __version__
from mixlens.cli import app, design, init, predict, run
from mixlens.core.threads import ONE_THREAD
from mixlens.errors import InputError


def main(argv: Sequence[str] | None = None) -> int:
    os.environ.update(ONE_THREAD | os.environ)
    words = list(sys.argv[1:] if argv is None else argv)
    notes = logging.StreamHandler()
    logging.getLogger("mixlens").addHandler(notes)
    try:
        if words[:1] == ["run"]:  # Most of its arguments are Snakemake's.
            return run.main(words[1:])
        arguments = _parser().parse_args(words or ["--help"])
        return int(arguments.action(arguments))
    except (InputError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    finally:
        logging.getLogger("mixlens").removeHandler(notes)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="mixlens", description="Tested, explained strength models from a table of mixes."
    )
    parser.add_argument("--version", action="version", version=f"mixlens {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (init, run, predict, design, app):
        module.add_to(commands)
    return parser
