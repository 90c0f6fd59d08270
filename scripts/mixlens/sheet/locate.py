"""Where in a file the table is: its sheet or separator, its header and its rows."""

import hashlib
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from mixlens.core.findings import Action, Record
from mixlens.core.schema import Column
from mixlens.core.settings.reading import Reading
from mixlens.errors import InputError, nearest
from mixlens.sheet.cells import UNKNOWN, as_text, decimal_marks, is_number
from mixlens.sheet.export import PLAIN, Dialect
from mixlens.sheet.files import encoding_shown, open_grids, read_file
from mixlens.sheet.grid import HEADER_SEARCH_ROWS, MERGED_ACROSS, Grid, Markup, Merge, Row
from mixlens.sheet.header_rows import header_block, holds_units, name_columns, with_unit_cell
from mixlens.sheet.headers import match_headers
from mixlens.sheet.loaded import Sheet
from mixlens.sheet.problems import Problem, SheetError, column_letter
from mixlens.sheet.units import plain

DITTO = {'"', "''", "\u201d", "\u2033", "\u3003", "ditto", "Ditto"}


class _Candidate(NamedTuple):
    """A place where the header may be, with its count of known columns and of words."""

    score: tuple[int, int]
    grid: Grid
    header_rows: list[int]


def load_sheet(path: Path, reading: Reading, known: Sequence[Column] = ()) -> Sheet:
    """Load the table whose header has the most `known` columns, or else the most words."""
    content = read_file(path)
    with open_grids(path, content, reading.encoding) as grids:
        score, grid, header_rows = _choose(_named_sheet(grids, reading.sheet), reading, known)
        rows, markup = grid.read()
    first_column = [as_text(row[0]) for row in rows[:HEADER_SEARCH_ROWS] if row]
    if score[0] <= 1 and _score(first_column, known, reading)[0] > 2:
        advice = "Give each mix a row: in Excel, copy, then Paste Special with Transpose."
        raise InputError(path, f"the materials stand in rows, and the mixes in columns. {advice}")
    headers, body = _split(rows, header_rows)
    if not body:
        raise InputError(path, "there are no rows under the header.")
    if grid.sheet is None:
        _refuse_ragged_rows(path, body, len(headers))
    width = max(len(headers), *map(len, body.values()))
    headers += [""] * (width - len(headers))
    body = {number: row + [""] * (width - len(row)) for number, row in body.items()}
    for merge in markup.merges:
        _unmerge(body, merge, headers)
    _resolve_dittos(body)
    return Sheet(
        path,
        headers,
        pd.DataFrame([*body.values()], index=pd.Index(list(body), name="row"), dtype=object),
        grid.sheet,
        PLAIN if grid.sheet else _dialect(grid, body, content, reading),
        hashlib.sha256(content).hexdigest(),
        tuple(_notes(headers, body, markup)),
    )


def _split(rows: list[Row], header_rows: list[int]) -> tuple[list[str], dict[int, Row]]:
    above = _rows_at(rows, header_rows)
    headers = name_columns(above)
    body = {number: row for number, row in enumerate(rows, 1) if row and number > max(header_rows)}
    if body and holds_units(body[first := min(body)]):
        above.append(body.pop(first))
        units = [*map(as_text, above[-1]), *[""] * len(headers)]
        headers = list(map(with_unit_cell, headers, units))
    # Pasted blocks bring their own copy of the header.
    return headers, {number: row for number, row in body.items() if row not in above}


def _rows_at(rows: list[Row], numbers: list[int]) -> list[Row]:
    return [rows[number - 1] for number in sorted(numbers) if number <= len(rows)]


def _refuse_ragged_rows(path: Path, body: dict[int, Row], width: int) -> None:
    problems = [
        f"row {number} has a cell in column {column_letter(len(row) - 1)}, beyond the header. "
        "Give that column a header, or quote the cell that holds the separator."
        for number, row in body.items()
        if len(row) > width
    ]
    if problems:
        raise InputError(path, *problems)


