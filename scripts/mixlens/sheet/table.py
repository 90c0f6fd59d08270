"""From a sheet's cells to typed columns, with every problem on the way."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import mode

import pandas as pd

from mixlens.core.findings import Action, Record
from mixlens.core.schema import NOT_STATED, Column
from mixlens.core.settings.reading import Reading
from mixlens.sheet.cells import (
    NOTHING,
    CellReader,
    as_text,
    decimal_marks,
    fault_in,
    is_number,
    unit_in,
)
from mixlens.sheet.conversion import (
    Conversion,
    Dose,
    UnitError,
    add_doses,
    conversion,
    sheet_mass_unit,
)
from mixlens.sheet.grid import Cell
from mixlens.sheet.header_units import Stated, stated_unit
from mixlens.sheet.headers import Match, dimensions
from mixlens.sheet.loaded import Sheet
from mixlens.sheet.problems import CellError, Problem
from mixlens.sheet.replicates import average
from mixlens.sheet.units import Dimension, find_unit, is_liquid_measure, name_key, plain


@dataclass
class Table:
    """Typed values, what is wrong with the headers, and the cells that could not be read.

    `notes` say what was converted or assumed. `per_volume` is True if the masses are stated per
    volume, and so are now kg/m³, False for batch masses, and None if they state no unit.
    """

    values: pd.DataFrame
    match: Match
    problems: list[Problem] = field(default_factory=list)
    bad_cells: list[Problem] = field(default_factory=list)
    notes: list[Record] = field(default_factory=list)
    own_units: dict[str, str] = field(default_factory=dict)
    conversions: dict[str, Conversion] = field(default_factory=dict)
    per_volume: bool | None = None

    @property
    def headers(self) -> dict[str, str]:
        """The user's header for each column that is not a sum of several."""
        found = self.match.positions.items()
        return {name: self.match.headers[first] for name, (first, *more) in found if not more}

    def problems_in(self, rows: pd.Index) -> list[str]:
        order = {row: i for i, row in enumerate(rows)}
        cells = sorted((p for p in self.bad_cells if p.row in order), key=lambda p: order[p.row])
        return [*map(str, self.problems), *map(str, cells)]


def read_number(text: str, column: Column) -> float:
    """Read one typed field in the column's unit, or raise a CellError. A blank is missing."""
    return CellReader(Reading()).number(text.strip(), column, conversion(column, None))


def read_columns(sheet: Sheet, match: Match, columns: Sequence[Column], reading: Reading) -> Table:
    return _TableReader(sheet, match, columns, reading).read()


