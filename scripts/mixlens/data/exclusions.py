"""Rows that a study leaves out before any rule is applied: by hand, or for having no result."""

from collections.abc import Iterator

import pandas as pd

from mixlens.core.findings import Action, Finding, Findings
from mixlens.core.settings.preparation import ROW_RANGE, Preparation
from mixlens.data import mixes as steps
from mixlens.data.ages import sheet_rows
from mixlens.errors import nearest
from mixlens.recipes.common import is_among
from mixlens.sheet.units import name_key


def exclude(read: pd.DataFrame, preparation: Preparation, log: Findings) -> list[str]:
    """Leave out the rows under `exclude`, and return what is wrong with that setting."""
    problems: list[str] = []
    place = sheet_rows(read.index).to_series(index=read.index).astype("str").str.rpartition(":")
    sheet, number = place[0], place[2].astype(int)
    for exclusion in preparation.exclude:
        problems += unknown_sources(read, exclusion.sources)
        chosen = is_among(read["source"], exclusion.sources)
        for span in filter(None, map(ROW_RANGE.fullmatch, exclusion.rows)):
            first, last = int(span["first"]), int(span["last"] or span["first"])
            within = (sheet == (span["sheet"] or "")) & number.between(first, last)
            if not within.any():
                problems.append(f"`exclude` names row {span[0]}, where there is no mix.")
            chosen |= within
        log.note(Action.LEFT_OUT, Finding.EXCLUDED, chosen, "", exclusion.reason)
    return problems


def unknown_sources(read: pd.DataFrame, names: list[str]) -> Iterator[str]:
    sources = read["source"].dropna().unique()
    for name in names:
        if name_key(name) not in map(name_key, sources):
            yield f"the study names the source '{name}', which no row has.{nearest(name, sources)}"


def leave_out_untested(read: pd.DataFrame, found: steps.Mixes, log: Findings) -> None:
    layout, rows = found.layout, sheet_rows(read.index)
    unreadable = [cell.row for cell in found.table.bad_cells if layout.is_result(cell.column)]
    untested = ~layout.is_tested(read) & ~rows.isin(unreadable)
    log.note(Action.LEFT_OUT, "summary row", found.summaries[rows].set_axis(read.index), "")
    log.note(Action.LEFT_OUT, Finding.NO_RESULT, untested, layout.measured[0])
