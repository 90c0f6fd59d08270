"""A user's own mixes, read for a trained model by the code that read its training data."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self, TypeAlias

import pandas as pd

from mixlens.core.findings import Action, Finding, Findings, Record
from mixlens.core.settings.preparation import Preparation
from mixlens.core.settings.reading import Reading
from mixlens.data import mixes as steps
from mixlens.data.ages import sheet_rows
from mixlens.data.checks import check_mixes
from mixlens.errors import InputError, unknown
from mixlens.recipes.layout import Layout, layouts, study_recipe
from mixlens.sheet.header_units import stated_unit
from mixlens.sheet.headers import LETTER, find_text
from mixlens.sheet.loaded import Sheet
from mixlens.sheet.locate import load_sheet
from mixlens.sheet.problems import Problem
from mixlens.sheet.table import Table
from mixlens.sheet.units import plain
from mixlens.trained.coverage import NOTE, Coverage, earlier_answers
from mixlens.trained.saved import SavedModel

MixTable: TypeAlias = str | Path | pd.DataFrame | Sheet
CARRIED_OVER = {"ranges", "bounds", "missing"}
"""Cells mean what they meant in training. Other reading settings belong to one file."""


@dataclass(frozen=True)
class NewMixes:
    """`mixes` has every row as it was entered, and `imputed` those that can be predicted.

    A row with a problem gets no number, and a problem without a row stops them all. A row with
    a doubt gets one, outside the domain. `unusual` rows are merely named.
    """

    sheet: Sheet
    layout: Layout
    table: Table
    mixes: pd.DataFrame
    imputed: pd.DataFrame
    problems: list[Problem]
    doubts: list[Problem]
    unusual: list[Problem]
    out_of_scope: dict[object, str]
    unused_headers: list[str]
    notes: list[str]

    def checked(self) -> Self:
        if self.problems:
            raise InputError(self.sheet.path, *map(located, self.problems))
        return self


def located(problem: Problem) -> str:
    """Put the row and the column before a message that lacks them, as a bad cell's has them."""
    if problem.row is None or problem.position is not None:
        return str(problem)
    column = f", column {problem.header}" if problem.header else ""
    return f"row {problem.row}{column}: {problem}"


