"""`mixlens run`: the workflow, in the current folder."""

import argparse
import gc
import io
import os
import subprocess
import sys
from contextlib import redirect_stderr
from pathlib import Path

from mixlens.cli.options import Commands
from mixlens.cli.programs import WORKFLOW
from mixlens.errors import InputError

MOST_CORES = 8
"""Each core holds its own copy of the libraries, and few studies can keep more of them busy."""
SHARED_FILE_SYSTEM = "Assuming unrestricted shared filesystem usage."
HELP = f"""\
usage: mixlens run [TARGET ...] [OPTION ...]

Build the studies of config.yaml. Only what has changed is run again.

targets:
  (none)                      every study that needs no download
  STUDY                       one study, by its name
  audit                       check the data, and fit nothing
  literature                  every study on a public compilation
  results/STUDY/report.html   one report; any other result can be named too

options:
  -c, --cores N       default: all, up to {MOST_CORES}
  -n, --dry-run       list what would run, and why
  -F, --forceall      run everything again
  --configfile FILE   use the studies of another config
  --profile FOLDER    run on a cluster
  -p                  show Snakemake's own output (--verbose shows still more)

Any other argument of Snakemake works too: `snakemake --help` lists them."""


def add_to(commands: Commands) -> None:
    commands.add_parser("run", help="build the studies of this folder's config.yaml")


def main(words: list[str]) -> int:
    if {"-h", "--help"} & set(words):
        print(HELP)
        return 0
    gc.set_threshold(100_000)  # Snakemake's many imports leave no garbage to search for.
    from snakemake.cli import args_to_api
    from snakemake.exceptions import print_exception
    from snakemake.logging import logger

    from mixlens.project.config import read_config

    logger.addFilter(lambda record: record.msg != SHARED_FILE_SYSTEM)
    parser, arguments = _parse(_arguments(words))
    for path in arguments.configfile or ():
        read_config(Path(path))  # Snakemake would meet a fault in it first, with a traceback.
    try:
        return 0 if args_to_api(arguments, parser) else 1
    except Exception as error:  # As Snakemake's own command does.
        print_exception(error)
        return 1


def build(targets: list[str]) -> int:
    """Bring these files up to date, and return the exit status. All is said on standard error."""
    command = [sys.executable, "-m", "mixlens", "run", *targets]
    return subprocess.call(command, stdout=subprocess.DEVNULL)


def _parse(words: list[str]) -> tuple[argparse.ArgumentParser, argparse.Namespace]:
    """Snakemake's parser announces its profiles, and puts pages of usage before an error."""
    from snakemake.cli import parse_args
    from snakemake.exceptions import CliException

    with redirect_stderr(io.StringIO()) as said:
        try:
            parser, arguments = parse_args(words)
        except CliException as error:
            raise InputError("mixlens run", str(error)) from None
        except SystemExit:
            if not said.getvalue():
                raise
            complaint = said.getvalue().splitlines()[-1].removeprefix(f"{Path(sys.argv[0]).name}: ")
            raise InputError("mixlens run", complaint) from None
    return parser, arguments


def _arguments(words: list[str]) -> list[str]:
    """Put ours first, where the user's own override them and no target can follow a list."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("-c", "--cores", "-j", "--jobs", "--profile", dest="limit", nargs="?")
    is_limited = parser.parse_known_args(words)[0].limit is not None
    cores = [] if is_limited else [f"--cores={min(os.cpu_count() or 1, MOST_CORES)}"]
    return [*cores, f"--snakefile={WORKFLOW / 'Snakefile'}", *words]
