"""What an engineer has entered for one study, kept on disk.

The files are the only copy. Each change reads, alters and replaces a file under a lock, so two
tabs, or two servers, add to each other's work.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from filelock import FileLock

from mixlens.core.settings.reading import Reading
from mixlens.errors import InputError
from mixlens.sheet.cells import as_text
from mixlens.sheet.export import to_bytes
from mixlens.sheet.locate import load_sheet

Row = dict[str, str]
"""The cells of one row that hold anything, as text, by column."""


@dataclass(frozen=True)
class SavedFile:
    path: Path

    def write(self, content: bytes) -> None:
        with self._locked():
            draft = self.path.with_name(f".{self.path.name}.draft")
            draft.write_bytes(content)
            draft.replace(self.path)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(self.path.with_name(".lock"), is_singleton=True):
                yield
        except OSError as error:
            problem = f"it cannot be used ({error.strerror}). If it is open elsewhere, close it."
            raise InputError(self.path, problem) from None


class SavedChoices(SavedFile):
    """The values of a group of fields."""

    def read(self) -> dict[str, Any]:
        with self._locked():
            try:
                return dict(json.loads(self.path.read_bytes())) if self.path.exists() else {}
            except (ValueError, TypeError):
                raise InputError(self.path, "it is damaged. Delete it to start afresh.") from None

    def update(self, changes: Mapping[str, object]) -> None:
        with self._locked():
            self.replace(self.read() | dict(changes))

    def replace(self, values: Mapping[str, object]) -> None:
        self.write(json.dumps(values, indent=1).encode())


class SavedSheet(SavedFile):
    """A plain sheet, which the commands read too. With no rows, there is no file."""

    def read(self) -> list[Row]:
        with self._locked():
            if not self.path.exists():
                return []
            table = load_sheet(self.path, Reading(header_rows=[1])).named().map(as_text)
            return [filled(row) for row in table.to_dict("records")]

    @contextmanager
    def change(self, columns: Iterable[str]) -> Iterator[list[Row]]:
        """Give the rows as they are now, and save them as they are left."""
        with self._locked():
            rows = self.read()
            yield rows
            if any(rows):
                self.write(to_bytes(as_table([*filter(None, rows)], columns), ".csv"))
            else:
                self.path.unlink(missing_ok=True)


class Workspace:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.trials = SavedSheet(folder / "trials.csv")
        self.materials = SavedSheet(folder / "materials.csv")

    def choices(self, topic: str) -> SavedChoices:
        return SavedChoices(self.folder / "state" / f"{topic}.json")

    def upload(self, name: str) -> SavedFile:
        """Return the place for the app's own copy of an uploaded file."""
        return SavedFile(self.folder / "state" / name)


def filled(cells: Mapping[Any, str]) -> Row:
    return {name: text for name, text in cells.items() if text}


def as_table(rows: list[Row], columns: Iterable[str]) -> pd.DataFrame:
    """Return the rows under `columns`, blank or not, and then under any others that they have."""
    names = dict.fromkeys([*columns, *(name for row in rows for name in row)])
    return pd.DataFrame(rows, columns=list(names), dtype="str").fillna("")
