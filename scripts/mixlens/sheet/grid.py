"""Rows of cells, within the size limits."""

import csv
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from mixlens.errors import InputError

MAX_ROWS = 100_000
MAX_COLUMNS = 500
MAX_CELLS = 5_000_000
HEADER_SEARCH_ROWS = 50


Cell = str | float
Row = list[Cell]


@dataclass(frozen=True)
class Grid:
    """One way to read a file: a sheet of a workbook, or a text split at one separator."""

    path: Path
    sheet: str | None
    stream: Callable[[], Iterable[Row]]
    merged: Callable[[], list[tuple[int, int, int]]] = list
    """The first and last row number, and the column's position, of each merged cell."""

    def head(self) -> list[Row]:
        try:
            return [row[:MAX_COLUMNS] for row in islice(self.stream(), HEADER_SEARCH_ROWS)]
        except csv.Error:
            return []  # Quotes make no sense under this separator.

    def rows(self) -> list[Row]:
        rows: list[Row] = []
        cells = 0
        try:
            for row in self.stream():
                while row and row[-1] == "":
                    row.pop()
                rows.append(row)
                cells += len(row)
                check_size(self.path, len(rows), len(row), cells)
        except csv.Error as error:
            problem = f"row {len(rows) + 1} has a stray quotation mark ({error})."
            raise InputError(self.path, problem) from None
        return rows


def column_letter(index: int) -> str:
    """Name a zero-based column as a spreadsheet does."""
    higher, last = divmod(index, 26)
    return (column_letter(higher - 1) if higher else "") + chr(ord("A") + last)


def check_size(path: Path, rows: int, columns: int, cells: int = 0) -> None:
    for count, limit, spare, what in (
        (rows, MAX_ROWS, HEADER_SEARCH_ROWS, "rows"),
        (columns, MAX_COLUMNS, 0, "columns"),
        (cells, MAX_CELLS, 0, "cells"),
    ):
        if count > limit + spare:
            raise InputError(path, f"the table is over the limit of {limit:,} {what}.")


def as_cell(value: Any, number_format: str | None = None) -> Cell:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value).strip()
    # A spreadsheet stores a typed 20% as 0.2. A quoted or escaped sign is only decoration.
    shown = (number_format or "").replace('"%"', "").replace("\\%", "")
    return f"{value * 100:.12g}%" if "%" in shown else float(value)
