"""Tables as CSV and as a workbook, in which users' text stays text."""

import io
import re
from collections.abc import Mapping
from typing import Any

import pandas as pd

_FORMULA = re.compile(r"\s*(?:[=@]|[+-](?![\d.,]*(?:e[+-]?\d+)?%?$|-*$))", re.IGNORECASE)


def inert(value: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run.

    >>> [inert(text) for text in ("=A1", "-2+3", "-2.5", "-", "$5 mix")]
    ["'=A1", "'-2+3", '-2.5', '-', '$5 mix']
    """
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def to_csv(table: pd.DataFrame) -> str:
    safe = table.apply(lambda column: column if column.dtype.kind in "iufb" else column.map(inert))
    safe = safe.set_axis([inert(name) for name in table], axis=1)
    return str(safe.to_csv(index=False, lineterminator="\n", float_format="%.10g"))


def to_workbook(tables: Mapping[str, pd.DataFrame]) -> bytes:
    content = io.BytesIO()
    with pd.ExcelWriter(content, engine="xlsxwriter") as writer:
        for name, table in tables.items():
            sheet = writer.book.add_worksheet(name)
            sheet.add_write_handler(str, _write_text)
            table.to_excel(writer, sheet_name=name, index=False, freeze_panes=(1, 0))
            sheet.autofit(400)
    return content.getvalue()


def _write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> Any:
    return sheet.write_string(row, column, text, *style) if text else None
