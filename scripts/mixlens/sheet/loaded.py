"""A table's cells as the user saved them."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from mixlens.core.findings import Record
from mixlens.sheet.cells import as_text
from mixlens.sheet.export import PLAIN, Dialect
from mixlens.sheet.grid import MERGED_ACROSS, UNCALCULATED, Cell, as_cell

_DATE = re.compile(r"\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d)?")
_PLAIN_NUMBER = {
    mark: re.compile(rf"-?(0|[1-9]\d{{0,14}})([{mark}]\d+([eE][+-]?\d\d?)?|[eE][+-]\d\d?)?")
    for mark in ".,"
}


@dataclass(frozen=True)
class Sheet:
    """The index of `cells` holds the spreadsheet's row numbers, and its columns count from 0.

    `digest` is the SHA-256 of the bytes that were read. `notes` are for the audit.
    """

    path: Path
    headers: list[str]
    cells: pd.DataFrame
    worksheet: str | None = None
    dialect: Dialect = PLAIN
    digest: str = ""
    notes: tuple[Record, ...] = ()

    @classmethod
    def of(cls, path: Path, table: pd.DataFrame) -> "Sheet":
        """Treat a table in memory as if it had been read from `path`."""
        rows = [
            ["" if pd.isna(value) else as_cell(value) for value in row]
            for row in table.astype(object).to_numpy().tolist()
        ]
        cells = pd.DataFrame(rows, table.index, range(table.shape[1]), dtype=object)
        return cls(path, [as_text(str(header)) for header in table], cells.rename_axis("row"))

    def named(self) -> pd.DataFrame:
        return self.cells.set_axis(self.headers, axis=1)

    def typed(self, text: Collection[str] = ()) -> pd.DataFrame:
        """Return the user's own columns, with numbers as numbers and dates as dates.

        A code such as 007 stays text, as do the columns under the headers `text`.
        """
        columns = [
            self._typed(self.cells[position], header in text)
            for position, header in enumerate(self.headers)
        ]
        return pd.concat(columns, axis=1).set_axis(self.headers, axis=1)

    def _typed(self, cells: pd.Series, is_text: bool) -> pd.Series:
        def value(cell: Cell) -> Cell | None:
            if cell in ("", MERGED_ACROSS, UNCALCULATED):
                return None
            mark = self.dialect.decimal
            may_be_number = type(cell) is str and not is_text and self.worksheet is None
            if may_be_number and _PLAIN_NUMBER[mark].fullmatch(str(cell)):
                return float(str(cell).replace(mark, "."))
            return as_text(cell) if str(cell).startswith("'") else cell

        values = pd.Series([value(cell) for cell in cells], cells.index, object)
        stated = values.dropna().tolist()
        if all(isinstance(cell, float) for cell in stated):
            whole = len(stated) == len(values) and all(x % 1 == 0 and x < 1e15 for x in stated)
            return values.astype(int if whole else float)
        if self.worksheet and all(_DATE.fullmatch(str(cell)) for cell in stated):
            dates = pd.to_datetime(values, format="ISO8601", errors="coerce")
            return dates if dates.count() == len(stated) else values
        return values.astype("str") if all(type(cell) is str for cell in stated) else values