class MixReader:
    def __init__(self, saved: SavedModel, reading: Reading) -> None:
        self._saved, preparation = saved, saved.preparation
        this_file = Reading.model_validate(preparation.model_dump(include=CARRIED_OVER))
        by_text = {
            name: headers
            for name, headers in steps.named_columns(preparation).items()
            if headers and not any(map(LETTER.fullmatch, headers))  # Letters belong to one file.
        }
        sheet_units = next(iter(saved.properties.values())).schema.sheet_units
        changes = {
            "categorical": [name for name in saved.mixes if saved.mixes[name].dtype.kind != "f"],
            "units": sheet_units | preparation.units,
            "source": None,
            "mix": None,
        }
        given = reading.model_dump(exclude_unset=True)
        self.preparation = preparation.model_copy(update=this_file.model_dump() | given | changes)
        self._training_headers = by_text
        self._training_units = preparation.given_in
        self._training_ignored = [text for text in preparation.ignore if not LETTER.fullmatch(text)]
        self._layouts = layouts(self.preparation)
        known = [column.name for form in self._layouts for column in form.columns]
        named = [name for name in reading.columns if not self._layouts[0].is_result(name)]
        if problems := list(unknown("column", named, known)):
            raise InputError("columns", *problems)

    def read(self, mixes: MixTable, tested: bool = False) -> NewMixes:
        """Raises only if no table is found. `tested` mixes need results, and may share controls."""
        sheet = self._load(mixes)
        found = self._match(sheet, tested)
        layout = next(form for form in self._layouts if form.engineered == found.layout.engineered)
        table, log = found.table, Findings()
        values = table.values if tested else table.values.drop(columns=_results(found))
        # One mix's answer must not depend on the source of the row above it.
        entered = steps.complete(values, layout, log, in_blocks=False)
        bad_cells = [p for p in table.bad_cells if tested or not found.layout.is_result(p.column)]
        coverage = Coverage(self._saved, self.preparation, found)

        telling = [column.name for column in layout.inputs if not column.blank_is_zero]
        rows = sheet_rows(entered.index)
        faulty = rows.isin([problem.row for problem in bad_cells]) | bool(table.problems)
        empty = entered[telling].isna().all(axis=1) & ~faulty
        log.note(Action.LEFT_OUT, "the row holds no mix", empty, "")
        candidates = log.kept(entered[~faulty])
        gaps = list(coverage.gaps(candidates))
        candidates = candidates[~candidates.index.isin([problem.row for problem in gaps])]

        imputed = steps.impute(candidates, layout, self.preparation, log)
        if not tested:
            imputed = self._with_controls(imputed, entered, found, log)
            lacking = list(coverage.lacking_controls(imputed))
            imputed, gaps = imputed.drop([problem.row for problem in lacking]), gaps + lacking
        checks = Findings()
        reference = self._saved.mixes if layout == self._saved.layout else None
        check_mixes(log.kept(candidates), layout, self.preparation, checks, reference)
        notes = list(coverage.notes(entered, [*table.notes, *log.records]))
        if earlier := earlier_answers(sheet):
            notes.append(f"Not used, being an earlier answer: {', '.join(map(repr, earlier))}.")
        return NewMixes(
            sheet,
            layout,
            table,
            entered,
            imputed,
            problems=[*table.problems, *bad_cells, *gaps],
            doubts=[
                *as_problems(checks.slips, table, self.preparation),
                *coverage.doubts(candidates),
            ],
            unusual=list(as_problems(checks.unusual, table, self.preparation)),
            out_of_scope=log.left_out,
            unused_headers=found.unused_headers,
            notes=notes,
        )

    def _with_controls(
        self, mixes: pd.DataFrame, entered: pd.DataFrame, found: steps.Mixes, log: Findings
    ) -> pd.DataFrame:
        """Give a mix that states no control's strength that of a control row in its sheet."""
        recipe = study_recipe(self.preparation)
        results, control = found.table.values.get(recipe.measured), recipe.control_column
        if results is None or not control or control not in mixes or not mixes[control].hasnans:
            return mixes
        pairing, with_results = Findings(), mixes.assign(**{recipe.measured: results})
        paired = steps.pair(with_results, entered, found.layout, self.preparation, pairing)
        controls = [
            record.row for record in pairing.records if record.finding == Finding.CONTROL_MIX
        ]
        only_a_control = mixes.index.isin(controls) & mixes[control].isna()
        only_a_control &= with_results[recipe.measured].notna()
        log.note(Action.LEFT_OUT, Finding.CONTROL_MIX, only_a_control, "")
        return log.kept(mixes.assign(**{control: mixes[control].fillna(paired[control])}))

    def _load(self, mixes: MixTable) -> Sheet:
        if isinstance(mixes, Sheet):
            return mixes
        if not isinstance(mixes, pd.DataFrame):
            columns = self._training_headers | self.preparation.columns
            reading = self.preparation.model_copy(update={"columns": columns})
            return load_sheet(Path(mixes), reading, [c for f in self._layouts for c in f.columns])
        if mixes.empty:
            raise InputError("the table", "it has no rows.")
        return Sheet.of(Path("the table"), mixes.set_axis(range(2, len(mixes) + 2)))

    def _match(self, sheet: Sheet, tested: bool) -> steps.Mixes:
        """Take the study's own headers where this file has them, and the usual ones elsewhere."""
        columns = {
            name: present
            for name, texts in self._training_headers.items()
            if (present := [text for text in texts if find_text(sheet.headers, text)])
        }
        units = {
            name: unit
            for name, unit in self._training_units.items()
            if name not in self.preparation.columns
            and any(_keeps_unit(sheet, text, name) for text in columns.get(name, ()))
        }
        sources = columns.get("source") or [h for h in sheet.headers if h.casefold() == "source"]
        notes = [header for header in sheet.headers if header.startswith(NOTE)]
        ignored = [*self.preparation.ignore, *self._training_ignored, *earlier_answers(sheet)]
        changes = {
            "source": next(iter(sources), None),  # A custom study reads none unless it is named.
            "columns": columns | self.preparation.columns,
            "given_in": units | self.preparation.given_in,
            "ignore": [*ignored, *notes],
        }
        own = self.preparation.model_copy(update=changes)
        forms = [_as_asked(form, tested) for form in layouts(own)]
        found = steps.read_mixes(sheet, own, forms)
        if tested:
            found.table.problems += steps.lacking_results(found)
        else:  # Results are recognised only so that they are not taken for anything else.
            problems = found.table.problems
            found.table.problems = [p for p in problems if not found.layout.is_result(p.column)]
        return found


def _keeps_unit(sheet: Sheet, trained: str, name: str) -> bool:
    """A column's usual header means its usual unit, and one that states another means that."""
    header = sheet.headers[find_text(sheet.headers, trained)[0]]
    stated = stated_unit(header)
    has_no_unit = not stated or stated.text == "-"
    return name not in (header, trained) and (has_no_unit or plain(header) == plain(trained))


def _as_asked(layout: Layout, tested: bool) -> Layout:
    """Fix each column's type as in training. An untested mix needs no result."""
    columns = (
        replace(c, numeric=True, required=c.required and (tested or not layout.is_result(c.name)))
        for c in layout.columns
    )
    return replace(layout, columns=tuple(columns))


def _results(found: steps.Mixes) -> list[str]:
    return [name for name in found.table.values if found.layout.is_result(name)]


def as_problems(records: list[Record], table: Table, preparation: Preparation) -> Iterator[Problem]:
    recipe = study_recipe(preparation)
    labels = {f.name: f.about for f in recipe.inputs} | {c.name: c.about for c in recipe.columns}
    for record in records:
        header = table.headers.get(record.column, "")
        reason = record.reason
        if record.column and not header:  # A ratio, or a result of one of several ages.
            label = labels.get(record.column) or record.column
            reason = f"{record.finding}: {label} {record.detail}"
        yield Problem(reason, column=record.column, header=header, row=record.row)
