"""Where the workflow is, and how a subcommand starts another program."""

import os
import subprocess
import sys
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
WORKFLOW = PACKAGE / "workflow" if (PACKAGE / "workflow").is_dir() else PACKAGE.parents[1]
"""A wheel carries the workflow inside the package. In a checkout it is the other way round."""


def hand_over(module: str, *words: str) -> int:
    """Become the other program where the system can, so that signals reach it."""
    command = [sys.executable, "-m", module, *words]
    if os.name == "posix":
        os.execv(sys.executable, command)
    return subprocess.call(command)
