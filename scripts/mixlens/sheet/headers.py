"""Which of a sheet's headers is which known column."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache

from mixlens.core.schema import Column
from mixlens.errors import nearest
from mixlens.sheet.header_rows import UNDER
from mixlens.sheet.header_units import names_in, stated_unit, stem
from mixlens.sheet.problems import Problem, column_letter, column_place
from mixlens.sheet.units import Dimension, find_unit, plain

LETTER = re.compile(r"\$[A-Z]{1,3}")
MISSPELLING_SIMILARITY = 0.85
_SPELLINGS = {"fibre": "fiber", "iser": "izer", "%": "pct"}
_AMOUNTS = "amount|content|quantity|qty|dosage|dose|mass|weight|wt"
_AMOUNT = re.compile(f"^({_AMOUNTS})of|({_AMOUNTS})$")

Named = Mapping[str, list[str] | None]


@dataclass
class Match:
    """The positions of the columns that were found. Several are summed; results are averaged."""

    headers: list[str]
    positions: dict[str, list[int]] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    ignored: set[int] = field(default_factory=set)

    @property
    def unused(self) -> list[int]:
        """The headers that are not read, apart from those that the user asked to ignore."""
        settled = self.ignored.union(*self.positions.values())
        return [i for i, header in enumerate(self.headers) if header and i not in settled]

    def name(self, position: int) -> str:
        return column_place(position, self.headers[position])

    def add_problem(self, message: str, advice: str, column: Column, at: int | None = None) -> None:
        header = "" if at is None else self.headers[at]
        self.problems.append(Problem(message, advice, "columns", column.name, header, at))


def match_headers(
    headers: list[str], columns: Sequence[Column], named: Named, ignore: Sequence[str] = ()
) -> Match:
    """Find `columns` by the headers or letters in `named`, or else by their own names."""
    match = Match(headers, ignored={i for text in ignore for i in find_text(headers, text)})
    for column in sorted(columns, key=lambda column: column.name not in named):
        if column.name in named or not column.about:
            for text in named.get(column.name, [column.name]) or []:
                _take(match, column, _find_named(match, column, text))
    known = [column for column in columns if column.about and column.name not in named]
    meanings = {i: _meanings(headers[i], known) for i in match.unused}
    for column in known:
        found = [i for i in match.unused if column in meanings[i]]
        if column.joins and found:
            match.positions[column.name] = found
        elif column.kind == "id":
            _take(match, column, _best_spelt(headers, found, column))
        else:
            _take(match, column, [i for i in found if fits(column, headers[i])] or found)
    for position, (first, *others) in ((i, found) for i, found in meanings.items() if found):
        if others and match.positions.get(first.name) == [position]:
            names = " or ".join(f"`{column.name}`" for column in (first, *others))
            message = f"{match.name(position)} could be {names}. Give its unit in the header."
            match.add_problem(message, "Or name it under `columns`.", first, position)
    return match


def check_absent(match: Match, columns: Sequence[Column], named: Named) -> None:
    """Add a problem for each column that is needed, or that seems to be there misspelt."""
    for column in columns:
        if column.name in match.positions or named.get(column.name) or not column.about:
            continue
        fix = f'`columns: {{{column.name}: "HEADER"}}`'
        if column.required:
            hint = nearest(column.name, [stem(match.headers[i]) for i in match.unused])
            message = f"there is no column `{column.name}`.{hint}"
            same = f", or give all rows one value: `constants: {{{column.name}: VALUE}}`"
            match.add_problem(
                message, f"Name it with {fix}{same if column.is_text else ''}.", column
            )
        elif column.name not in (*named, "mix") and (close := resembling(match, column)):
            match.add_problem(
                f"is '{match.headers[close[0]]}' the column `{column.name}`?",
                f"If so, name it with {fix}. If not, set `columns: {{{column.name}: null}}`.",
                column,
                close[0],
            )


def resembling(match: Match, column: Column) -> list[int]:
    """Return the spare headers that may be `column`, misspelt or in other words."""
    spare = {_AMOUNT.sub("", _key(stem(match.headers[i]))): i for i in match.unused}
    close = [
        spare[found]
        for key in sorted(_keys(column))
        for found in get_close_matches(key, spare, 1, MISSPELLING_SIMILARITY)
    ]
    words = {i: plain(match.headers[i]).replace("_", " ") for i in match.unused}
    return close + [i for i in words if column.telltale and re.search(column.telltale, words[i])]


def find_text(headers: list[str], text: str) -> list[int]:
    """Return the headers that read as `text`, by the strictest comparison that finds any."""
    if LETTER.fullmatch(text):
        return [i for i in range(len(headers)) if column_letter(i) == text[1:]]
    for wanted, fold in (
        (text, str),
        (plain(text), plain),
        (_key(text), _key),
        (_key(text), lambda header: _key(stem(header))),
        (_key(stem(text)), lambda header: _key(stem(header.partition(UNDER)[2]))),
    ):
        if wanted and (found := [i for i, header in enumerate(headers) if fold(header) == wanted]):
            return found
    return []


def dimensions(column: Column) -> tuple[Dimension, ...]:
    """Return what a column's unit may measure. Nothing means that it is not known."""
    if column.kind == "mass":
        return (Dimension.MASS, Dimension.CONTENT)
    unit = find_unit(column.unit or ("" if column.kind == "auto" else "-"))
    return (unit.dimension,) if unit and not column.is_text else ()


