"""Rows of cells, within the size limits."""

import csv
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from mixlens.errors import InputError
from mixlens.sheet.units import find_unit

MAX_ROWS = 100_000
MAX_COLUMNS = 500
MAX_CELLS = 5_000_000
HEADER_SEARCH_ROWS = 50
UNCALCULATED = "(formula without a result)"
MERGED_ACROSS = "(merged with the cell to its left)"
_LITERAL = re.compile(r'"([^"]*)"|\\(.)|[_*].|\[[^\]]*\]')

Cell = str | float
Row = list[Cell]


class Shown(str):
    """A workbook's number whose format shows a unit, as 20% or 4500 psi."""

    number: float
    unit: str
    stored: float
    number_format: str


class Merge(NamedTuple):
    """The row numbers and column positions that one merged cell covers."""

    rows: range
    positions: range


@dataclass
class Markup:
    """What a worksheet says of its cells beside their values. Whole once every row is read."""

    merges: list[Merge] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)


@dataclass(frozen=True)
class Grid:
    """One way to read a file: a sheet of a workbook, or a text split at one separator."""

    path: Path
    stream: Callable[[Markup], Iterable[Row]]
    sheet: str | None = None
    separator: str = ","
    is_hidden: bool = False

    def head(self) -> list[Row]:
        try:
            return [row[:MAX_COLUMNS] for row in islice(self.stream(Markup()), HEADER_SEARCH_ROWS)]
        except csv.Error:
            return []  # Quotes make no sense under this separator.

    def read(self) -> tuple[list[Row], Markup]:
        rows: list[Row] = []
        cells, markup = 0, Markup()
        try:
            for row in self.stream(markup):
                while row and row[-1] == "":
                    row.pop()
                rows.append(row)
                cells += len(row)
                check_size(self.path, len(rows), len(row), cells)
        except csv.Error as error:
            problem = f"row {len(rows) + 1} has a stray quotation mark ({error})."
            raise InputError(self.path, problem) from None
        return rows, markup


def check_size(path: Path, rows: int, columns: int, cells: int = 0) -> None:
    for count, limit, spare, what in (
        (rows, MAX_ROWS, HEADER_SEARCH_ROWS, "rows"),
        (columns, MAX_COLUMNS, 0, "columns"),
        (cells, MAX_CELLS, 0, "cells"),
    ):
        if count > limit + spare:
            raise InputError(path, f"the table is over the limit of {limit:,} {what}.")


def as_cell(value: Any, number_format: str = "") -> Cell:
    if isinstance(value, Shown):
        return value
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value).strip()
    scale, unit = _shown_unit(number_format)
    if not unit:
        return float(value)
    shown = Shown(f"{value * scale:.12g}{'' if unit == '%' else ' '}{unit}")
    shown.number, shown.unit = value * scale, unit
    shown.stored, shown.number_format = value, number_format
    return shown


@cache
def _shown_unit(number_format: str) -> tuple[int, str]:
    """A spreadsheet stores a typed 20% as 0.2. A sign in quotes is shown, but scales nothing."""
    positive = number_format.split(";")[0]
    if "%" in _LITERAL.sub("", positive):
        return 100, "%"
    words = "".join(quoted or escaped for quoted, escaped in _LITERAL.findall(positive)).strip()
    return 1, words if find_unit(words) and words != "-" else ""
