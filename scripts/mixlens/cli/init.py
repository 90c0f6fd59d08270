"""`mixlens init`: a new project folder."""

import argparse
from pathlib import Path

from mixlens.cli.options import Commands, reading
from mixlens.cli.programs import WORKFLOW


def add_to(commands: Commands) -> None:
    init = commands.add_parser("init", help="start a project folder; never overwrites a file")
    init.add_argument("folder", type=Path)
    init.add_argument("--data", type=Path, help="draft a study from this file's headers")
    init.add_argument("--sheet", help="the workbook's sheet")
    init.add_argument("--encoding", help="the file's encoding, if it is not UTF-8")
    init.set_defaults(action=_init)


def _init(arguments: argparse.Namespace) -> int:
    from mixlens.project.draft import create_project

    print(*create_project(arguments.folder, WORKFLOW, arguments.data, reading(arguments)), sep="\n")
    return 0
