"""The lines of a drafted config, and the sheet's columns as a draft looks at them."""

import json
import re
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from mixlens.core.schema import Column
from mixlens.core.settings.reading import Reading
from mixlens.data.ages import split_age
from mixlens.recipes.columns import USUAL_AGE_DAYS
from mixlens.sheet.cells import decimal_marks
from mixlens.sheet.headers import Match, find_text
from mixlens.sheet.loaded import Sheet
from mixlens.sheet.problems import column_letter
from mixlens.sheet.purposes import Purpose, purpose_of
from mixlens.sheet.table import read_columns
from mixlens.sheet.units import plain


@dataclass(frozen=True, eq=False)
class Header:
    """A header with its cells, before anything says what it is."""

    sheet: Sheet
    position: int

    @property
    def text(self) -> str:
        return self.sheet.headers[self.position]

    @property
    def reference(self) -> str:
        """How a config names it: by its header or, if that is not its alone, by its letter."""
        is_unique = find_text(self.sheet.headers, self.text) == [self.position]
        return self.text if is_unique else f"${column_letter(self.position)}"

    @property
    def words(self) -> str:
        return words_of(self.text)

    @property
    def purpose(self) -> Purpose | None:
        return purpose_of(self.text)

    @property
    def is_at_usual_age(self) -> bool:
        return split_age(self.text)[0] in (None, USUAL_AGE_DAYS)

    @cached_property
    def values(self) -> pd.Series:
        """Numbers in the sheet's own unit, or else texts."""
        column, match = Column(self.text, "auto"), Match(self.sheet.headers)
        match.positions[column.name] = [self.position]
        marks = decimal_marks(set(self.sheet.cells[self.position]))  # A workbook has no one mark.
        has_commas = self.sheet.dialect.decimal == "," or marks[","] > marks["."]
        reading = Reading(decimal="," if has_commas else ".")
        return read_columns(self.sheet, match, [column], reading).values[column.name]

    @property
    def holds_numbers(self) -> bool:
        return bool(self.values.dtype.kind == "f" and self.values.notna().any())

    @property
    def is_empty(self) -> bool:
        return bool((self.sheet.cells[self.position] == "").all())


def words_of(text: str) -> str:
    """
    >>> words_of("Steel fibre (kg/m3)")
    ' steel fiber kg m '
    """
    return f" {' '.join(re.findall('[a-z]+', plain(text).replace('fibre', 'fiber')))} "


def headers_of(sheet: Sheet) -> list[Header]:
    return [Header(sheet, position) for position in range(len(sheet.headers))]


def main_result(results: list[Header]) -> Header:
    """Prefer 28 days, then the mean of replicates, then a strength, and then the last."""

    def rank(header: Header) -> tuple[bool, ...]:
        words = (r"\b(std|sd|stdev|cov|dev)", "mean|av(era)?g", r"strength|psi|mpa|\bf'?c")
        scatter, mean, strength = (re.search(w, header.text, re.IGNORECASE) for w in words)
        return not scatter, header.is_at_usual_age, bool(mean), bool(strength)

    return max(reversed(results), key=rank)


def setting(key: str, value: object, check: str = "") -> str:
    return f"{quoted(key)}: {quoted(value)}" + (f"  # CHECK: {check}" if check else "")


def quoted(value: object) -> str:
    """Quote all but plain names, since YAML reads such words as "no" and "on" as booleans."""
    is_plain = isinstance(value, str) and re.fullmatch("[a-z][a-z0-9_]{2,}", value)
    if is_plain and value not in ("true", "false", "null", "yes", "off"):
        return str(value)
    return json.dumps(value, ensure_ascii=False)
