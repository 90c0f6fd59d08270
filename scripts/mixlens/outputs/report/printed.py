"""Tables as a reader sees them: worded, rounded and with units. Every cell is finished text."""

import re
from collections.abc import Iterator, Mapping
from numbers import Real
from typing import Any, NamedTuple

import pandas as pd

from mixlens.core.schema import Feature, with_unit
from mixlens.outputs.headings import (
    FILES_ONLY,
    TARGET_UNIT,
    Heading,
    Headings,
    data,
    explanation,
    models,
    new_lab,
    replay,
    screening,
    tuning,
)
from mixlens.outputs.report.content import Content, Part, Table
from mixlens.outputs.words import (
    as_written,
    brief,
    capitalised,
    column_label,
    cut_short,
    level_label,
    number,
    span,
)

HEADINGS: dict[str, Headings] = {
    name: headings
    for module in (data, models, tuning, new_lab, replay, explanation, screening)
    for name, headings in module.TABLES.items()
}
MOST_LEVELS = 12
MOST_PLAIN_ROWS = 120

_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\ufffe\uffff]+")


class PrintedColumn(NamedTuple):
    header: str
    cells: list[str]
    holds_numbers: bool


class PrintedTable(NamedTuple):
    name: str
    caption: str
    columns: list[PrintedColumn]

    @property
    def rows(self) -> Iterator[tuple[str, ...]]:
        return zip(*(column.cells for column in self.columns), strict=True)


def printed_tables(content: Content) -> list[PrintedTable]:
    """Return the study's tables that have something to show, in the order of their numbers."""
    tables = (_printed(table, content) for table in content.tables())
    return [table for table in tables if table.columns]


def files_only(content: Content) -> list[str]:
    names = dict.fromkeys(table.name for table in content.tables())
    return [name for name in names if HEADINGS.get(name) is FILES_ONLY]


def _printed(table: Table, content: Content) -> PrintedTable:
    rows, caption, headings = table.rows, table.caption, HEADINGS.get(table.name)
    if headings is None:
        headings = {name: Heading(capitalised(name.replace("_", " "))) for name in rows}
        if len(rows) > MOST_PLAIN_ROWS:
            caption += f" These are the first {MOST_PLAIN_ROWS} of its {len(rows):,} rows."
            rows = rows.head(MOST_PLAIN_ROWS)
    columns = printed_columns(rows, headings, table.part) if headings else []
    return PrintedTable(table.key, plain(content.marked(caption)), columns)


def printed_columns(table: pd.DataFrame, headings: Headings, part: Part) -> list[PrintedColumn]:
    records = table.to_dict("records")
    columns = []
    for name, heading in headings.items():
        if name not in table:
            continue
        low, high = heading.interval or (f"{name}_low", f"{name}_high")
        codes = _model_labels(part) if heading.names_models else heading.codes
        cells = [_cell(record, name, heading, codes, part) for record in records]
        if not any(cells):
            continue
        has_interval = low in table and table[low].notna().any()
        if has_interval:
            ends = zip(cells, table[low], table[high], strict=True)
            cells = [_with_interval(cell, start, end, heading) for cell, start, end in ends]
        unit = "%" if heading.share else heading.unit.replace(TARGET_UNIT, part.schema.target.unit)
        header = with_unit(heading.words, unit) + (" [95% interval]" if has_interval else "")
        columns.append(PrintedColumn(plain(header), cells, table[name].dtype.kind in "iuf"))
    return columns


def plain(text: str) -> str:
    """Put text on one line, without the control characters that a Word file cannot hold."""
    return _UNPRINTABLE.sub(" ", text).strip()


def _cell(
    record: Mapping[Any, Any], name: str, heading: Heading, codes: Mapping[str, str], part: Part
) -> str:
    value = record[name]
    if pd.isna(value) or value == "":
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if heading.names_features:
        return plain(with_unit(column_label(value, part.schema), part.schema[value].unit))
    if heading.levels_of_feature:
        return plain(level_label(part.schema[heading.levels_of_feature], value))
    if heading.level_of:
        return _levels(value, part.schema[record[heading.level_of]])
    if heading.is_formula:
        return as_written(value)
    if heading.is_name or not isinstance(value, Real):
        return plain(codes.get(value, str(value)))
    return _rounded(record[name], heading)


def _levels(text: str, feature: Feature) -> str:
    labels = [level_label(feature, level) for level in text.split(", ")]
    return plain(", ".join(cut_short(labels, MOST_LEVELS)))


def _with_interval(cell: str, low: float, high: float, heading: Heading) -> str:
    if not low < high:
        return cell
    ends = span(low, high)
    if heading.share or heading.decimals is not None:
        ends = f"{_rounded(low, heading)} to {_rounded(high, heading)}"
    return f"{cell or 'none'} [{ends}]"


def _rounded(value: float, heading: Heading) -> str:
    if heading.share:
        return f"{100 * value:z.{heading.decimals or 0}f}"
    if heading.decimals is not None:
        return f"{value:z,.{heading.decimals}f}"
    return number(value) if heading.trailing_zeros and isinstance(value, float) else brief(value)


def _model_labels(part: Part) -> dict[str, str]:
    metrics = part.table("metrics")
    return dict(zip(metrics["model"], metrics["label"], strict=True)) if len(metrics) else {}
