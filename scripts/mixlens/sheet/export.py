"""Tables as CSV, in which users' text stays text."""

import re

import pandas as pd

_FORMULA = re.compile(r"\s*(?:[=@]|[+-](?![\d.,]*(?:e[+-]?\d+)?%?$|-*$))", re.IGNORECASE)


def inert(value: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run.

    >>> [inert(text) for text in ("=A1", "-2+3", "-2.5", "-", "$5 mix")]
    ["'=A1", "'-2+3", '-2.5', '-', '$5 mix']
    """
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def to_csv(table: pd.DataFrame) -> str:
    safe = table.apply(lambda column: column if column.dtype.kind in "iufb" else column.map(inert))
    safe = safe.set_axis([inert(name) for name in table], axis=1)
    return str(safe.to_csv(index=False, lineterminator="\n", float_format="%.10g"))
