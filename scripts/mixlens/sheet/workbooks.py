"""Excel workbooks, with each cell as the spreadsheet shows it."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

from mixlens.errors import InputError
from mixlens.sheet.grid import UNCALCULATED, Cell, Grid, Markup, Merge, Row, as_cell, check_size

MAX_UNPACKED_BYTES = 200_000_000
_EMPTY_CELL = re.compile(rb'<c r="\w+" s="\d+" ?/>')
_NEVER_CALCULATED = re.compile(rb'fullCalcOnLoad="(1|true)"')


def _xlsx_grids(path: Path, content: bytes) -> list[Grid]:
    from openpyxl.reader.excel import ExcelReader

    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            limit = MAX_UNPACKED_BYTES / 1e6
            raise InputError(path, f"the workbook unpacks to over the limit of {limit:.0f} MB.")
    reader = ExcelReader(io.BytesIO(content), read_only=True, data_only=True)
    with warnings.catch_warnings(action="ignore"):  # About what would be lost on saving.
        reader.read()
    # A program that cannot calculate gives each formula the result 0, and sets this flag.
    zero_is_no_result = bool(
        _NEVER_CALCULATED.search(reader.archive.read(reader.parser.workbook_part_name))
    )
    return [
        Grid(
            path,
            _Worksheet(path, sheet, zero_is_no_result).rows,
            sheet.title,
            is_hidden=sheet.sheet_state != "visible",
        )
        for sheet in reader.wb.worksheets
    ]


class _Worksheet:
    """Drives openpyxl's parser, whose streaming mode drops formulas, merges and hidden rows."""

    def __init__(self, path: Path, sheet: Any, zero_is_no_result: bool) -> None:
        self._path, self._sheet, self._zero_is_no_result = path, sheet, zero_is_no_result
        self._xml = cache(self._filled_cells)
        self._number_format = cache(self._find_number_format)

    def rows(self, markup: Markup) -> Iterator[Row]:
        parser, last = self._parser(), 0
        for number, cells in parser.parse():
            if not cells:
                continue
            check_size(self._path, number, 0)
            yield from ([] for _ in range(last + 1, number))
            row: Row = [""] * max(cell["column"] for cell in cells)
            for cell in cells:
                row[cell["column"] - 1] = as_cell(
                    cell["value"], self._number_format(cell["style_id"])
                )
            last = number
            yield row
        for number, attributes in parser.row_dimensions.items():
            if attributes.get("hidden") in ("1", "true"):
                markup.hidden_rows.add(int(number))
        for span in parser.merged_cells.mergeCell if parser.merged_cells else ():
            rows = range(span.min_row, span.max_row + 1)
            markup.merges.append(Merge(rows, range(span.min_col - 1, span.max_col)))

    def _parser(self) -> Any:
        from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

        book = self._sheet.parent
        parser = WorkSheetParser(
            io.BytesIO(self._xml()),
            self._sheet._shared_strings,
            data_only=True,
            epoch=book.epoch,
            date_formats=book._date_formats,
            timedelta_formats=book._timedelta_formats,
        )
        read_value = parser.parse_cell

        def read_cell(element: Any) -> Any:
            cell = read_value(element)
            if element.find(FORMULA_TAG) is not None and self._lacks_result(cell):
                cell["value"] = UNCALCULATED
            return cell

        parser.parse_cell = read_cell
        parser.parse_extensions = lambda element: None  # It would only warn of them.
        return parser

    def _lacks_result(self, cell: dict[str, Any]) -> bool:
        if self._zero_is_no_result:
            return not cell["value"]
        return cell["value"] is None and cell["data_type"] == "n"

    def _filled_cells(self) -> bytes:
        """Leave out cells that have only a style: most of a much-formatted sheet's cost."""
        with self._sheet._get_source() as source:
            return _EMPTY_CELL.sub(b"", source.read())

    def _find_number_format(self, style: int) -> str:
        from openpyxl.cell.read_only import ReadOnlyCell

        return str(ReadOnlyCell(self._sheet, 1, 1, None, style_id=style).number_format)


def _xls_grids(path: Path, content: bytes) -> list[Grid]:
    import xlrd

    book = xlrd.open_workbook(file_contents=content, formatting_info=True, logfile=io.StringIO())

    def shown(cell: Any) -> Cell:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return as_cell(xlrd.xldate_as_datetime(cell.value, book.datemode))
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return str(xlrd.error_text_from_code[cell.value])
        number_format = book.format_map[book.xf_list[cell.xf_index].format_key]
        return as_cell(cell.value, number_format.format_str)

    def stream(sheet: Any, markup: Markup) -> Iterator[Row]:
        markup.hidden_rows.update(i + 1 for i, row in sheet.rowinfo_map.items() if row.hidden)
        for top, bottom, left, right in sheet.merged_cells:
            markup.merges.append(Merge(range(top + 1, bottom + 1), range(left, right)))
        return ([shown(cell) for cell in row] for row in sheet.get_rows())

    return [
        Grid(path, partial(stream, sheet), sheet.name, is_hidden=bool(sheet.visibility))
        for sheet in book.sheets()
    ]


WORKBOOK_READERS = {".xlsx": _xlsx_grids, ".xlsm": _xlsx_grids, ".xls": _xls_grids}
