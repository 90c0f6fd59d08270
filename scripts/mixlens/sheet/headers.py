"""Which of a sheet's headers is which known column."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache

from mixlens.core.schema import Column
from mixlens.errors import nearest
from mixlens.sheet.grid import column_letter
from mixlens.sheet.units import Unit, find_unit, plain

LETTER = re.compile(r"\$[A-Z]{1,3}")
MISSPELLING_SIMILARITY = 0.85
LONGEST_UNIT = 20
_GAP = re.compile(r"[ _,/]+|(?=[(\[%])")
_BRACKETED = re.compile(r"(.+?) ?[(\[]([^()\[\]]*)[)\]]")
_REMARK = re.compile(r"[(\[] ?([^()\[\]]*?) ?[)\]]")
_NO_UNIT = re.compile(r"([\W_]\d+[ _]?(d|days?)\W?|\w [a-z])$")
"""Endings such as "at 28 days" and "type M"."""
_SPELLINGS = {"fibre": "fiber", "iser": "izer", "%": "pct"}


@dataclass
class Match:
    """The positions of the columns that were found. A list of several is to be summed."""

    headers: list[str]
    positions: dict[str, list[int]] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)

    @property
    def unused(self) -> list[int]:
        used = {position for positions in self.positions.values() for position in positions}
        return [i for i, header in enumerate(self.headers) if header and i not in used]

    def name(self, position: int) -> str:
        header = self.headers[position]
        return f"column {column_letter(position)}" + (f" ({header})" if header else "")

    def unit(self, position: int) -> tuple[str, Unit] | None:
        """Return the unit in a header's brackets, or else the one at the end of its name."""
        header = plain(self.headers[position])
        parts = re.split("[,;] ?", ",".join(_REMARK.findall(header)))
        remarks = [re.sub(r"^% (of|by) .*", "%", text) for text in parts]
        found = [(text, unit) for text in remarks if (unit := find_unit(text))]
        for name in (header, _REMARK.sub("", header).strip()):
            if not _NO_UNIT.search(name):
                found += [(text, unit) for _, text, unit in _splits(name)]
        return found[0] if found else None


def match_headers(
    headers: list[str], columns: Sequence[Column], named: Mapping[str, list[str] | None]
) -> Match:
    """Find `columns` by the headers or letters in `named`, or else by their own names."""
    match = Match(headers)
    claimed = {_key(spelling) for column in columns for spelling in _spellings(column)}
    for column in sorted(columns, key=lambda column: column.name not in named):
        if column.name in named:
            found = [_find_named(match, column, text) for text in named[column.name] or []]
        elif column.about:
            found = [_find_known(match, column, claimed)]
        else:
            found = [_find_named(match, column, column.name)]
        for positions in found:
            if len(positions) > 1:
                match.problems.append(
                    f"{' and '.join(map(match.name, positions))} could each be `{column.name}`. "
                    f"Choose one, as in `columns: {{{column.name}: "
                    f"${column_letter(positions[0])}}}`."
                )
            if positions:
                match.positions.setdefault(column.name, []).append(positions[0])
    return match


def check_absent(
    match: Match, columns: Sequence[Column], named: Mapping[str, list[str] | None]
) -> None:
    """Add a problem for each column that is needed, or that seems to be there misspelt."""
    spare = {_key(_stem(match.headers[i])): match.headers[i] for i in match.unused}
    for column in columns:
        if column.name in match.positions or named.get(column.name) or not column.about:
            continue
        fix = f'`columns: {{{column.name}: "HEADER"}}`'
        close = [
            found
            for spelling in sorted(_spellings(column))
            for found in get_close_matches(_key(spelling), spare, 1, MISSPELLING_SIMILARITY)
        ]
        if column.telltale:
            close += [
                key
                for key, header in spare.items()
                if re.search(column.telltale, plain(header).replace("_", " "))
            ]
        if column.required:
            hint = nearest(column.name, spare.values() or match.headers)
            match.problems.append(f"there is no column `{column.name}`.{hint} Name it with {fix}.")
        elif close and column.name not in named and column.name != "mix":
            match.problems.append(
                f"is '{spare[close[0]]}' the column `{column.name}`? If so, name it with {fix}. "
                f"If not, set `columns: {{{column.name}: null}}`."
            )


def find_text(headers: list[str], text: str) -> list[int]:
    """Return the headers that read as `text`, by the strictest comparison that finds any."""
    if LETTER.fullmatch(text):
        return [i for i in range(len(headers)) if column_letter(i) == text[1:]]
    for wanted, fold in (
        (text, str),
        (plain(text), plain),
        (_key(text), _key),
        (_key(text), lambda header: _key(_stem(header))),
    ):
        if wanted and (found := [i for i, header in enumerate(headers) if fold(header) == wanted]):
            return found
    return []


def _find_named(match: Match, column: Column, text: str) -> list[int]:
    found = find_text(match.headers, text)
    if not found and (column.required or text != column.name):
        hint = nearest(text, match.headers)
        if LETTER.fullmatch(f"${text}"):
            hint += f" For the column with that letter, write ${text}."
        match.problems.append(f"there is no column '{text}'.{hint}")
    return found


def _find_known(match: Match, column: Column, claimed: set[str]) -> list[int]:
    keys = {_key(spelling) for spelling in _spellings(column)}
    found = [
        i
        for i in match.unused
        if _key(header := match.headers[i]) in keys
        or (_key(header) not in claimed and any(_key(stem) in keys for stem, *_ in _splits(header)))
    ]
    return [i for i in found if fits(column, match.unit(i))] or found


def fits(column: Column, stated: tuple[str, Unit] | None) -> bool:
    """Say whether a unit in a header measures what the column holds."""
    if stated is None or column.is_text or column.kind == "auto":
        return True
    wanted = find_unit("kg" if column.kind == "mass" else column.unit or "-")
    return wanted is None or stated[1].dimension in (wanted.dimension, "none")


def _spellings(column: Column) -> set[str]:
    # Without its unit, "fibre" could as well be a volume or a type as a mass.
    short = [_stem(column.name)] if column.unit and column.kind != "mass" else []
    return {column.name, *column.aliases, *short}


@cache
def _key(header: str) -> str:
    text = plain(header)
    for spelling, usual in _SPELLINGS.items():
        text = text.replace(spelling, usual)
    return re.sub(r"[\W_]", "", text)


@cache
def _stem(header: str) -> str:
    """Drop a unit, or any other remark in brackets."""
    bracketed = _BRACKETED.fullmatch(plain(header))
    return bracketed[1] if bracketed else next((stem for stem, *_ in _splits(header)), header)


@cache
def _splits(header: str) -> list[tuple[str, str, Unit]]:
    """Return each way to read a header as a name followed by a unit, longest unit first."""
    text = plain(header)
    return [
        (text[: gap.start()], tail, unit)
        for gap in _GAP.finditer(text, max(1, len(text) - LONGEST_UNIT))
        if (unit := find_unit(tail := text[gap.end() :].strip("()[] ")))
    ]
