"""A header that stands in several rows: groups above, names below, and perhaps units."""

import re
from collections import Counter
from collections.abc import Sequence

from mixlens.sheet.cells import as_text, is_number
from mixlens.sheet.grid import Row
from mixlens.sheet.header_units import stated_unit
from mixlens.sheet.units import find_unit

UNDER = ": "
"""Joins a group to a name that says too little alone, as in "Sand: Amount"."""
MOST_HEADER_ROWS = 4
_SAYS_TOO_LITTLE = re.compile(r"\d|(amount|type|length|diameter|dosage|mean|average)( ?[(\[]|$)")


def header_block(rows: Sequence[Row], first: int) -> list[int]:
    """Return the numbers of the rows that make one header with row `first`."""
    numbers = [first]
    while (
        len(numbers) < MOST_HEADER_ROWS
        and numbers[-1] < len(rows)
        and _continues([rows[number - 1] for number in numbers], rows[numbers[-1]])
    ):
        numbers.append(numbers[-1] + 1)
    return numbers


def name_columns(rows: Sequence[Row]) -> list[str]:
    """Name each column by its lowest header cell, with its group's name or unit where needed.

    >>> name_columns([["Lab", "Binder (lb)", "", "Strength"], ["", "OPC", "Slag", "7 d", "28 d"]])
    ['Lab', 'OPC (lb)', 'Slag (lb)', 'Strength: 7 d', 'Strength: 28 d']
    """
    paths = _paths(rows)
    uses = Counter(path[-1] for path in paths if path)
    return [_name(path, uses[path[-1]] > 1) if path else "" for path in paths]


def holds_units(row: Row) -> bool:
    texts = [text for text in map(as_text, row) if text.strip("-()[]")]
    others = [text for text in texts if not find_unit(text)]
    return len(others) < len(texts) / 2 and not any(text[0].isdigit() for text in others)


def _continues(above: Sequence[Row], row: Row) -> bool:
    """Say whether `row` names the parts of groups that span columns in the rows `above`."""
    named = {i for upper in above for i, cell in enumerate(upper) if cell != ""}
    filled = {i for i, cell in enumerate(row) if cell != ""}
    parts = {i for i in filled - named if named and i > min(named)}
    if len(named) < 2 or len(filled) < 2 or not parts:
        return False
    if not any(is_number(cell) and not _is_age(cell) for cell in row):
        return True
    # Bare ages under "Strength" look like a mix, but leave the other columns empty.
    return all(i in parts or i + 1 in parts for i in filled) and len(named - filled) > 1


def _is_age(cell: object) -> bool:
    return bool(re.fullmatch(r"\d+[ -]?(d|days?|h|hours?)", str(cell), re.IGNORECASE))


def _paths(rows: Sequence[Row]) -> list[list[str]]:
    """Return each column's header cells from the top, with the groups that reach over it."""
    width = max(map(len, rows), default=0)
    texts = [[*map(as_text, row), *[""] * (width - len(row))] for row in rows]
    paths: list[list[str]] = []
    groups = [""] * len(rows)
    for cells in zip(*texts, strict=True):
        levels = [level for level, text in enumerate(cells) if text]
        if levels:
            groups[levels[0] :] = cells[levels[0] :]
        paths.append(list(dict.fromkeys(filter(None, groups))) if levels else [])
    return paths


def _name(path: list[str], is_shared: bool) -> str:
    *groups, name = path
    if groups and (find_unit(name) or re.fullmatch(r"[(\[].*[)\]]", name)) and not name.isupper():
        return with_unit_cell(_name(groups, False), name)
    units = [stated.text for text in path if (stated := stated_unit(text)) and stated.unit]
    if groups and (is_shared or _SAYS_TOO_LITTLE.match(name.casefold())):
        name = f"{groups[-1]}{UNDER}{name}"
    return f"{name} ({units[-1]})" if units and not stated_unit(name) else name


def with_unit_cell(header: str, cell: str) -> str:
    return f"{header} ({cell.strip('()[]')})" if header and cell else header
