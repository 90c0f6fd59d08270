"""The app's own copy of an uploaded sheet, and the corrections that are laid over it."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any
from uuid import uuid4

from mixlens.app.form import PLAIN_NUMBER
from mixlens.app.text import as_typed
from mixlens.app.workspace import Row, Workspace, filled
from mixlens.core.settings.reading import Reading
from mixlens.errors import InputError
from mixlens.sheet.cells import as_text
from mixlens.sheet.files import read_file, worksheets
from mixlens.sheet.grid import MERGED_ACROSS, Cell
from mixlens.sheet.loaded import Sheet
from mixlens.sheet.problems import CellError, column_letter, column_place
from mixlens.sheet.table import read_number
from mixlens.trained.coverage import NOTE, earlier_answers
from mixlens.trained.new_mixes import NewMixes

NOT_USED = "(not used)"
UNKNOWN = "NR"
"""Stands for an amount that is not known, where a blank would mean none."""
CELL_SETTINGS = ("decimal", "ranges", "bounds")


class Upload:
    """The file that was last uploaded for one purpose.

    Corrections are kept as fields, under the names that `field` gives.
    """

    def __init__(self, workspace: Workspace, purpose: str) -> None:
        self._workspace, self.purpose = workspace, purpose
        self.saved = workspace.choices(purpose)
        self.values = self.saved.read()
        self.name: str = self.values.get("file", "")

    @property
    def path(self) -> Path:
        return self._workspace.upload(self.values["copy"]).path

    def take(self, name: str, content: bytes) -> None:
        """A file that cannot be opened leaves the last one in place, with its corrections."""
        copy = self._workspace.upload(f"{self.purpose}-{uuid4().hex}{Path(name).suffix}")
        copy.write(content)
        try:
            read_file(copy.path)
            worksheets(copy.path)
        except InputError:
            copy.path.unlink()
            raise
        self.discard()
        self.saved.replace({"file": Path(name).name, "copy": copy.path.name})

    def discard(self) -> None:
        if copy := self.saved.read().get("copy"):
            self.saved.replace({})
            self._workspace.upload(copy).path.unlink(missing_ok=True)

    def field(self, kind: str, place: object) -> str:
        """Name a correction. A worksheet's name cannot hold a slash."""
        return f"{self.values.get('sheet') or ''}/{kind}/{place}"

    def corrections(self, kind: str) -> dict[str, Any]:
        start = self.field(kind, "")
        return {n.removeprefix(start): v for n, v in self.values.items() if n.startswith(start)}

    def corrected_cells(self) -> dict[tuple[int, int], str]:
        cells = ((place.split(","), text) for place, text in self.corrections("cell").items())
        return {(int(row), int(position)): text for (row, position), text in cells}

    def locating(self) -> Reading:
        return Reading(**{k: self.values[k] for k in ("sheet", "encoding") if self.values.get(k)})

    def reading(self) -> Reading:
        letters = defaultdict(list)
        for position, name in self.corrections("column").items():
            letters[name].append(f"${column_letter(int(position))}")
        ignore = letters.pop(NOT_USED, [])
        settings = {key: self.values[key] for key in CELL_SETTINGS if self.values.get(key)}
        units = filled(self.corrections("unit"))
        return Reading(columns=dict(letters), ignore=ignore, given_in=units, **settings)

    def mended(self, sheet: Sheet) -> Sheet:
        cells = sheet.cells.copy()
        for (row, position), text in self.corrected_cells().items():
            cells.loc[row, position] = _as_saved(text.strip(), sheet)
        return replace(sheet, path=Path(self.name), cells=cells)


def _as_saved(text: str, sheet: Sheet) -> Cell:
    """A typed number is a number, whichever decimal mark the rest of the sheet has."""
    if re.fullmatch(r"[\d.,]+", text):
        with suppress(CellError):
            return read_number(text, PLAIN_NUMBER)
    return text


def usual_rows(new: NewMixes) -> dict[object, Row]:
    """Return a sheet's rows in the study's own columns and units, to stand beside typed ones.

    A bad cell stays bad, and names its header, whose unit may not be the study's.
    """
    table = new.table
    rows = table.values.map(as_typed).to_dict("index")
    for column in (c for c in new.layout.columns if c.blank_is_zero and not c.is_text):
        for cells in rows.values():
            if cells.get(column.name) == "":
                cells[column.name] = UNKNOWN
    for bad in table.bad_cells:
        rows[bad.row][bad.column] = f"{bad.cell} ({bad.header})"
    return {row: filled(rows[row]) for row in table.values.dropna(how="all").index}


def own_notes(new: NewMixes) -> dict[object, Row]:
    """Return each row's unread cells, under headers that keep them from ever being read."""
    sheet, headers = new.sheet, dict[int, str]()
    read = set[int]().union(*new.table.match.positions.values())
    answers = earlier_answers(sheet)
    for position, header in enumerate(sheet.headers):
        if position not in read and header not in answers:
            if not header or header in sheet.headers[:position]:
                header = column_place(position, header)
            headers[position] = NOTE + header.removeprefix(NOTE)
    cells = sheet.cells[list(headers)].rename(columns=headers).map(as_text)
    return {row: filled(dict(notes)) for row, notes in cells.replace(MERGED_ACROSS, "").iterrows()}
