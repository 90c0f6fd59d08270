"""The record of every value that was filled, changed, flagged or left out."""

from enum import StrEnum
from typing import NamedTuple

import pandas as pd


class Action(StrEnum):
    FILLED = "filled"
    CHANGED = "changed"
    FLAGGED = "flagged"
    LEFT_OUT = "left out"


class Finding(StrEnum):
    """The findings that code acts on. One that is only shown to a reader may be any text."""

    CONTROL_MIX = "control mix"
    OTHER_AGE = "other age"
    NO_RESULT = "no result"
    EXCLUDED = "excluded by the study"
    REPEAT = "repeat"
    COLUMN_NOT_USED = "column not used"
    NEARLY_THE_TARGET = "input is nearly the target"
    FALLS_WITH_AGE = "strength falls with age"
    UNUSUAL = "implausible value"
    NOT_A_CUBIC_METRE = "far from a cubic metre"
    UNIT_SLIP = "likely unit slip"
    IMPOSSIBLE = "no real mix has this"
    REPLACEMENT_DISAGREES = "replacement disagrees with the masses"


LIKELY_SLIPS = frozenset({Finding.UNIT_SLIP, Finding.IMPOSSIBLE, Finding.REPLACEMENT_DISAGREES})
"""The row is probably not what its author meant. Any other flag marks what is merely unusual."""


class Record(NamedTuple):
    """One finding. It has no `row` if it is about a whole column, or the whole sheet."""

    row: object
    column: str
    finding: str
    action: Action
    detail: str

    @property
    def is_slip(self) -> bool:
        return self.finding in LIKELY_SLIPS

    @property
    def reason(self) -> str:
        return f"{self.finding}: {self.detail}" if self.detail else str(self.finding)


class Findings:
    """Collects findings. Masks are boolean series, indexed by spreadsheet row."""

    def __init__(self) -> None:
        self.records: list[Record] = []
        self.left_out: dict[object, str] = {}

    def add(self, *records: Record) -> None:
        for record in records:
            if record.action == Action.LEFT_OUT:
                if record.row in self.left_out:
                    continue  # One reason per row, so that the rows add up.
                self.left_out[record.row] = record.reason
            self.records.append(record)

    def note(
        self,
        action: Action,
        finding: str,
        mask: pd.Series,
        column: str,
        detail: str = "",
        *values: pd.Series,
    ) -> None:
        """Record the masked rows. Each row's `values` fill the braces in `detail`."""
        if not mask.any():
            return
        rows = mask.index[mask]
        for row, *arguments in zip(rows, *(series[rows] for series in values), strict=True):
            text = detail.format(*arguments) if values else detail
            self.add(Record(row, column, finding, action, text))

    def flag_column(self, finding: str, column: str, detail: str = "") -> None:
        self.add(Record(None, column, finding, Action.FLAGGED, detail))

    @property
    def slips(self) -> list[Record]:
        return [record for record in self.records if record.is_slip]

    @property
    def unusual(self) -> list[Record]:
        return [r for r in self.records if r.action == Action.FLAGGED and not r.is_slip]

    def kept(self, table: pd.DataFrame) -> pd.DataFrame:
        return table[~table.index.isin(list(self.left_out))]

    def table(self, mixes: pd.DataFrame) -> pd.DataFrame:
        """Return the findings in the order of `mixes`, those about whole columns first."""
        texts = [(row, *map(str, rest)) for row, *rest in self.records]
        table = pd.DataFrame(texts, columns=Record._fields, dtype=object)
        row_type = "Int64" if mixes.index.dtype.kind == "i" else "str"
        table = table.astype(dict.fromkeys(Record._fields, "str") | {"row": row_type})
        position = mixes.index.get_indexer(pd.Index(table["row"].astype(object)))
        table["source"] = table["row"].map(mixes["source"]).astype("str")
        return table.iloc[position.argsort(kind="stable")].reset_index(drop=True)
