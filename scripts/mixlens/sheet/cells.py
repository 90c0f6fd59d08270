"""What one cell says. A cell that could mean two things is an error, never a guess."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

from mixlens.core.schema import Column
from mixlens.core.settings.reading import Reading
from mixlens.sheet.grid import Cell
from mixlens.sheet.units import find_unit, plain

NOTHING = {"", "-", "--", "---", "/", "nil"}
UNKNOWN = {"nr", "n.r.", "n/r", "na", "n.a.", "n/a", "#n/a", "nan", "null", "?", "nd", "n.d."}
UNKNOWN |= {"not reported", "not stated", "not given", "unknown"}
LARGEST = 1e15

_DIGITS = r"[+-]?(?:\d[\d.,' ]*?|[.,]\d+)(?:e[+-]?\d+)?"
_NUMBER = re.compile(rf"({_DIGITS}) ?([^\d\s.,'].*)?")
_RANGE = re.compile(rf"({_DIGITS}) ?(?:-|~|to) ?(\d.*)")
_BOUND = re.compile(r"(<=?|>=?|≤|≥) ?(.+)")
_THOUSANDS = {mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}([{mark}' ]\d{{3}})+") for mark in ",."}
_POWER_OF_TEN = re.compile(r"(?:(?<=\d) ?[×x*·] ?10(?=[-\^⁻⁰¹²³⁴-⁹])|^10(?=[\^⁻]))\^?")  # noqa: RUF001
_FOOTNOTE = re.compile(r"\d[⁰¹²³⁴-⁹]")
_OTHER_MARK = {".": ",", ",": "."}


def decimal_marks(cells: Iterable[Cell]) -> frozenset[str]:
    """Return the decimal marks of the cells that can be read only one way."""
    marks = set()
    for cell in cells:
        match = isinstance(cell, str) and _NUMBER.fullmatch(plain(cell))
        if match and (found := re.findall("[.,]", match[1])):
            mark = found[-1]
            if not _THOUSANDS[mark].fullmatch(match[1]):
                marks.add(mark)
    return frozenset(marks)


def as_text(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    return re.sub("^'(?=[=@+-])", "", " ".join(cell.split()))  # The mark that keeps text inert.


def unit_in(cell: Cell) -> str:
    """Return the unit of a cell such as "40 kg", or nothing."""
    match = _NUMBER.fullmatch(plain(as_text(cell)))
    return match[2] if match and match[2] and find_unit(match[2]) else ""


@dataclass(frozen=True)
class CellReader:
    reading: Reading
    marks_in_use: frozenset[str] = frozenset()

    def is_missing(self, cell: Cell) -> bool:
        word = plain(as_text(cell))
        return word in NOTHING or word in UNKNOWN or word in map(plain, self.reading.missing)

    def number(self, cell: Cell, column: Column, factor: float = 1) -> float:
        """Read a number in the column's unit, or raise a ValueError that says what is wrong.

        `factor` converts from the unit in the header, for cells that state none of their own.
        """
        text = _POWER_OF_TEN.sub(lambda power: "e" if power.start() else "1e", as_text(cell))
        word = plain(text)
        if word in NOTHING or word == "none":
            return 0.0 if column.blank_is_zero else math.nan
        if self.is_missing(cell):
            return math.nan
        if _FOOTNOTE.search(text):
            raise ValueError(
                "has a raised digit. Remove the footnote mark, or write the number out"
            )
        value = cell * factor if isinstance(cell, float) else self._parse(word, column, factor)
        if abs(value) > LARGEST:
            raise ValueError("is too large to be a measurement")
        if column.kind == "mass" and value < 0:
            raise ValueError("is a negative mass")
        if column.kind == "strength" and value <= 0:
            raise ValueError("is a strength that is not positive")
        if column.kind == "percent" and value > 100:
            raise ValueError("is a percentage above 100")
        return float(f"{value:.12g}")  # So that a workbook and its CSV export agree.

    def _parse(self, word: str, column: Column, factor: float) -> float:
        if span := _RANGE.fullmatch(word):
            if self.reading.ranges is None:
                raise ValueError("is a range or a date. Set `ranges: midpoint` or `missing`")
            low, high = (self._single(end, column, factor) for end in span.groups())
            return (low + high) / 2 if self.reading.ranges == "midpoint" else math.nan
        if bound := _BOUND.fullmatch(word):
            if self.reading.bounds is None:
                raise ValueError("is a bound. Set `bounds: limit`, `half` or `missing`")
            half = 0.5 if bound[1][0] in "<≤" else 1
            share = {"limit": 1, "half": half, "missing": math.nan}[self.reading.bounds]
            return share * self._single(bound[2], column, factor)
        return self._single(word, column, factor)

    def _single(self, word: str, column: Column, factor: float) -> float:
        match = _NUMBER.fullmatch(word.removeprefix("'"))
        if not match or (match[2] and not find_unit(match[2])):
            raise ValueError("is not a number. Correct it, or list it under `missing`")
        if match[2]:
            factor = _own_unit(match[2], column, factor)
        return self._digits(match[1].strip()) * factor

    def _digits(self, digits: str) -> float:
        decimal: str | None = self.reading.decimal
        if decimal is None:
            marks = re.findall("[.,]", digits)
            decimal = marks[-1] if marks else "."
            if _THOUSANDS[decimal].fullmatch(digits) and len(marks) > 1:
                decimal = _OTHER_MARK[decimal]
            elif marks and _THOUSANDS[decimal].fullmatch(digits) and self._is_doubtful(decimal):
                raise ValueError(
                    'could hold a decimal mark or a thousands mark. Set `decimal: "."` or `","`'
                )
        whole, _, fraction = digits.partition(decimal)
        if _THOUSANDS[_OTHER_MARK[decimal]].fullmatch(whole):
            whole = re.sub("[.,' ]", "", whole)
        try:
            return float(f"{whole}.{fraction}" if fraction else whole.replace(".", "?"))
        except ValueError:
            raise ValueError(f"is not a number with '{decimal}' as its decimal mark") from None

    def _is_doubtful(self, mark: str) -> bool:
        return (self.marks_in_use or {"."}) != {mark}


def _own_unit(text: str, column: Column, header_factor: float) -> float:
    stated, wanted = find_unit(text), find_unit(column.unit)
    if stated and wanted and stated.dimension == wanted.dimension:
        return stated.factor / wanted.factor
    if stated and column.kind == "auto" and stated.dimension == "percent":
        return 1
    if column.kind == "mass" and stated == find_unit("kg"):
        return header_factor
    raise ValueError(f"is in {text}, which this column cannot take")
