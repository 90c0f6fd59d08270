"""Excel workbooks, with each cell as the spreadsheet shows it."""

import io
import re
import zipfile
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

from mixlens.errors import InputError
from mixlens.sheet.grid import Cell, Grid, Row, as_cell, check_size

MAX_UNPACKED_BYTES = 200_000_000
UNCALCULATED = "(formula without a result: open the workbook and save it)"
_MERGED = re.compile(rb'mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"')
_UNCALCULATED = re.compile(rb'<c r="(\w+)"(?: s="\d+")?><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


def _xlsx_grids(path: Path, content: bytes) -> list[Grid]:
    import openpyxl

    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            limit = MAX_UNPACKED_BYTES / 1e6
            raise InputError(path, f"the workbook unpacks to over the limit of {limit:.0f} MB.")
    book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)

    @cache
    def search(sheet: Any, pattern: re.Pattern[bytes]) -> list[Any]:
        """Find what openpyxl's streaming mode leaves out."""
        with sheet._get_source() as source:
            return pattern.findall(source.read())

    def merged(sheet: Any) -> list[tuple[int, int, int]]:
        return [
            (int(first), int(last), openpyxl.utils.column_index_from_string(letter.decode()) - 1)
            for letter, first, last in search(sheet, _MERGED)
        ]

    def stream(sheet: Any) -> Iterator[Row]:
        check_size(path, sheet.max_row or 0, 0)
        uncalculated = {name.decode() for name in search(sheet, _UNCALCULATED)}
        sheet.reset_dimensions()  # Some programs understate them.
        for row in sheet.iter_rows():
            yield [
                UNCALCULATED
                if uncalculated and getattr(cell, "coordinate", "") in uncalculated
                else as_cell(cell.value, cell.number_format)
                for cell in row
            ]

    return [Grid(path, s.title, partial(stream, s), partial(merged, s)) for s in book.worksheets]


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

    def merged(sheet: Any) -> list[tuple[int, int, int]]:
        return [(top + 1, bottom, left) for top, bottom, left, _ in sheet.merged_cells]

    return [Grid(path, s.name, partial(stream, s), partial(merged, s)) for s in book.sheets()]


WORKBOOK_READERS = {".xlsx": _xlsx_grids, ".xlsm": _xlsx_grids, ".xls": _xls_grids}