def _unmerge(body: dict[int, Row], merge: Merge, headers: list[str]) -> None:
    """Give a merged cell's value to each of its rows. An amount cannot be two columns' value."""
    first, *others = merge.positions
    if merge.rows[0] not in body or first >= len(headers):
        return
    value = beside = body[merge.rows[0]][first]
    if value != 0 and plain(as_text(value)) not in UNKNOWN:
        beside = MERGED_ACROSS if is_number(value) else ""
    for number in filter(body.__contains__, merge.rows[: max(body)]):
        body[number][first] = value
        for position in others:
            if position < len(headers) and headers[position]:
                body[number][position] = beside


def _resolve_dittos(body: dict[int, Row]) -> None:
    for above, row in pairwise(body.values()):
        if not DITTO.isdisjoint(row):
            row[:] = [up if cell in DITTO else cell for up, cell in zip(above, row, strict=True)]


def _dialect(grid: Grid, body: dict[int, Row], content: bytes, reading: Reading) -> Dialect:
    marks = decimal_marks({cell for row in body.values() for cell in row})
    marks["," if grid.separator == ";" else "."] += 1
    decimal = reading.decimal or marks.most_common(1)[0][0]
    return Dialect(grid.separator, decimal, encoding_shown(content, reading.encoding))


def _notes(headers: list[str], body: dict[int, Row], markup: Markup) -> Iterator[Record]:
    for position, header in enumerate(headers):
        if not header and any(row[position] != "" for row in body.values()):
            letter = f"${column_letter(position)}"
            yield Record(None, letter, "column without a header", Action.FLAGGED, "")
    for number in sorted(markup.hidden_rows & body.keys()):
        yield Record(number, "", "hidden row", Action.FLAGGED, "it is read like any other")


def _named_sheet(grids: list[Grid], name: str | None) -> list[Grid]:
    sheets = [grid.sheet for grid in grids if grid.sheet is not None]
    if name is None or not sheets:
        return [grid for grid in grids if not grid.is_hidden] or grids
    chosen = [grid for grid in grids if grid.sheet == name] or [
        grid for grid in grids if plain(grid.sheet or "") == plain(name)
    ]
    if not chosen:
        raise InputError(grids[0].path, f"there is no sheet '{name}'.{nearest(name, sheets)}")
    return chosen


def _choose(grids: list[Grid], reading: Reading, known: Sequence[Column]) -> _Candidate:
    candidates = [best for grid in grids if (best := _best_header(grid, reading, known))]
    if not candidates:
        raise InputError(grids[0].path, "the file is empty.")
    chosen = max(candidates, key=lambda candidate: candidate.score)
    matched = chosen.score[0]
    rivals = [
        f"'{grid.sheet}'"
        for (count, words), grid, _ in candidates
        if grid.sheet is not None and (count > matched / 2 if matched else words > 1)
    ]
    if len(rivals) > 1:
        message = f"the sheets {', '.join(rivals)} each hold a table."
        raise SheetError(chosen.grid.path, Problem(message, "Choose one with `sheet`.", "sheet"))
    return chosen


def _best_header(grid: Grid, reading: Reading, known: Sequence[Column]) -> _Candidate | None:
    head = grid.head()
    blocks = [reading.header_rows]
    if not reading.header_rows:
        firsts = (number for number, row in enumerate(head, 1) if _may_be_a_header(row))
        blocks = [header_block(head, first) for first in firsts] or [[1]]
    candidates = (
        _Candidate(_score(name_columns(_rows_at(head, block)), known, reading), grid, block)
        for block in blocks
    )
    return max(candidates, key=lambda candidate: candidate.score) if any(head) else None


def _may_be_a_header(row: Row) -> bool:
    filled = [cell for cell in row if cell != ""]
    return sum(not is_number(cell) for cell in filled) >= max(1, len(filled) / 3)


def _score(headers: list[str], known: Sequence[Column], reading: Reading) -> tuple[int, int]:
    words = {header for header in headers if any(sign.isalpha() for sign in header)}
    if len(words) < len(headers) / 3 or not known:
        return 0, len(words)
    return len(match_headers(headers, known, reading.columns).positions), len(words)
