"""Tables as CSV or as a workbook, in which numbers stay numbers and users' text stays text."""

import io
import math
import re
import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from mixlens.core.schema import with_unit
from mixlens.errors import InputError
from mixlens.sheet.grid import Shown

SUFFIXES = (".csv", ".xlsx")
WIDEST_COLUMN_PX = 400
LONGEST_SHEET_NAME = 31
_FORMULA = re.compile(r"\s*(?:[=@]|[+-](?![\d.,]*(?:e[+-]?\d+)?%?$|-*$))", re.IGNORECASE)

Tables: TypeAlias = pd.DataFrame | Mapping[str, pd.DataFrame]
Finish: TypeAlias = Callable[[Any, dict[str, Any]], None]


@dataclass(frozen=True)
class Dialect:
    """How a user's spreadsheet writes CSV, and so how it expects to read it."""

    separator: str = ","
    decimal: str = "."
    encoding: str = "ascii"

    def encode(self, text: str) -> bytes:
        try:
            return text.encode(self.encoding)
        except UnicodeEncodeError:
            return text.encode("utf-8-sig")  # Without the BOM, Excel would garble the text.


PLAIN = Dialect()


def inert(value: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run.

    >>> [inert(text) for text in ("=A1", "-2+3", "-2.5", "-", "$5 mix")]
    ["'=A1", "'-2+3", '-2.5', '-', '$5 mix']
    """
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def to_csv(table: pd.DataFrame, dialect: Dialect = PLAIN) -> str:
    def written(value: object) -> object:
        is_number = isinstance(value, float) and not math.isnan(value)
        return f"{value:.15g}".replace(".", dialect.decimal) if is_number else inert(value)

    safe = table.apply(lambda cells: cells if cells.dtype.kind in "iufbM" else cells.map(written))
    safe = safe.set_axis([inert(name) for name in table], axis=1)
    marks = {"sep": dialect.separator, "decimal": dialect.decimal, "lineterminator": "\n"}
    return str(safe.to_csv(index=False, float_format="%.10g", **marks))


def to_workbook(tables: Mapping[str, pd.DataFrame], finish: Finish | None = None) -> bytes:
    """`finish` may add to the XlsxWriter workbook, and gets its worksheets by their titles."""
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True, "remove_timezone": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # Equal tables, equal bytes.
        sheets = dict(zip(tables, map(book.add_worksheet, _sheet_names([*tables])), strict=True))
        style = cache(lambda shown: book.add_format({"num_format": shown}))
        bold = book.add_format({"bold": True})
        for title, table in tables.items():
            for position, (header, cells) in enumerate(table.items()):
                sheets[title].write_string(0, position, str(header), bold)
                for row, value in enumerate(cells, 1):
                    _write_cell(sheets[title], (row, position), value, style)
            sheets[title].freeze_panes(1, 0)
            sheets[title].autofit(WIDEST_COLUMN_PX)
        if finish:
            finish(book, sheets)
    return content.getvalue()


def to_bytes(
    tables: Tables, suffix: str, dialect: Dialect = PLAIN, units: Mapping[str, str] | None = None
) -> bytes:
    """Return a .csv or .xlsx file's content. Of several tables, a CSV holds the first.

    `units` are added to the headers of the columns that they name.
    """
    named = {"Table": tables} if isinstance(tables, pd.DataFrame) else tables
    headers = {column: with_unit(column, unit) for column, unit in (units or {}).items()}
    named = {title: table.rename(columns=headers) for title, table in named.items()}
    if suffix.casefold() == ".xlsx":
        return to_workbook(named)
    return dialect.encode(to_csv(next(iter(named.values())), dialect))


def save_tables(tables: Tables, path: Path, dialect: Dialect = PLAIN) -> None:
    if path.suffix.casefold() not in SUFFIXES:
        raise InputError(path, f"give a name that ends in {' or '.join(SUFFIXES)}.")
    save_bytes(to_bytes(tables, path.suffix, dialect), path)


def save_bytes(content: bytes, path: Path) -> None:
    """Write a file whole or not at all."""
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    except OSError as error:
        hint = " Is it open in Excel?" if isinstance(error, PermissionError) else ""
        raise InputError(path, f"it cannot be written ({error.strerror}).{hint}") from None
    finally:
        draft.unlink(missing_ok=True)


def _sheet_names(titles: list[str]) -> list[str]:
    """Shorten titles to what Excel allows, and keep them distinct."""
    names: list[str] = []
    for title in titles:
        name = re.sub(r"[\[\]:*?/\\']", " ", title)[:LONGEST_SHEET_NAME].strip() or "Table"
        if name.casefold() in map(str.casefold, names):
            name = f"{name[: LONGEST_SHEET_NAME - 4]} {len(names) + 1}"
        names.append(name)
    return names


def _write_cell(
    sheet: Any, place: tuple[int, int], value: Any, style: Callable[[str], Any]
) -> None:
    if isinstance(value, Shown):
        sheet.write_number(*place, value.stored, style(value.number_format))
    elif pd.isna(value) is True or value == "":
        return
    elif isinstance(value, bool | np.bool_):
        sheet.write_boolean(*place, bool(value))
    elif isinstance(value, int | float | np.number) and math.isfinite(value):
        sheet.write_number(*place, value)
    elif isinstance(value, date):
        has_time = isinstance(value, datetime) and value.time() != datetime.min.time()
        shown = "yyyy-mm-dd hh:mm" if has_time else "yyyy-mm-dd"
        sheet.write_datetime(*place, value, style(shown))
    else:
        sheet.write_string(*place, str(value))
