"""Results that stand side by side, one column for each age, become one row for each age."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import pandas as pd

from mixlens.core.schema import Column
from mixlens.recipes.columns import USUAL_AGE_DAYS
from mixlens.recipes.layout import AGED_NAME, aged_column
from mixlens.sheet.headers import match_headers
from mixlens.sheet.problems import column_letter
from mixlens.sheet.units import find_unit, plain

_NUMBER = r"(?P<days>\d+(?:\.\d+)?)"
_AGE_IN_HEADER = (
    re.compile(rf"(?:(?<![a-z])(?:at|after) |@ ?)?(?<![\d.]){_NUMBER}[ _-]?(?:days?|d)(?![a-z])"),
    re.compile(rf"(?<![a-z])(?:day|d)[ _-]?{_NUMBER}(?![\d.])"),
    re.compile(rf"(?<=[a-z'][a-z])[ _,@-]*{_NUMBER}(?=$| ?[(\[_]| mpa| psi)"),
)
_USUAL_AGES = (1, 3, 7, 14, 21, 28, 56, 90, 91, 180, 365)


def sheet_rows(index: pd.Index) -> pd.Index:
    """Return the user's row of each test.

    >>> sheet_rows(pd.Index(["12@7d", "12@28d", "13"])).tolist()
    [12, 12, 13]
    """
    if index.dtype.kind == "i":
        return index
    rows = index.str.replace(r"@[\d.]+d$", "", regex=True)
    return rows.astype(int) if rows.str.isdigit().all() else rows


def aged_headers(
    headers: list[str], free: Iterable[int], columns: Sequence[Column]
) -> dict[Column, list[str]]:
    """Find headers such as "7-day strength", and return a column for each, with its letters."""
    results = [replace(column, required=False) for column in columns if column.by_age]
    found: dict[Column, list[str]] = {}
    for position in free if results else ():
        if not (split := _without_age(headers[position])):
            continue
        rest, days = split
        named = list(match_headers([rest], results, {}).positions)
        if not named and (not rest or find_unit(rest)):
            named = [results[0].name]  # In a mix sheet, "7 days" alone is the usual strength.
        for column in (column for column in results if column.name in named[:1]):
            found.setdefault(aged_column(column, days), []).append(f"${column_letter(position)}")
    return found


def _without_age(header: str) -> tuple[str, float] | None:
    text = plain(header)
    for rule in _AGE_IN_HEADER:
        if found := rule.search(text):
            days = float(found["days"])
            # "Strength 1" and "Strength 3" are replicates, where "fc7" is an age.
            if rule is _AGE_IN_HEADER[-1] and (days not in _USUAL_AGES or days < 7):
                return None
            rest = f"{text[: found.start()]} {text[found.end() :]}"
            rest = re.sub(r"\(\s*\)|\[\s*\]", "", rest.replace("_", " "))
            return " ".join(rest.split()).strip(" ,-/:"), days
    return None


def stack(mixes: pd.DataFrame, measured: Sequence[str]) -> pd.DataFrame:
    """Give each age of a row its own row. Results without an age in their name keep `age_days`."""
    aged = {name: found for name in mixes if (found := AGED_NAME.fullmatch(str(name)))}
    if not aged or "age_days" not in mixes:
        return mixes
    base = mixes.drop(columns=list(aged))
    results = [name for name in measured if name in base]
    own_age = base["age_days"].fillna(USUAL_AGE_DAYS)
    tests = [base[results].assign(age_days=own_age).dropna(subset=results, how="all")]
    for name, found in aged.items():
        result = mixes[name].dropna().to_frame(f"{found['property']}_{found['unit']}")
        tests.append(result.assign(age_days=float(found["days"])))
    by_test = pd.concat(tests).rename_axis("row").groupby(["row", "age_days"])
    table = by_test.last().reset_index("age_days")
    stacked = base.drop(columns=table.columns).join(table)[base.columns]
    if not stacked.index.is_unique:
        ages = stacked["age_days"].map("@{:g}d".format, na_action="ignore").fillna("")
        stacked.index = pd.Index(stacked.index.astype("str") + ages.to_numpy(str), name="row")
    return stacked
