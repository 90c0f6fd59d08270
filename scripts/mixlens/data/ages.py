"""Results that stand side by side, one column for each age, become one row for each age."""

import re
from collections.abc import Collection, Iterator
from itertools import chain

import pandas as pd

from mixlens.core.findings import Action, Findings, Record
from mixlens.core.schema import Column
from mixlens.recipes.columns import USUAL_AGE_DAYS
from mixlens.recipes.layout import AGED_NAME, Layout, aged_column
from mixlens.sheet.headers import Match, match_headers
from mixlens.sheet.problems import Problem, column_letter
from mixlens.sheet.units import Dimension, find_unit, plain

_COUNT = r"(?P<count>\d+(?:\.\d+)?)"
_PERIOD = r"(?P<unit>days?|d|hours?|hrs?|h|weeks?|wks?|months?|years?|yrs?)"
_AGE_IN_HEADER = (
    re.compile(rf"(?:\b(?:at|after) |@ ?)?(?<![\d.]){_COUNT}(?:th)?[ -]?{_PERIOD}(?![a-z])"),
    re.compile(rf"(?:\b(?:at|on) )?\b(?:day|d)[ -]?{_COUNT}(?![\d.])"),
    # With no word for days, only a usual age counts: "Strength 3" is a replicate.
    re.compile(r"(?<=[a-z])[ ,@-]*(?P<count>7|14|21|28|56|90|91|180|365)(?=$| ?[(\[]| [a-z])"),
)


def sheet_row(test: object) -> int:
    """
    >>> sheet_row("12@7d"), sheet_row(12)
    (12, 12)
    """
    return int(str(test).partition("@")[0])


def sheet_rows(index: pd.Index) -> pd.Index:
    """Return the user's row of each test.

    >>> sheet_rows(pd.Index(["12@7d", "12@28d", "13"])).tolist()
    [12, 12, 13]
    """
    if index.dtype.kind == "i":
        return index
    rows = index.str.replace(r"@[\d.]+d$", "", regex=True)
    return rows.astype(int) if rows.str.isdigit().all() else rows


def for_each_test(records: list[Record], tests: pd.Index) -> Iterator[Record]:
    """What was found of a spreadsheet row holds for each of its ages."""
    by_row = tests.groupby(sheet_rows(tests))
    for record in records:
        yield from (record._replace(row=test) for test in by_row.get(record.row, [record.row]))


def aged_headers(match: Match, layout: Layout, named: Collection[str]) -> dict[Column, list[str]]:
    """Find headers such as "7-day strength", and return a column for each, with its letters."""
    results = [column for column in layout.columns if column.by_age]
    unaged = (match.positions.get(c.name, []) for c in results if c.name not in named)
    found: dict[Column, list[str]] = {}
    for position in sorted(chain(match.unused, *unaged)) if results else ():
        column = _aged_result(match.headers[position], results)
        if column and column.name not in named:
            found.setdefault(column, []).append(f"${column_letter(position)}")
    if "age_days" not in match.positions:  # A result without an age is then at the usual one.
        for result in results:
            for position in match.positions.get(result.name, []):
                rivals = found.get(aged_column(result, USUAL_AGE_DAYS), [])
                if rivals and not _aged_result(match.headers[position], results):
                    rivals.append(f"${column_letter(position)}")
    return found


def rival_ages(aged: dict[Column, list[str]]) -> list[Problem]:
    return [
        Problem(
            f"the columns {' and '.join(letter[1:] for letter in letters)} could each be "
            f"`{column.name}`.",
            f"Choose one, as in `columns: {{{column.name}: {letters[0]}}}`, and list the "
            "other under `ignore`.",
            "columns",
            column.name,
        )
        for column, letters in aged.items()
        if len(letters) > 1
    ]


def split_age(header: str) -> tuple[float | None, str]:
    """Return the age that a header states, in days, and the rest of its words.

    >>> split_age("Strength at 12 h (MPa)"), split_age("Cube 3")
    ((0.5, 'strength (mpa)'), (None, 'cube 3'))
    """
    text = plain(header).replace("_", " ")
    found = next(filter(None, (rule.search(text) for rule in _AGE_IN_HEADER)), None)
    if not found:
        return None, text
    unit = find_unit(found.groupdict().get("unit", ""))
    days = float(found["count"]) * (unit.factor if unit else 1)
    rest = re.sub(r"\(\s*\)|\[\s*\]", "", f"{text[: found.start()]} {text[found.end() :]}")
    return days, " ".join(rest.replace(":", " ").split()).strip(" ,-/")


def _aged_result(header: str, results: list[Column]) -> Column | None:
    days, rest = split_age(header)
    if days is None:
        return None
    names = match_headers([rest], results, {}).positions
    result = next((column for column in results if column.name in names), None)
    if not result and (not rest or _is_a_stress(rest)):
        result = results[0]  # In a mix sheet, "7 days" alone is the usual strength.
    return result and aged_column(result, days)


def _is_a_stress(text: str) -> bool:
    unit = find_unit(text.strip("()[]"))
    return unit is not None and unit.dimension == Dimension.STRESS


def stack(mixes: pd.DataFrame, layout: Layout, log: Findings) -> pd.DataFrame:
    """Give each age of a row its own row. Results without an age in their name keep `age_days`."""
    aged = {name: found for name in mixes if (found := AGED_NAME.fullmatch(str(name)))}
    if not aged or "age_days" not in mixes:
        return mixes
    base = mixes.drop(columns=list(aged))
    results = [name for name in layout.measured if name in base]
    for column in (column for column in layout.columns if column.by_age and column.name in base):
        if (base[column.name].notna() & base["age_days"].isna()).any():
            log.add(Record(None, column.name, "age not stated", Action.FILLED, "taken as 28 days"))
    own_age = base["age_days"].fillna(USUAL_AGE_DAYS)
    tests = [base[results].assign(age_days=own_age).dropna(subset=results, how="all")]
    for name, found in aged.items():
        result = mixes[name].dropna().to_frame(f"{found['property']}_{found['unit']}")
        tests.append(result.assign(age_days=float(found["days"])))
    by_test = pd.concat(tests).rename_axis("row").groupby(["row", "age_days"])
    # A row's own age may be one that has a column too. There are then two readings of it.
    table = by_test.mean().reset_index("age_days")
    stacked = base.drop(columns=table.columns).join(table)[base.columns]
    if not stacked.index.is_unique:
        ages = stacked["age_days"].map("@{:g}d".format, na_action="ignore").fillna("")
        stacked.index = pd.Index(stacked.index.astype("str") + ages.to_numpy(str), name="row")
    return stacked
