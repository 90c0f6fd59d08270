"""What a study adds to its sheet: `constants` for columns, and `spellings` of categories."""

from contextlib import suppress
from dataclasses import replace

import pandas as pd

from mixlens.core.findings import Action, Record
from mixlens.recipes.common import map_texts
from mixlens.recipes.layout import Layout
from mixlens.sheet.grid import Cell
from mixlens.sheet.headers import Match
from mixlens.sheet.loaded import Sheet
from mixlens.sheet.problems import column_letter
from mixlens.sheet.units import name_key


def with_constants(
    sheet: Sheet, layout: Layout, match: Match, constants: dict[str, str]
) -> tuple[Sheet, dict[str, list[str]]]:
    """Write each constant into the blank cells of its column, so it is read as any cell is.

    Also return the letters of the columns that had to be added.
    """
    headers, cells, notes, added = list(sheet.headers), sheet.cells.copy(), [], {}
    for name in (column.name for column in layout.columns if column.name in constants):
        position = match.positions.get(name, [len(headers)])[0]
        if position == len(headers):
            added[name] = [f"${column_letter(position)}"]
            cells[position] = pd.Series("", cells.index, dtype=object)
            headers.append(name)
        if (blank := cells[position] == "").any():
            cells[position] = cells[position].mask(blank, _as_cell(constants[name]))
            detail = f"{constants[name]} wherever the sheet gives none"
            notes.append(Record(None, name, "constant of the study", Action.FILLED, detail))
    return replace(sheet, headers=headers, cells=cells, notes=(*sheet.notes, *notes)), added


def respelt(values: pd.DataFrame, spellings: dict[str, dict[str, list[str]]]) -> pd.DataFrame:
    """Give each level of a category its one name."""
    texts = [name for name in spellings if name in values and values[name].dtype.kind != "f"]
    return values.assign(**{name: _merged(values[name], spellings[name]) for name in texts})


def _merged(texts: pd.Series, levels: dict[str, list[str]]) -> pd.Series:
    usual = {name_key(text): level for level, more in levels.items() for text in (level, *more)}
    return map_texts(texts, lambda text: usual.get(name_key(text), text))


def _as_cell(constant: str) -> Cell:
    """A config's number has a decimal point, whatever the sheet's have."""
    with suppress(ValueError):
        return float(constant)
    return constant
