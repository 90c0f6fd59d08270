"""From a sheet's cells to typed columns, with every problem on the way."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import pandas as pd

from mixlens.core.schema import NOT_STATED, Column
from mixlens.core.settings.reading import Reading
from mixlens.sheet.cells import NOTHING, CellReader, as_text, decimal_marks, unit_in
from mixlens.sheet.grid import Cell
from mixlens.sheet.headers import Match, fits
from mixlens.sheet.locate import Sheet
from mixlens.sheet.units import find_unit, name_key, plain


@dataclass
class Table:
    """Typed values, and the cells that could not be read, as (row, column, message)."""

    values: pd.DataFrame
    problems: list[str] = field(default_factory=list)
    bad_cells: list[tuple[object, str, str]] = field(default_factory=list)
    own_units: dict[str, str] = field(default_factory=dict)

    def problems_in(self, rows: pd.Index) -> list[str]:
        position = {row: i for i, row in enumerate(rows)}
        cells = sorted((position[r], text) for r, _, text in self.bad_cells if r in position)
        return [*self.problems, *(text for _, text in cells)]


def read_columns(sheet: Sheet, match: Match, columns: Sequence[Column], reading: Reading) -> Table:
    found = [column for column in columns if column.name in match.positions]
    numeric = [i for c in found if not c.is_text for i in match.positions[c.name]]
    reader = CellReader(reading, decimal_marks(set(sheet.cells[numeric].to_numpy().flat)))
    table = Table(pd.DataFrame(index=sheet.cells.index), list(match.problems))
    values = {}
    for column in found:
        parts = sheet.cells[match.positions[column.name]]
        undecided = column.kind == "auto" and not column.numeric
        if column.is_text or (undecided and _is_mostly_words(parts, reader)):
            values[column.name] = _texts(parts, column, reader)
        else:
            numbers = [_numbers(parts[i], column, match, reader, table) for i in parts]
            values[column.name] = sum(numbers[1:], numbers[0])
    for column in found:
        if column.unit_column and (stated := match.unit(match.positions[column.name][0])):
            units = values.get(column.unit_column, pd.Series(index=sheet.cells.index, dtype="str"))
            values[column.unit_column] = units.fillna(stated[0])
    table.values = pd.DataFrame(values, index=sheet.cells.index)
    table.problems += _mixed_mass_units(found, match)
    return table


def _is_mostly_words(parts: pd.DataFrame, reader: CellReader) -> bool:
    counts = parts.iloc[:, 0].value_counts()
    stated = {as_text(cell): n for cell, n in counts.items() if not reader.is_missing(cell)}
    words = sum(
        n
        for text, n in stated.items()
        if any(map(str.isalpha, text.replace("e", "").replace("E", ""))) and not unit_in(text)
    )
    return bool(words > sum(stated.values()) / 2)


def _texts(parts: pd.DataFrame, column: Column, reader: CellReader) -> pd.Series:
    """Join the parts, and spell each value the way it first appears."""
    first_spelling: dict[str, str] = {}
    texts: dict[tuple[object, ...], str | None] = {}
    rows = list(parts.itertuples(index=False, name=None))
    for cells in dict.fromkeys(rows):
        text = " + ".join(filter(None, (_text(cell, column, reader) for cell in cells)))
        texts[cells] = first_spelling.setdefault(name_key(text), text) or None
    return pd.Series([texts[cells] for cells in rows], index=parts.index, dtype="str")


def _text(cell: Cell, column: Column, reader: CellReader) -> str:
    text = as_text(cell)
    if plain(text) in NOTHING:
        return ""
    # A source of "NR" must not take the name of the source above it.
    if column.kind == "id" or not reader.is_missing(cell):
        return text
    return NOT_STATED if column.blank_is_zero else ""


def _numbers(
    cells: pd.Series, column: Column, match: Match, reader: CellReader, table: Table
) -> pd.Series:
    position = int(str(cells.name))
    stated, wanted, factor = match.unit(position), find_unit(column.unit), 1.0
    if stated and not fits(column, stated):
        needed = column.unit or ("a mass" if column.kind == "mass" else "a plain number")
        table.problems.append(
            f"{match.name(position)} is in {stated[0]}, but `{column.name}` must be {needed}."
        )
    elif stated and wanted and stated[1].dimension == wanted.dimension and not column.unit_column:
        factor = stated[1].factor / wanted.factor
    elif column.kind == "auto" and not wanted:
        unit = stated[0] if stated else next(filter(None, map(unit_in, cells.unique())), "")
        column, table.own_units[column.name] = replace(column, unit=unit), unit
    numbers, errors = {}, {}
    for cell in set(cells):
        try:
            numbers[cell] = reader.number(cell, column, factor)
        except ValueError as error:
            numbers[cell], errors[cell] = math.nan, error
    table.bad_cells += [
        (row, column.name, f"row {row}, {match.name(position)}: '{as_text(cell)}' {errors[cell]}.")
        for row, cell in (cells.items() if errors else ())
        if cell in errors
    ]
    return pd.Series([numbers[cell] for cell in cells], index=cells.index, dtype=float)


def _mixed_mass_units(columns: Sequence[Column], match: Match) -> list[str]:
    example = {
        stated[1].factor: match.name(position)
        for column in columns
        if column.kind == "mass" and not column.unit
        for position in match.positions[column.name]
        if (stated := match.unit(position)) and stated[1].dimension == "mass"
    }
    if len(example) < 2:
        return []
    return [f"{' and '.join(example.values())} give masses in different units. Use one unit."]
