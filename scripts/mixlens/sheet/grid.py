"""From a file to rows of cells, within the size limits."""

import csv
import io
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from mixlens.errors import InputError

MAX_BYTES = 50_000_000
MAX_UNPACKED_BYTES = 200_000_000
MAX_ROWS = 100_000
MAX_COLUMNS = 500
MAX_CELLS = 5_000_000
HEADER_SEARCH_ROWS = 50
SEPARATORS = ",;\t|"

Cell = str | float
Row = list[Cell]


@dataclass(frozen=True)
class Grid:
    """One way to read a file: a sheet of a workbook, or a text split at one separator."""

    path: Path
    sheet: str | None
    stream: Callable[[], Iterable[Row]]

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
                _check_size(self.path, len(rows), len(row), cells)
        except csv.Error as error:
            problem = f"row {len(rows) + 1} has a stray quotation mark ({error})."
            raise InputError(self.path, problem) from None
        return rows


@contextmanager
def open_grids(path: Path, encoding: str) -> Iterator[list[Grid]]:
    if not path.is_file():
        raise InputError(path, f"there is no such file (looked from {Path.cwd()}).")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(path, f"the file is over the limit of {MAX_BYTES / 1e6:.0f} MB.")
    content = path.read_bytes()
    if not content.strip():
        raise InputError(path, "the file is empty.")
    suffix = path.suffix.casefold()
    if suffix not in WORKBOOK_READERS:
        yield _text_grids(path, content, encoding)
        return
    try:
        yield WORKBOOK_READERS[suffix](path, content)
    except InputError:
        raise
    except Exception as error:  # The readers raise a dozen types for a damaged workbook.
        raise InputError(path, f"this is not a readable {suffix} workbook ({error}).") from None


def column_letter(index: int) -> str:
    """Name a zero-based column as a spreadsheet does."""
    higher, last = divmod(index, 26)
    return (column_letter(higher - 1) if higher else "") + chr(ord("A") + last)


def _check_size(path: Path, rows: int, columns: int, cells: int = 0) -> None:
    for count, limit, spare, what in (
        (rows, MAX_ROWS, HEADER_SEARCH_ROWS, "rows"),
        (columns, MAX_COLUMNS, 0, "columns"),
        (cells, MAX_CELLS, 0, "cells"),
    ):
        if count > limit + spare:
            raise InputError(path, f"the table is over the limit of {limit:,} {what}.")


def _text_grids(path: Path, content: bytes, encoding: str) -> list[Grid]:
    try:
        text = content.decode("utf-8-sig" if encoding == "utf-8" else encoding)
    except UnicodeError:
        raise InputError(
            path,
            f"this is not {encoding} text. Save it as CSV UTF-8 or xlsx, or set `encoding` "
            "(such as cp1252, gbk or utf-16).",
        ) from None

    def split(separator: str) -> Iterator[Row]:
        lines = io.StringIO(text, newline="")
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
            yield [cell.strip() for cell in row]

    return [Grid(path, None, partial(split, separator)) for separator in SEPARATORS]


def as_cell(value: Any, number_format: str | None = None) -> Cell:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value).strip()
    # A spreadsheet stores a typed 20% as 0.2. A quoted or escaped sign is only decoration.
    shown = (number_format or "").replace('"%"', "").replace("\\%", "")
    return f"{value * 100:.12g}%" if "%" in shown else float(value)


def _xlsx_grids(path: Path, content: bytes) -> list[Grid]:
    import openpyxl

    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            limit = MAX_UNPACKED_BYTES / 1e6
            raise InputError(path, f"the workbook unpacks to over the limit of {limit:.0f} MB.")
    book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)

    def stream(sheet: Any) -> Iterator[Row]:
        _check_size(path, sheet.max_row or 0, 0)
        sheet.reset_dimensions()  # Some programs understate them.
        for row in sheet.iter_rows():
            yield [as_cell(cell.value, cell.number_format) for cell in row]

    return [Grid(path, sheet.title, partial(stream, sheet)) for sheet in book.worksheets]


def _xls_grids(path: Path, content: bytes) -> list[Grid]:
    import xlrd

    book = xlrd.open_workbook(file_contents=content, formatting_info=True, logfile=io.StringIO())

    def shown(cell: Any) -> Cell:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return str(xlrd.xldate_as_datetime(cell.value, book.datemode))
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return str(xlrd.error_text_from_code[cell.value])
        number_format = book.format_map[book.xf_list[cell.xf_index].format_key]
        return as_cell(cell.value, number_format.format_str)

    def stream(sheet: Any) -> Iterator[Row]:
        return ([shown(cell) for cell in row] for row in sheet.get_rows())

    return [Grid(path, sheet.name, partial(stream, sheet)) for sheet in book.sheets()]


WORKBOOK_READERS = {".xlsx": _xlsx_grids, ".xlsm": _xlsx_grids, ".xls": _xls_grids}
