"""Tables as one workbook, in which users' text stays text."""

import io
from collections.abc import Mapping
from typing import Any

import pandas as pd
from xlsxwriter.worksheet import Worksheet


def to_workbook(tables: Mapping[str, pd.DataFrame]) -> bytes:
    content = io.BytesIO()
    with pd.ExcelWriter(content, engine="xlsxwriter") as writer:
        for name, table in tables.items():
            sheet = writer.book.add_worksheet(name)
            sheet.add_write_handler(str, _write_text)
            table.to_excel(writer, sheet_name=name, index=False, freeze_panes=(1, 0))
            sheet.autofit(400)
    return content.getvalue()


def _write_text(sheet: Worksheet, row: int, column: int, text: str, *style: Any) -> Any:
    return sheet.write_string(row, column, text, *style) if text else None
