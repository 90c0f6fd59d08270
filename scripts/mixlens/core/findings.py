"""The record of every value that was filled, changed, flagged or left out."""

from typing import Literal

import pandas as pd

Action = Literal["filled", "changed", "flagged", "left out"]
COLUMNS = ["row", "column", "finding", "action", "detail"]


class Findings:
    """Collects findings. Masks are boolean series, indexed by spreadsheet row."""

    def __init__(self) -> None:
        self._records: list[tuple[object, str, str, Action, str]] = []
        self.left_out: dict[object, str] = {}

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
        rows = mask.index[mask]
        for row, *arguments in zip(rows, *(series[rows] for series in values), strict=True):
            text = detail.format(*arguments) if values else detail
            if action == "left out":
                if row in self.left_out:
                    continue  # One reason per row, so that the rows add up.
                self.left_out[row] = f"{finding}: {text}" if text else finding
            self._records.append((row, column, finding, action, text))

    def flag_column(self, finding: str, column: str, detail: str = "") -> None:
        self._records.append((None, column, finding, "flagged", detail))

    def kept(self, table: pd.DataFrame) -> pd.DataFrame:
        return table[~table.index.isin(list(self.left_out))]

    def table(self, mixes: pd.DataFrame) -> pd.DataFrame:
        """Return the findings in the order of `mixes`, those about whole columns first."""
        table = pd.DataFrame(self._records, columns=COLUMNS, dtype=object)
        row_type = "Int64" if mixes.index.dtype.kind == "i" else "str"
        table = table.astype(dict.fromkeys(COLUMNS, "str") | {"row": row_type})
        position = mixes.index.get_indexer(pd.Index(table["row"].astype(object)))
        table["source"] = table["row"].map(mixes["source"]).astype("str")
        return table.iloc[position.argsort(kind="stable")].reset_index(drop=True)
