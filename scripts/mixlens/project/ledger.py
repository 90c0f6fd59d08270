"""Which files mixlens wrote, so that it never takes a user's own for one of them."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path

from mixlens.core.fingerprint import file_digest


@dataclass(frozen=True)
class Ledger:
    """The digests of a study's results. It lies among them, so a copy keeps it."""

    study: str

    @property
    def _file(self) -> Path:
        return Path("results", self.study, "stages", "written.txt")

    @cached_property
    def _digests(self) -> dict[Path, str]:
        lines = self._file.read_text("utf-8").splitlines() if self._file.is_file() else []
        return {Path(path): digest for digest, _, path in (line.partition(" ") for line in lines)}

    def record(self, path: Path) -> None:
        """Add a line, which jobs can do side by side. A path's last line counts."""
        self._file.parent.mkdir(exist_ok=True)
        with self._file.open("a", encoding="utf-8") as file:
            file.write(f"{file_digest(path)} {path.as_posix()}\n")

    def was_edited(self, path: Path) -> bool:
        return path in self._digests and file_digest(path) != self._digests[path]

    def copy_edited(self) -> Iterator[tuple[Path, Path]]:
        """Copy each edited result to a name that no job writes. Yield it with its new copy."""
        for path in filter(self.was_edited, filter(Path.is_file, self._digests)):
            saved = datetime.fromtimestamp(path.stat().st_mtime)
            copy = path.with_stem(f"{path.stem}.edited-{saved:%Y-%m-%d-%H%M%S}")
            if not copy.exists():
                shutil.copy2(path, copy)
                yield path, copy

    def remove_all_but(self, kept: set[Path]) -> None:
        """Remove the files that still hold what mixlens wrote, and forget the earlier lines."""
        for path in self._digests.keys() - kept:
            if path.is_file() and not self.was_edited(path):
                path.unlink()
        lines = [f"{d} {path.as_posix()}\n" for path, d in self._digests.items() if path.is_file()]
        if self._digests:
            self._file.write_text("".join(lines), "utf-8")
