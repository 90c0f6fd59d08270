"""Uploading a sheet, and mending it: its worksheet, its columns and its cells."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import filterfalse
from typing import Any

import streamlit as st

from mixlens.app.bench import Bench, remembered
from mixlens.app.edits import bound_key, button
from mixlens.app.fields import Fields, fault, grid
from mixlens.app.text import bullets, capital, complaint, complaints, literal
from mixlens.app.upload import CELL_SETTINGS, NOT_USED, Upload
from mixlens.core.findings import Finding
from mixlens.core.settings.reading import Reading
from mixlens.data.ages import sheet_row
from mixlens.errors import InputError
from mixlens.sheet.cells import as_text
from mixlens.sheet.files import worksheets
from mixlens.sheet.loaded import Sheet
from mixlens.sheet.locate import load_sheet
from mixlens.sheet.problems import Problem, SheetError, column_place
from mixlens.trained.new_mixes import NewMixes

FILE_TYPES = ["csv", "tsv", "txt", "xlsx", "xlsm", "xls"]
MOST_CELLS = 24
SETTINGS = {
    "encoding": (
        "The file's text is",
        {
            "utf-8": "UTF-8",
            "cp1252": "Western European (Windows)",
            "cp1250": "Central European (Windows)",
            "cp1251": "Cyrillic (Windows)",
            "gbk": "Chinese (GBK)",
            "utf-16": "Unicode text (UTF-16)",
        },
    ),
    "decimal": ("The decimal mark is", {".": "a point: 1.5", ",": "a comma: 1,5"}),
    "ranges": ("A range, as 2-4, is", {"midpoint": "its midpoint", "missing": "unknown"}),
    "bounds": (
        "A bound, as <5, is",
        {"limit": "its limit", "half": "half its limit", "missing": "unknown"},
    ),
}

Read = Callable[[Sheet, Reading], tuple[NewMixes, list[Problem]]]
"""Reads a sheet, and lists what the engineer should mend."""


def uploaded_sheet(bench: Bench, upload: Upload, label: str, read: Read) -> NewMixes | None:
    """Return the sheet as it reads with the corrections so far, if there is one."""

    def take(old: None, file: Any) -> str | None:
        try:
            upload.take(file.name, file.getvalue())
        except InputError as error:
            return literal(" ".join([f"{file.name} was not taken.", *complaints(error)]))
        return None

    st.file_uploader(label, FILE_TYPES, key=bound_key(f"{upload.saved.path}", None, take))
    if not upload.name:
        return None
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{literal(upload.name)}**", width="content")
        button("Put away", upload.discard, type="tertiary", icon=":material/close:")
    fields = Fields(upload.saved)
    sheet = _located(bench, upload, fields)
    if sheet is None:
        return None
    new, problems = remembered(
        lambda: read(upload.mended(sheet), upload.reading()), bench.predictor_state, upload.values
    )
    _match_columns(bench, upload, fields, new, problems)
    _correct_cells(upload, fields, sheet, new, problems)
    return new


def _located(bench: Bench, upload: Upload, fields: Fields) -> Sheet | None:
    path, reading, columns = upload.path, upload.locating(), bench.predictor.layout.columns
    names, sheet, failure = remembered(lambda: worksheets(path), path), None, None
    try:
        sheet = remembered(lambda: load_sheet(path, reading, columns), path, reading)
    except InputError as error:
        failure = error
    with grid("locating"):
        if len(names) > 1:
            chosen = sheet.worksheet if sheet else None
            fields.choice("sheet", "Worksheet", dict(zip(names, names, strict=True)), chosen)
        _settings(fields, ["encoding"], failure.details if isinstance(failure, SheetError) else ())
    if failure:
        st.error(bullets(complaints(failure)))
    return sheet


def _settings(fields: Fields, names: Sequence[str], problems: Sequence[Problem]) -> None:
    """Offer each setting that would settle a problem, or that has."""
    for name in names:
        if name in fields.values or any(problem.setting == name for problem in problems):
            fields.choice(name, *SETTINGS[name])


def _match_columns(
    bench: Bench, upload: Upload, fields: Fields, new: NewMixes, problems: list[Problem]
) -> None:
    match, headers = new.table.match, new.sheet.headers
    found = {position: name for name, own in match.positions.items() for position in own}
    names = [column.name for column in (*new.layout.columns, *bench.form.results)]
    options = {NOT_USED: "Not used"} | {n: bench.form.caption(n) for n in (*names, *found.values())}

    def choose(position: int) -> None:
        field, label = upload.field("column", position), column_place(position, headers[position])
        fields.choice(field, capital(label), options, found.get(position), placeholder="Not read")

    if of_headers := dict.fromkeys(map(complaint, filter(is_of_a_header, problems))):
        st.error(bullets(list(of_headers)))
    by_hand = {*match.unused, *map(int, upload.corrections("column"))}
    with grid("unrecognised"):
        for position in sorted(by_hand):
            choose(position)
        _settings(fields, CELL_SETTINGS, problems)
        for name in dict.fromkeys([*upload.corrections("unit"), *_units_in_doubt(new, problems)]):
            label = f"Unit of {new.table.headers.get(name, name)}"
            fields.text(upload.field("unit", name), label, placeholder="such as psi")
    with st.expander("Columns that were recognised"), grid("recognised"):
        for position in range(len(headers)):
            if position in found and position not in by_hand:
                choose(position)


def _units_in_doubt(new: NewMixes, problems: list[Problem]) -> list[str]:
    """Return the columns whose header has a wrong unit, or most of whose cells seem to."""
    slips = Counter(p.column for p in problems if p.header and Finding.UNIT_SLIP in p.message)
    slipped = [name for name, count in slips.items() if count > new.table.values[name].count() / 2]
    return [*(problem.column for problem in problems if problem.setting == "given_in"), *slipped]


def is_of_a_header(problem: Problem) -> bool:
    return problem.row is None or problem.setting == "ignore"


def _correct_cells(
    upload: Upload, fields: Fields, sheet: Sheet, new: NewMixes, problems: list[Problem]
) -> None:
    """A corrected cell keeps its field, so that it can be corrected again."""
    faults, of_rows = {}, defaultdict(list)
    for problem in filterfalse(is_of_a_header, problems):
        row, position = sheet_row(problem.row), _position(problem, new)
        if position is None:
            of_rows[complaint(problem)].append(row)
        else:
            faults[row, position] = complaint(problem)
    with grid("cells"):
        for row, position in sorted({*sorted(faults)[:MOST_CELLS], *upload.corrected_cells()}):
            field, header = upload.field("cell", f"{row},{position}"), sheet.headers[position]
            with st.container(gap=None):
                fields.text(field, f"Row {row}, {header}", as_text(sheet.cells.at[row, position]))
                if (row, position) in faults:
                    fault(faults[row, position])
    if len(faults) > MOST_CELLS:
        st.caption(f"{len(faults) - MOST_CELLS} more cells will show as these are corrected.")
    if of_rows:
        st.warning(bullets([f"{_rows(rows)}: {text}" for text, rows in of_rows.items()]))


def _position(problem: Problem, new: NewMixes) -> int | None:
    """Return the sheet's column that is at fault. A study's constant has none."""
    if problem.position is not None:
        return problem.position
    positions = new.table.match.positions.get(problem.column, [])
    return next((position for position in positions if position in new.sheet.cells), None)


def _rows(rows: list[int]) -> str:
    return f"Row {rows[0]}" + (f" and {len(rows) - 1} more" if len(rows) > 1 else "")
