"""What one cell says. A cell that could mean two things is an error, never a guess."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from mixlens.core.schema import Column
from mixlens.core.settings.reading import Reading
from mixlens.sheet.grid import MERGED_ACROSS, UNCALCULATED, Cell, Shown
from mixlens.sheet.problems import CellError
from mixlens.sheet.units import find_unit, plain

NOTHING = {"", "-", "--", "---", "/", "nil"}
UNKNOWN = {"nr", "n.r.", "n/r", "na", "n.a.", "n/a", "#n/a", "nan", "null", "?", "nd", "n.d."}
UNKNOWN |= {"not reported", "not stated", "not given", "unknown"}
UNKNOWN |= {"not tested", "not measured", "n.t.", "pending", "tbd"}
LARGEST = 1e15

_DIGITS = r"[+-]?(?:\d[\d.,' ]*?|[.,]\d+)(?:e[+-]?\d+)?"
_NUMBER = re.compile(rf"({_DIGITS}) ?(1/[a-z]+|[^\d\s.,'].*)?")
_RANGE = re.compile(rf"({_DIGITS}) ?(?:-|~|to) ?(\d.*)")
_BOUND = re.compile(r"(<=?|>=?|≤|≥) ?(.+)")
_SCATTER = re.compile(r"(?<=\d) ?(?:±|\+/-) ?[\d.,]+")
_MIXED_FRACTION = re.compile(r"^(\d+)[ -](\d\d?)[/\u2044](2|4|8|16)(?!\d)")
_THOUSANDS = {mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}([{mark}' ]\d{{3}})+") for mark in ",."}
_DECIMAL = re.compile(r"[+-]?(?:\d*|\d{1,3}(?:[.,' ]\d{3})+)([.,])\d+(?:e[+-]?\d+)?")
_POWER_OF_TEN = re.compile(r"(?:(?<=\d) ?[×xX*·] ?10(?=[-−\^⁻⁰¹²³⁴-⁹])|^10(?=[\^⁻]))\^?")  # noqa: RUF001
_FOOTNOTE = re.compile(r"\d[⁰¹²³⁴-⁹]")
_SPREADSHEET_ERROR = re.compile(r"#[A-Z][A-Z/0_]+[!?]|#{3,}|Err:\d{3}")
_GRADE = re.compile(r"[cfknst]|\"")
"""After a number, these letters more often end a name, as in 42.5N, than state a unit."""
_CEMENT_CLASS = re.compile(r"(?<=^[3-6]2[.,]5) ?[nrl]$")
_OTHER_MARK = {".": ",", ",": "."}

Convert = Callable[[float, str], float]
"""Takes a number and the unit in its cell, if any, to the column's unit."""


def decimal_marks(cells: Iterable[Cell]) -> Counter[str]:
    """Count the decimal marks of the cells that can be read only one way."""
    texts = (cell for cell in cells if type(cell) is str and ("." in cell or "," in cell))
    digits = (match[1] for text in texts if (match := _NUMBER.fullmatch(_as_number(text))))
    decimals = filter(None, map(_DECIMAL.fullmatch, digits))
    return Counter(m[1] for m in decimals if not _THOUSANDS[m[1]].fullmatch(m[0]))


