"""`mixlens init`: a new project folder."""

import argparse
from pathlib import Path

from mixlens.cli.options import Commands, reading
from mixlens.cli.programs import WORKFLOW
from mixlens.errors import InputError
from mixlens.recipes import NAMES as RECIPES


def add_to(commands: Commands) -> None:
    init = commands.add_parser("init", help="start a project folder; never overwrites a file")
    init.add_argument("folder", type=Path)
    init.add_argument("--data", type=Path, help="draft a study from this file's headers")
    init.add_argument("--recipe", choices=RECIPES, help="if not the one that suits the headers")
    init.add_argument("--sheet", help="the workbook's sheet")
    init.add_argument("--encoding", help="the file's encoding, if it is not UTF-8")
    init.set_defaults(action=_init)


def _init(arguments: argparse.Namespace) -> int:
    from mixlens.project.draft.folder import create_project

    folder, data, recipe = arguments.folder, arguments.data, arguments.recipe
    if folder.is_file():
        raise InputError(folder, f"this is a file. Write `mixlens init FOLDER --data {folder}`.")
    if not data and (recipe or arguments.sheet or arguments.encoding):
        raise InputError("mixlens init", "--recipe, --sheet and --encoding need --data FILE.")
    print(*create_project(folder, WORKFLOW, data, reading(arguments), recipe), sep="\n")
    return 0