class _TableReader:
    def __init__(
        self, sheet: Sheet, match: Match, columns: Sequence[Column], reading: Reading
    ) -> None:
        self._sheet, self._match, self._reading = sheet, match, reading
        self._table = Table(pd.DataFrame(), match, list(match.problems))
        self._columns = [column for column in columns if column.name in match.positions]
        self._implied = [column for column in columns if column.share_in in match.positions]
        self._cells = CellReader(reading)
        self._numeric = [column for column in self._columns if self._holds_numbers(column)]
        places = [(column, i) for column in self._numeric for i in match.positions[column.name]]
        texts = {cell for _, i in places for cell in self._distinct(i) if isinstance(cell, str)}
        marks = decimal_marks(text for text in texts if not self._cells.is_missing(text))
        self._cells = CellReader(reading, frozenset(marks))
        masses = [(c, i) for c, i in places if c.kind == "mass" and not c.unit]
        self._mass = sheet_mass_unit([self._stated(c, i) or self._in_cells(i) for c, i in masses])

    def read(self) -> Table:
        table, values, doses = self._table, {}, []
        for column in self._columns:
            positions = self._match.positions[column.name]
            if column not in self._numeric:
                values[column.name] = self._texts(column, positions)
                continue
            parts = [self._numbers(column, position) for position in positions]
            doses += [
                Dose(column.name, position, numbers, how)
                for position, (numbers, how) in zip(positions, parts, strict=True)
                if how.dose_of
            ]
            amounts = [numbers for numbers, how in parts if not how.dose_of] or [0 * parts[0][0]]
            values[column.name] = self._combined(column, amounts)
            if len(parts) == 1:
                table.conversions[column.name] = parts[0][1]
        table.values = pd.DataFrame(values, index=self._sheet.cells.index)
        add_doses(table.values, doses, self._implied)
        self._check_shares([dose for dose in doses if dose.is_of_its_own_binder])
        self._fill_unit_columns()
        if self._mass and self._mass.unit:
            table.per_volume = self._mass.unit.dimension == Dimension.CONTENT
        table.notes += self._sheet.notes
        return table

    def _combined(self, column: Column, parts: list[pd.Series]) -> pd.Series:
        if len(parts) == 1 or not (column.kind == "strength" or column.averaged):
            return sum(parts[1:], parts[0])
        mean, notes = average(column, parts)
        self._table.notes += notes
        return mean

    def _check_shares(self, shares: list[Dose]) -> None:
        if not shares:
            return
        name, position, *_ = shares[0]
        whole = pd.concat([dose.share for dose in shares], axis=1).sum(axis=1) >= 1
        message, header = (
            "is one of shares that leave no room for cement",
            self._match.headers[position],
        )
        self._table.bad_cells += [
            Problem(message, "Give masses.", "", name, header, position, row, as_text(cell))
            for row, cell in self._sheet.cells.loc[whole, position].items()
        ]

    def _distinct(self, position: int) -> list[Cell]:
        return list(dict.fromkeys(self._sheet.cells[position].tolist()))

    def _holds_numbers(self, column: Column) -> bool:
        if column.kind != "auto" or column.numeric or column.unit:
            return not column.is_text
        counts = self._sheet.cells[self._match.positions[column.name][0]].value_counts()
        stated = {c: n for c, n in counts.items() if not (self._cells.is_missing(c) or fault_in(c))}
        words = sum(n for c, n in stated.items() if not is_number(c) and any(map(str.isalpha, c)))
        return bool(words <= sum(stated.values()) / 2)

    def _stated(self, column: Column, position: int) -> Stated | None:
        if text := self._reading.given_in.get(column.name):
            return Stated(text, find_unit(text))
        return stated_unit(self._match.headers[position], dimensions(column))

    def _in_cells(self, position: int) -> Stated | None:
        """Return the commonest unit of a column whose cells mostly state one."""
        cells = self._distinct(position)
        units = [unit_in(cell) for cell in cells if cell != 0 and is_number(cell)]
        if units.count("") >= len(units) / 2:
            return None
        text = mode(filter(None, units))
        return Stated(text, find_unit(text))

    def _conversion(self, column: Column, position: int) -> Conversion:
        stated = self._stated(column, position)
        if column.kind == "auto" and not column.unit:
            first = next(filter(None, map(unit_in, self._distinct(position))), "")
            stated = stated or (Stated(first, find_unit(first)) if first else None)
            unit = self._table.own_units.setdefault(column.name, stated.text if stated else "")
            column = replace(column, unit=unit)
        try:
            how = conversion(column, stated, self._mass and self._mass.unit)
        except UnitError as error:
            text, header = stated.text if stated else "", self._match.headers[position]
            message = f"{self._match.name(position)} is in {text}, {error}."
            advice = f"If that is not its unit, say which is: `given_in: {{{column.name}: UNIT}}`."
            problem = Problem(message, advice, "given_in", column.name, header, position)
            self._table.problems.append(problem)
            return Conversion()
        if how.changes_numbers and (given := stated or self._mass):
            self._note_conversion(column, position, given.text, how)
        return how

    def _note_conversion(self, column: Column, position: int, given: str, how: Conversion) -> None:
        needed = column.unit
        if how.dose_of:
            given_names = {c.name for c in (*self._columns, *self._implied)}
            present = [name for name in how.dose_of if name in given_names]
            needed = f"a mass, as a share of {' + '.join(present)}"
        elif how.needed and self._mass and not needed:
            needed = "kg/m³" if how.needed.dimension == Dimension.CONTENT else self._mass.text
        detail = f"{self._match.name(position)}: from {given} to {needed}"
        detail += ", at 1 kg per litre" if is_liquid_measure(given) else ""
        self._table.notes.append(
            Record(None, column.name, "unit converted", Action.CHANGED, detail)
        )

    def _numbers(self, column: Column, position: int) -> tuple[pd.Series, Conversion]:
        known_problems = len(self._table.problems)
        how = self._conversion(column, position)
        if len(self._table.problems) > known_problems:
            column = replace(column, kind="number")  # Limits mean nothing in a wrong unit.
        numbers, errors = {}, {}
        for cell in self._distinct(position):
            try:
                numbers[cell] = self._cells.number(cell, column, how)
            except CellError as error:
                numbers[cell], errors[cell] = math.nan, error
        self._report(column, position, errors)
        cells = self._sheet.cells[position]
        return pd.Series([numbers[cell] for cell in cells.tolist()], cells.index, float), how

    def _texts(self, column: Column, positions: list[int]) -> pd.Series:
        """Join the parts, and spell each value the way it first appears."""
        for position in positions:
            stated = (c for c in self._distinct(position) if not self._cells.is_missing(c))
            self._report(column, position, {c: fault for c in stated if (fault := fault_in(c))})
        first_spelling: dict[str, str] = {}
        texts: dict[tuple[object, ...], str | None] = {}
        rows = list(zip(*(self._sheet.cells[i].tolist() for i in positions), strict=True))
        for cells in dict.fromkeys(rows):
            text = " + ".join(filter(None, (self._text(cell, column) for cell in cells)))
            texts[cells] = first_spelling.setdefault(name_key(text), text) or None
        return pd.Series([texts[cells] for cells in rows], self._sheet.cells.index, "str")

    def _text(self, cell: Cell, column: Column) -> str:
        text = as_text(cell)
        if plain(text) in NOTHING:
            return ""
        # A source of "NR" must not take the name of the source above it.
        if column.kind == "id" or not self._cells.is_missing(cell):
            return text
        return NOT_STATED if column.blank_is_zero else ""

    def _report(self, column: Column, position: int, errors: dict[Cell, CellError]) -> None:
        header = self._match.headers[position]
        for row, cell in self._sheet.cells[position].items() if errors else ():
            if cell in errors:
                problem = replace(errors[cell].problem, column=column.name, header=header)
                self._table.bad_cells.append(
                    replace(problem, position=position, row=row, cell=as_text(cell))
                )

    def _fill_unit_columns(self) -> None:
        """Give the header's unit to the rows that state none of their own."""
        values = self._table.values
        for column in self._numeric:
            stated = self._stated(column, self._match.positions[column.name][0])
            if column.unit_column and stated:
                units = values.get(column.unit_column, pd.Series(index=values.index, dtype="str"))
                values[column.unit_column] = units.fillna(stated.text)