def as_text(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    return re.sub("^'(?=[=@+-])", "", " ".join(cell.split()))  # The mark that keeps text inert.


def unit_in(cell: Cell) -> str:
    """Return the unit of a cell such as "40 kg", or nothing."""
    match = isinstance(cell, str) and _NUMBER.fullmatch(_as_number(cell))
    is_unit = match and match[2] and find_unit(match[2]) and not _GRADE.fullmatch(match[2])
    return match[2] if match and is_unit else ""


def is_number(cell: Cell) -> bool:
    """Say whether a cell is meant as a number, be it a range, a bound or one with a unit."""
    if isinstance(cell, float):
        return True
    word = _as_number(cell)
    if part := _RANGE.fullmatch(word) or _BOUND.fullmatch(word):
        word = part[2]
    match = _NUMBER.fullmatch(word)
    return bool(match and (not match[2] or unit_in(word)))


def fault_in(cell: Cell) -> CellError | None:
    """Return what is wrong with a cell that no column can take."""
    if cell == UNCALCULATED:
        return CellError("was never calculated. Open the workbook and save it")
    if cell == MERGED_ACROSS:
        return CellError("has no value of its own. Unmerge the cells, and fill each one")
    if isinstance(cell, str) and _SPREADSHEET_ERROR.fullmatch(cell):
        return CellError(
            "is a spreadsheet error", "Correct it, or list it under `missing`.", "missing"
        )
    return None


def _as_number(cell: Cell) -> str:
    """Spell a cell's powers of ten as Python does, and drop the scatter of "41.2 ± 1.3"."""
    text = _POWER_OF_TEN.sub(lambda power: "e" if power.start() else "1e", as_text(cell))
    return _SCATTER.sub("", plain(re.sub("(?<=\\d)(?=[¼½¾])", " ", text)))


@dataclass(frozen=True)
class CellReader:
    reading: Reading
    marks_in_use: frozenset[str] = frozenset()

    def is_missing(self, cell: Cell) -> bool:
        word = plain(as_text(cell))
        return word in NOTHING or word in UNKNOWN or word in map(plain, self.reading.missing)

    def number(self, cell: Cell, column: Column, convert: Convert) -> float:
        """Read a number in the column's unit, or raise a CellError that says what is wrong."""
        if isinstance(cell, str) and plain(cell) in (*NOTHING, "none"):
            return 0.0 if column.blank_is_zero else math.nan
        if (isinstance(cell, str) or self.reading.missing) and self.is_missing(cell):
            return math.nan
        if isinstance(cell, Shown):
            value = convert(cell.number, cell.unit)
        else:
            value = convert(cell, "") if isinstance(cell, float) else self._parse(cell, convert)
        if abs(value) > LARGEST:
            raise CellError("is too large to be a measurement")
        if column.kind == "mass" and value < 0:
            raise CellError("is a negative mass")
        if column.kind == "strength" and (value < 0 or (value == 0 and not column.may_be_zero)):
            raise CellError("is a strength that is not positive")
        if column.kind == "percent" and not 0 <= value <= 100 and not math.isnan(value):
            raise CellError(f"is a percentage {'above 100' if value > 0 else 'below 0'}")
        return float(f"{value:.12g}")  # So that a workbook and its CSV export agree.

    def _parse(self, cell: str, convert: Convert) -> float:
        if fault := fault_in(cell):
            raise fault
        if _FOOTNOTE.search(_POWER_OF_TEN.sub("e", cell)):
            raise CellError("has a raised digit. Remove the footnote mark, or write the number out")
        word = _CEMENT_CLASS.sub("", _as_number(cell))
        if inches := _MIXED_FRACTION.match(word):
            whole, above, below = map(int, inches.groups())
            return _with_unit(whole + above / below, word[inches.end() :].strip(), convert)
        if span := _RANGE.fullmatch(word):
            if self.reading.ranges is None:
                advice = "Set `ranges: midpoint` or `missing`."
                raise CellError("is a range or a date", advice, "ranges")
            # The unit of "2-3 in" holds for both ends.
            ends = (f"{span[1]} {unit_in(span[2])}".strip(), span[2])
            low, high = (self._single(end, convert) for end in ends)
            return (low + high) / 2 if self.reading.ranges == "midpoint" else math.nan
        if bound := _BOUND.fullmatch(word):
            if self.reading.bounds is None:
                raise CellError("is a bound", "Set `bounds: limit`, `half` or `missing`.", "bounds")
            half = 0.5 if bound[1][0] in "<≤" else 1
            share = {"limit": 1, "half": half, "missing": math.nan}[self.reading.bounds]
            return share * self._single(bound[2], convert)
        return self._single(word, convert)

    def _single(self, word: str, convert: Convert) -> float:
        match = _NUMBER.fullmatch(word.removeprefix("'"))
        if not match or (match[2] and not find_unit(match[2])):
            raise _not_a_number()
        return convert(self._digits(match[1].strip()), match[2] or "")

    def _digits(self, digits: str) -> float:
        decimal: str | None = self.reading.decimal
        if decimal is None:
            marks = re.findall("[.,]", digits)
            decimal = marks[-1] if marks else "."
            if _THOUSANDS[decimal].fullmatch(digits) and len(marks) > 1:
                decimal = _OTHER_MARK[decimal]
            elif marks and _THOUSANDS[decimal].fullmatch(digits) and self._is_doubtful(decimal):
                message = "could hold a decimal mark or a thousands mark"
                raise CellError(message, 'Set `decimal: "."` or `","`.', "decimal")
        whole, _, fraction = digits.partition(decimal)
        if _THOUSANDS[_OTHER_MARK[decimal]].fullmatch(whole):
            whole = re.sub("[.,' ]", "", whole)
        try:
            return float(f"{whole}.{fraction}" if fraction else whole.replace(".", "?"))
        except ValueError:
            raise CellError(f"is not a number with '{decimal}' as its decimal mark") from None

    def _is_doubtful(self, mark: str) -> bool:
        return (self.marks_in_use or {"."}) != {mark}


def _with_unit(number: float, unit: str, convert: Convert) -> float:
    if unit and not find_unit(unit):
        raise _not_a_number()
    return convert(number, unit)


def _not_a_number() -> CellError:
    return CellError("is not a number", "Correct it, or list it under `missing`.", "missing")
