"""Puts the workflow inside the wheel's package, so that `mixlens run` works in any folder."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

WORKFLOW = (
    "Snakefile",
    "config.yaml",
    "data/*_demo.csv",
    "data/templates",
    "profiles",
    "rules",
    "scripts/*.py",
    "scripts/running/*.py",
)


class WorkflowHook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "editable":
            for path in (path for pattern in WORKFLOW for path in Path(self.root).glob(pattern)):
                inside = Path("mixlens/workflow", path.relative_to(self.root))
                build_data["force_include"][str(path)] = inside.as_posix()
