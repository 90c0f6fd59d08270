"""Where in a file the table is: its sheet or separator, its header and its rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import pandas as pd

from mixlens.core.schema import Column
from mixlens.core.settings.reading import Reading
from mixlens.errors import InputError, nearest
from mixlens.sheet.cells import as_text
from mixlens.sheet.files import open_grids
from mixlens.sheet.grid import Grid, Row, as_cell, column_letter
from mixlens.sheet.headers import match_headers
from mixlens.sheet.units import find_unit, plain

DITTO = {'"', "''", "\u201d", "\u2033", "\u3003", "ditto", "Ditto"}


@dataclass(frozen=True)
class Sheet:
    """A table's cells as saved. The index holds the spreadsheet's row numbers."""

    path: Path
    headers: list[str]
    cells: pd.DataFrame

    @classmethod
    def of(cls, path: Path, table: pd.DataFrame) -> "Sheet":
        """Treat a table in memory as if it had been read from `path`."""
        cells = table.astype(object).map(lambda value: "" if pd.isna(value) else as_cell(value))
        cells = cells.astype(object).set_axis(range(table.shape[1]), axis=1).rename_axis("row")
        return cls(path, [as_text(str(header)) for header in table], cells)

    def named(self) -> pd.DataFrame:
        return self.cells.set_axis(self.headers, axis=1)


def load_sheet(path: Path, reading: Reading, known: Sequence[Column] = ()) -> Sheet:
    """Load the table whose header has the most `known` columns, or else the most words."""
    with open_grids(path, reading.encoding) as grids:
        grid, header_row = _choose(_named_sheet(grids, reading.sheet), reading, known)
        rows, merged = grid.rows(), grid.merged()
    header_rows = reading.header_rows or [header_row]
    body = {number: row for number, row in enumerate(rows, 1) if row and number > max(header_rows)}
    headers = _headers(rows, header_rows)
    if body and _holds_units(body[first := min(body)]):
        units = [as_text(cell).strip("()[]") for cell in body.pop(first)] + [""] * len(headers)
        headers = [f"{h} ({u})" if h and u else h for h, u in zip(headers, units, strict=False)]
    # Pasted blocks bring their own copy of the header.
    body = {number: row for number, row in body.items() if row != rows[max(header_rows) - 1]}
    if not body:
        raise InputError(path, "there are no rows under the header.")
    if grid.sheet is None and (wide := [n for n, row in body.items() if len(row) > len(headers)]):
        problems = (
            f"row {number} has a cell in column {column_letter(len(body[number]) - 1)}, beyond "
            "the header. Give that column a header, or quote the cell that holds the separator."
            for number in wide
        )
        raise InputError(path, *problems)
    width = max(len(headers), *map(len, body.values()))
    body = {number: row + [""] * (width - len(row)) for number, row in body.items()}
    _carry_down(body, merged)
    table = pd.DataFrame([*body.values()], index=pd.Index(list(body), name="row"), dtype=object)
    return Sheet(path, headers + [""] * (width - len(headers)), table)


def _carry_down(body: dict[int, Row], merged: list[tuple[int, int, int]]) -> None:
    """Give each row what it shares with the one above, by a merged cell or a ditto mark."""
    for first, last, position in merged:
        if first in body and position < len(body[first]):
            for number in body.keys() & range(first, min(last, next(reversed(body))) + 1):
                body[number][position] = body[first][position]
    for above, row in pairwise(body.values()):
        if not DITTO.isdisjoint(row):
            row[:] = [up if cell in DITTO else cell for up, cell in zip(above, row, strict=True)]


def _named_sheet(grids: list[Grid], name: str | None) -> list[Grid]:
    sheets = [grid.sheet for grid in grids if grid.sheet is not None]
    if name is None or not sheets:
        return grids
    chosen = [grid for grid in grids if grid.sheet == name] or [
        grid for grid in grids if plain(grid.sheet or "") == plain(name)
    ]
    if not chosen:
        raise InputError(grids[0].path, f"there is no sheet '{name}'.{nearest(name, sheets)}")
    return chosen


def _choose(grids: list[Grid], reading: Reading, known: Sequence[Column]) -> tuple[Grid, int]:
    candidates = []
    for grid in grids:
        head = grid.head()
        numbers = reading.header_rows[-1:] or range(1, len(head) + 1)
        scores = {
            number: _score(_headers(head, reading.header_rows or [number]), known, reading.columns)
            for number in numbers
        }
        if scores:
            best = max(scores, key=scores.__getitem__)
            candidates.append((scores[best], grid, best))
    if not candidates:
        raise InputError(grids[0].path, "the file is empty.")
    (matched, _), chosen, header_row = max(candidates, key=lambda candidate: candidate[0])
    rivals = [
        f"'{grid.sheet}'"
        for (count, _), grid, _ in candidates
        if grid.sheet is not None and count > matched / 2
    ]
    if len(rivals) > 1:
        problem = f"the sheets {', '.join(rivals)} each hold a table. Choose one with `sheet`."
        raise InputError(chosen.path, problem)
    return chosen, header_row


def _score(
    headers: list[str], known: Sequence[Column], named: Mapping[str, list[str] | None]
) -> tuple[int, int]:
    words = [header for header in headers if any(sign.isalpha() for sign in header)]
    if len(words) < len(headers) / 3:
        return 0, len(words)
    return len(match_headers(headers, known, named).positions), len(words)


def _headers(rows: list[Row], numbers: list[int]) -> list[str]:
    """Name each column by its lowest header cell that holds anything."""
    headers: dict[int, str] = {}
    for number in sorted(numbers):
        for position, cell in enumerate(rows[number - 1] if number <= len(rows) else []):
            headers[position] = as_text(cell) or headers.get(position, "")
    return list(headers.values())


def _holds_units(row: Row) -> bool:
    texts = [text for text in map(as_text, row) if text.strip("-()[]")]
    units = [text for text in texts if find_unit(text)]
    return len(units) > len(texts) / 2 and not any(
        text[0].isdigit() for text in set(texts) - set(units)
    )