def fits(column: Column, header: str) -> bool:
    """Say whether a header's unit, if it has one, measures what the column holds."""
    wanted = dimensions(column)
    stated = stated_unit(header, wanted)
    if not wanted or not stated or not stated.unit:
        return True
    return stated.unit.dimension in (*wanted, Dimension.NONE)


def _take(match: Match, column: Column, positions: list[int]) -> None:
    if len(positions) > 1:
        match.add_problem(
            f"{' and '.join(map(match.name, positions))} could each be `{column.name}`.",
            f"Choose one, as in `columns: {{{column.name}: ${column_letter(positions[0])}}}`.",
            column,
            positions[0],
        )
    if positions:
        match.positions.setdefault(column.name, []).append(positions[0])


def _best_spelt(headers: list[str], found: list[int], column: Column) -> list[int]:
    """Of "Author" and "Reference", either will do: take the one that the column lists first."""
    for spelling in (column.name, *column.aliases):
        if best := [i for i in found if _key(headers[i]) == _key(spelling)]:
            return best
    return found


def _find_named(match: Match, column: Column, text: str) -> list[int]:
    found = find_text(match.headers, text)
    if not found and (column.required or text != column.name):
        is_letter = LETTER.fullmatch(f"${text}") and find_text(match.headers, f"${text}")
        advice = f"For the column with that letter, write ${text}." if is_letter else ""
        if column.kind == "text" and not is_letter and text != column.name:
            advice = f"If every row has that value, write `constants: {{{column.name}: {text}}}`."
        hint = "" if LETTER.fullmatch(text) else nearest(text, match.headers)
        match.add_problem(f"there is no column '{text}'.{hint}", advice, column)
    return found


def _meanings(header: str, known: Sequence[Column]) -> list[Column]:
    """Return the columns that a header names. Where several share a name, its unit decides."""
    for key in map(_key, names_in(header)):
        short = _AMOUNT.sub("", key)
        found = [column for column in known if key in _keys(column)] or [
            column
            for column in known
            if column.kind in ("mass", "percent") and short in _keys(column)
        ]
        if found:
            measured = [column for column in found if not column.is_text and stated_unit(header)]
            return [c for c in measured or found if fits(c, header)] or found[:1]
    return []


@cache
def _keys(column: Column) -> frozenset[str]:
    # Without its unit, "fibre" could as well be a volume or a type as a mass.
    short = [stem(column.name)] if column.unit and column.kind != "mass" else []
    return frozenset(map(_key, (column.name, *column.aliases, *short)))


@cache
def _key(header: str) -> str:
    text = plain(header)
    for spelling, usual in _SPELLINGS.items():
        text = text.replace(spelling, usual)
    return re.sub(r"[\W_]", "", text)
