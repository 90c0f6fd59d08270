"""What a sheet lacks of the columns that a model uses, and what it has that the model ignores."""

import re
from collections import defaultdict
from collections.abc import Iterator

import pandas as pd

from mixlens.core.findings import Action, Record
from mixlens.core.schema import NOT_STATED, Column
from mixlens.core.settings.preparation import Preparation
from mixlens.data import mixes as steps
from mixlens.data.ages import sheet_rows
from mixlens.recipes.layout import study_recipe
from mixlens.sheet.loaded import Sheet
from mixlens.sheet.problems import Problem
from mixlens.sheet.purposes import may_be_an_amount, purpose_of, states_a_mass
from mixlens.trained.saved import SavedModel

NEARLY_ALWAYS = 0.8
"""The share of the data's mixes above which a sheet without a material has likely forgotten it."""
NOTE = "Note: "
"""A column under such a header is the user's own, and is never read, whatever it says."""
_ANSWER = re.compile(
    r"(prediction|lower|upper)(_mpa)?|volume_m3|co2_kg_m3|cost_per_m3|chance|"
    r"in_domain|why|nearest|interval_for"
)
_SOME_AMOUNT = r"[0.,]*[1-9][\d.,]* ?\D*3?"


def earlier_answers(sheet: Sheet) -> list[str]:
    """Return the headers that a command added to this sheet. A predicted slump is no result."""
    headers = sheet.headers
    predicted = [h for h in headers if f"{h}_lower" in headers and f"{h}_upper" in headers]
    if not predicted and "in_domain" not in headers:
        return []
    own = {f"{name}{end}" for name in predicted for end in ("", "_lower", "_upper", "_in_domain")}
    return [header for header in headers if header in own or _ANSWER.fullmatch(header)]


class Coverage:
    def __init__(self, saved: SavedModel, preparation: Preparation, found: steps.Mixes) -> None:
        self._saved, self._found = saved, found
        self._recipe = study_recipe(preparation)
        self._given = set(found.table.values)
        self._schemas = [own.schema for own in saved.properties.values()]
        self._absent = self._absent_materials()

    def gaps(self, mixes: pd.DataFrame) -> Iterator[Problem]:
        """Find the masses that a mix cannot do without."""
        for column in self._found.layout.inputs:
            if column.required and column.kind == "mass":
                yield from self._at(mixes[column.name].isna(), column, f"{column.about} is needed.")
                if not column.may_be_zero:
                    none = mixes[column.name] == 0
                    yield from self._at(none, column, f"{column.about} must be more than 0.")

    def lacking_controls(self, mixes: pd.DataFrame) -> Iterator[Problem]:
        layout = self._found.layout
        if self._recipe.relative_to:
            name = self._recipe.relative_to if layout.engineered else self._recipe.control_column
            column = next(column for column in layout.inputs if column.name == name)
            message, advice = "The strength of the control is needed.", f"Give it as `{name}`."
            yield from self._at(mixes[name].isna(), column, message, advice)

    def doubts(self, mixes: pd.DataFrame) -> Iterator[Problem]:
        """A material without a column counts as none, which is wrong if it was overlooked."""
        for column, share in self._absent.items():
            if share > NEARLY_ALWAYS:
                message = f"no column gives the {_lower(column)}, which most mixes in the data have"
                advice = f"(add `{column.name}`, with 0 for none)"
                yield from self._at(pd.Series(True, mixes.index), column, message, advice)
        for header, cells in self._found.unread.astype("str").items():
            if self._may_be_a_material(str(header)):
                amounts = cells.str.fullmatch(_SOME_AMOUNT)[sheet_rows(mixes.index)]
                message = f"'{header}' was not read, and may be a material"
                advice = "(name it with --columns, or pass it to --ignore)"
                for row in mixes.index[amounts.to_numpy(bool)]:
                    yield Problem(message, advice, "ignore", row=row)

    def notes(self, mixes: pd.DataFrame, records: list[Record]) -> Iterator[str]:
        """Name whatever was ignored or assumed."""
        if unread := self._found.unused_headers:
            yield f"Not used: {', '.join(repr(header) for header in unread)}."
        if unknown := [self._header(name) for name in self._without_data(mixes)]:
            yield f"Not used, as the model has no data on them: {', '.join(unknown)}."
        if self._absent:
            yield f"Taken as none, having no column: {', '.join(map(_lower, self._absent))}."
        unused = set(self._columns_without_data())
        guesses = [
            record
            for record in records
            if record.action in (Action.FILLED, Action.CHANGED) or record.row is None
            if record.column not in unused
        ]
        alike = defaultdict(list)
        for record in guesses:
            alike[record.column, record.finding].append(record)
        for record, *others in alike.values():
            where = "" if record.row is None or len(mixes) == 1 else f" in row {record.row}"
            where += f" and {len(others)} more" if others else ""
            subject = self._header(record.column) or "The sheet"
            is_named = f"({subject})" in record.detail
            yield f"{record.reason}." if is_named else f"{subject}{where}: {record.reason}."

    def _may_be_a_material(self, header: str) -> bool:
        """It may be one that the sheet seems to lack or, if it is weighed, any other."""
        if purpose_of(header) or not may_be_an_amount(header):
            return False
        has_masses = any(column.kind == "mass" for column in self._found.layout.inputs)
        return bool(self._absent) or (has_masses and states_a_mass(header))

    def _absent_materials(self) -> dict[Column, float]:
        """The share of the data's mixes that hold each material of which the sheet says nothing."""
        training = self._saved.mixes
        shares = {}
        for column in self._found.layout.inputs:
            is_amount = column.instead or (column.blank_is_zero and column.kind == "mass")
            is_given = self._given & {column.name, *column.instead}
            if is_amount and not is_given and column.name in training:
                shares[column] = (training[column.name] > 0).mean()
        return {column: share for column, share in shares.items() if share}

    def _columns_without_data(self) -> list[str]:
        features = [f for schema in self._schemas for f in (*schema.inputs, *schema.extras)]
        used = {name for feature in features for name in feature.made_of}
        lacking = [f for schema in self._schemas for f in (*schema.absent, *schema.unused)]
        names = (name for f in lacking if not f.absent_means_zero for name in f.made_of)
        return [name for name in dict.fromkeys(names) if name not in used]

    def _without_data(self, mixes: pd.DataFrame) -> list[str]:
        given = [name for name in self._columns_without_data() if name in self._given]
        return [name for name in given if not mixes[name].fillna(NOT_STATED).eq(NOT_STATED).all()]

    def _header(self, name: str) -> str:
        """Name a column as the user did, or else in words."""
        header = self._found.table.headers.get(name, name)
        words = {column.name: column.about for column in self._found.layout.columns}
        return words.get(header) or header

    def _at(
        self, rows: pd.Series, column: Column, message: str, advice: str = ""
    ) -> Iterator[Problem]:
        header = self._found.table.headers.get(column.name, "")
        for row in rows.index[rows]:
            yield Problem(message, advice, column=column.name, header=header, row=row)


def _lower(column: Column) -> str:
    return column.about if column.about[:2].isupper() else column.about.lower()
