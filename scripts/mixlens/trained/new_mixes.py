"""A user's own mixes, read for a trained model by the code that read its training data."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from mixlens.core.findings import Findings
from mixlens.core.settings.preparation import Auditing, Preparation
from mixlens.core.settings.reading import Reading
from mixlens.data import mixes as steps
from mixlens.data.audit import check_mixes
from mixlens.errors import InputError, unknown
from mixlens.recipes.layout import Layout, layouts, study_recipe
from mixlens.sheet.headers import LETTER, find_text
from mixlens.sheet.locate import Sheet, load_sheet
from mixlens.sheet.units import name_key
from mixlens.trained.saved import SavedModel

MAX_TRIALS = 200
EXPECTED_IN_TRIALS = ("control mix", "other age")

SIGNS_OF_A_MISREAD = ("likely unit slip", "replacement disagrees with the masses")
LENIENT = Auditing(replacement_gap=2)
MixTable: TypeAlias = str | Path | pd.DataFrame


@dataclass(frozen=True)
class NewMixes:
    """`mixes` has every column of the layout, and `sheet` the cells as the user gave them."""

    sheet: Sheet
    layout: Layout
    mixes: pd.DataFrame


class MixReader:
    def __init__(self, saved: SavedModel, reading: Reading) -> None:
        """Cells mean what they meant in training, unless `reading` says otherwise."""
        self._saved, trained = saved, saved.manifest.study
        text = [name for name in saved.mixes if saved.mixes[name].dtype.kind != "f"]
        this_file = Reading(
            ranges=trained.ranges, bounds=trained.bounds, missing=trained.missing
        ).model_dump() | reading.model_dump(exclude_unset=True)
        by_text = {
            name: headers
            for name, headers in steps.named_columns(trained).items()
            if not any(map(LETTER.fullmatch, headers or ()))  # Letters belong to one file.
        }
        changes = {"categorical": text, "columns": by_text | reading.columns, "source": None}
        units = saved.manifest.features.sheet_units | trained.units
        self.study = trained.model_copy(update=this_file | changes | {"units": units})
        known = [column.name for form in layouts(self.study) for column in form.columns]
        if problems := list(unknown("column", reading.columns, known)):
            raise InputError("columns", *problems)

    def read(self, source: MixTable, tested: bool = False) -> NewMixes:
        forms = {self._as_asked(form, tested): form for form in layouts(self.study)}
        if isinstance(source, pd.DataFrame):
            if source.empty:
                raise InputError("the table", "it has no rows.")
            sheet = Sheet.of(Path("the table"), source.set_axis(range(2, len(source) + 2)))
        else:
            sheet = load_sheet(
                Path(source), self.study, [c for form in forms for c in form.columns]
            )
        found = steps.read_mixes(sheet, self._with_headers(sheet.headers), list(forms))
        if problems := found.table.problems_in(sheet.cells.index):
            raise InputError(sheet.path, *problems)
        layout = forms[found.layout]
        return NewMixes(sheet, layout, steps.complete(found.table.values, layout, Findings()))

    def features(self, new: NewMixes, log: Findings) -> pd.DataFrame:
        """Return the features of the mixes in scope. `log` says why any others are not."""
        telling = [column.name for column in new.layout.inputs if not column.blank_is_zero]
        log.note("left out", "the row holds no mix", new.mixes[telling].isna().all(axis=1), "")
        mixes = steps.impute(log.kept(new.mixes), new.layout, self.study, log)
        features = self._as_spelt_in_training(steps.fuse(mixes, new.layout, self.study))
        if control := study_recipe(self.study).relative_to:
            column = control if new.layout.engineered else "control_strength_mpa"
            lacking = features.index[features[control].isna()]
            if len(lacking):
                problems = (f"row {row} needs `{column}`." for row in lacking)
                raise InputError(new.sheet.path, *problems)
        return features

    def doubts(self, new: NewMixes) -> pd.Series:
        """Return, for each mix that may not be what its author meant, the reason."""
        log = Findings()
        check_mixes(new.mixes, new.layout, self.study, LENIENT, log)
        found = log.table(new.mixes)
        found = found[found["finding"].isin(SIGNS_OF_A_MISREAD)]
        return (found["column"] + ": " + found["detail"]).groupby(found["row"]).first()

    def trials(self, source: MixTable) -> pd.DataFrame:
        """Return the features and results of tested mixes. None may be dropped unnoticed."""
        new, log = self.read(source, tested=True), Findings()
        measured = new.mixes[list(new.layout.measured)]
        log.note("left out", "no result", measured.isna().any(axis=1), "")
        mixes = steps.impute(log.kept(new.mixes), new.layout, self.study, log)
        mixes = steps.select(mixes.assign(burning_condition=None), new.layout, self.study, log)
        features = self._as_spelt_in_training(steps.fuse(mixes, new.layout, self.study))
        target = features[self._saved.manifest.features.target.name]
        log.note("left out", "no result", target.isna(), "")
        low, high = self._saved.features[target.name].agg(["min", "max"])
        floor = low / 3 if low > 0 else low - (high - low)
        absurd = ~target.between(floor, high + (high - low))
        detail = f"{{:.3g}} against {low:.3g} to {high:.3g}. Check the test and its unit"
        log.note("left out", "result far from all the data", absurd, "", detail, target)
        problems = [
            f"row {row} cannot serve as a trial mix ({reason})."
            for row, reason in log.left_out.items()
            if not reason.startswith(EXPECTED_IN_TRIALS)
        ]
        if not problems and not 0 < len(features) <= MAX_TRIALS:
            problems.append(f"there are {len(features)} trial mixes. Give 1 to {MAX_TRIALS}.")
        if problems:
            raise InputError(new.sheet.path, *problems)
        return features

    def _as_asked(self, layout: Layout, tested: bool) -> Layout:
        """Fix each column's type as in training. An untested mix needs no result."""
        wanted = (c for c in layout.columns if tested or c.name not in layout.measured)
        return replace(layout, columns=tuple(replace(c, numeric=True) for c in wanted))

    def _with_headers(self, headers: list[str]) -> Preparation:
        """Keep the study's own headers where this file has them, and the usual ones elsewhere."""
        columns = {
            name: found
            for name, texts in self.study.columns.items()
            if (found := [text for text in texts or () if find_text(headers, text)]) or not texts
        }
        return self.study.model_copy(update={"columns": columns})

    def _as_spelt_in_training(self, features: pd.DataFrame) -> pd.DataFrame:
        for name, seen in self._saved.features.select_dtypes(exclude="number").items():
            spelling = {name_key(level): level for level in seen.dropna().unique()}
            usual = features[name].fillna("").map(name_key).map(spelling).astype("str")
            features[name] = usual.fillna(features[name])
        return features
