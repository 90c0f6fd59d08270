"""Makes a job that failed, or was interrupted, run again.

Such a job's outputs are gone, but its record is as if it had succeeded. What was made from its
earlier outputs would then pass for current. So the record holds a count that a failure changes.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, Self


class Attempts(NamedTuple):
    """How often a job had begun without finishing, when the run was planned."""

    file: Path
    unfinished: int

    @classmethod
    def read(cls, file: Path) -> Self:
        return cls(file, file.stat().st_size if file.exists() else 0)

    @contextmanager
    def counted(self) -> Iterator[None]:
        """Count the attempt first and take it back on success, so that a killed one counts too."""
        self._write(self.unfinished + 1)
        yield
        self._write(self.unfinished)

    def _write(self, count: int) -> None:
        self.file.parent.mkdir(exist_ok=True)
        self.file.write_text("|" * count)
