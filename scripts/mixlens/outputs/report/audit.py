"""The audit in short: thousands of findings as a few tables that a reader can act on."""

from collections.abc import Iterable, Iterator
from itertools import groupby

import pandas as pd

from mixlens.core.findings import Action, Finding
from mixlens.outputs.headings import ROWS, Heading, Headings
from mixlens.outputs.report.content import Content
from mixlens.outputs.report.printed import PrintedTable, printed_columns

HEADINGS: Headings = {
    "source": Heading("Lab"),
    "reason": Heading("Reason"),
    "finding": Heading("Finding"),
    "columns": Heading("Columns"),
    "rows": ROWS,
    "which": Heading("Which"),
    "example": Heading("For example"),
}


def flags_in_use(audit: pd.DataFrame) -> pd.DataFrame:
    return audit[(audit["action"] == Action.FLAGGED) & audit["in_use"]]


def excluded_by_hand(audit: pd.DataFrame) -> pd.DataFrame:
    excluded = audit[audit["finding"] == Finding.EXCLUDED].rename(columns={"detail": "reason"})
    reasons = excluded.groupby("reason", as_index=False, sort=False)
    return reasons.agg(rows=("row", "nunique"), which=("row", row_ranges))


def audit_tables(content: Content) -> Iterator[PrintedTable]:
    audit = content.audit.fillna({"source": ""})
    mended = audit[audit["action"].isin([Action.FILLED, Action.CHANGED]) & audit["in_use"]]
    whole = audit[audit["row"].isna()]
    digests = {
        "flags": (
            "Every flag on a row in use, by lab. The rows are kept, and are numbered as in the "
            "spreadsheet. Check them against their papers.",
            _digest(flags_in_use(audit).sort_values("source", kind="stable"), "source", "finding"),
        ),
        "excluded": ("The rows that the study excludes by hand.", excluded_by_hand(audit)),
        "mended": (
            "Values that were filled in or changed in the rows in use.",
            _digest(mended, "finding").drop(columns="which"),
        ),
        "columns": (
            "Findings about whole columns.",
            _digest(whole, "finding").drop(columns=["rows", "which"]),
        ),
    }
    for name, (caption, table) in digests.items():
        if len(table):
            yield PrintedTable(
                f"audit-{name}", caption, printed_columns(table, HEADINGS, content.first)
            )


def row_ranges(rows: Iterable[object]) -> str:
    """
    >>> row_ranges([2, 3, 4, 9]), row_ranges(["RHA:7", "RHA:8", "WSA:9", "12@7d"])
    ('2-4, 9', 'RHA:7-8, WSA:9, 12@7d')
    """
    names = list(dict.fromkeys(map(str, rows)))

    def run(place: int) -> object:
        sheet, _, row = names[place].rpartition(":")
        return (sheet, int(row) - place) if row.isdecimal() else place

    ranges = []
    for _, places in groupby(range(len(names)), run):
        first, *others = (names[place] for place in places)
        ranges.append(f"{first}-{others[-1].rpartition(':')[2]}" if others else first)
    return ", ".join(ranges)


def _digest(findings: pd.DataFrame, *by: str) -> pd.DataFrame:
    return findings.groupby(list(by), as_index=False, sort=False).agg(
        columns=("column", lambda columns: ", ".join(columns.unique())),
        rows=("row", "nunique"),
        which=("row", row_ranges),
        example=("detail", "first"),
    )
