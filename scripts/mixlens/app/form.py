"""What a study asks of a mix: the columns that its data use, and where a new user starts."""

import math
from collections.abc import Collection, Mapping

import pandas as pd

from mixlens.app.text import as_typed, capital, complaint
from mixlens.app.workspace import Row, filled
from mixlens.core.schema import NOT_STATED, Column, with_unit
from mixlens.design.subjects import Subjects
from mixlens.mix import physical
from mixlens.mix.materials import MaterialRole
from mixlens.predict import Predictor
from mixlens.recipes.columns import MIX
from mixlens.recipes.layout import AGED_NAME, aged_column
from mixlens.sheet.problems import CellError, Problem
from mixlens.sheet.table import read_number
from mixlens.trained.coverage import NOTE
from mixlens.trained.new_mixes import NewMixes

NAME = MIX.name
PLAIN_NUMBER = Column("", "number")
EARLY_AGE_DAYS = 7
COMMON_SHARE = 0.15
"""A material that fewer of the data's mixes hold stays out of the way until it is wanted."""


class Form:
    def __init__(self, predictor: Predictor, own_materials: Collection[str] = ()) -> None:
        """The engineer's `own_materials` get a field even if the data have none of them."""
        layout, recipe = predictor.layout, predictor.recipe
        self._predictor, self._mixes = predictor, predictor.mixes
        self._columns = {column.name: column for column in layout.columns}
        self.subjects, self.is_result = Subjects(predictor), layout.is_result

        hidden = {*recipe.not_in_form, *(column.unit_column for column in layout.inputs)}
        self.inputs = [
            column
            for column in layout.inputs
            if column.name not in hidden
            and (self._share(column) or (column.blank_is_zero and column.name in own_materials))
        ]
        measured = [model.measured for model in predictor.properties.values()]
        self.results = [self._columns[n] for n in (measured if layout.several else layout.measured)]
        if self.results[0].by_age and self.subjects[self.subjects.main].takes_age:
            self.results.append(aged_column(self.results[0], EARLY_AGE_DAYS))

    @property
    def trial_columns(self) -> list[str]:
        inputs = (column for column in self.inputs if not self.is_rare(column))
        return [NAME, *(column.name for column in (*inputs, *self.results))]

    def is_rare(self, column: Column) -> bool:
        is_optional = column.blank_is_zero and column.kind == "mass"
        return is_optional and 0 < self._share(column) < COMMON_SHARE

    def is_text(self, column: Column) -> bool:
        """The data decide for a column that the study itself names."""
        seen = self._mixes.get(column.name)
        return column.is_text or (seen is not None and seen.dtype.kind != "f")

    def column(self, name: str) -> Column | None:
        """Return a column of the study, or a result at any age. Others are the engineer's own."""
        if name not in self._columns and self.is_result(name) and (aged := AGED_NAME.match(name)):
            result = self._columns[f"{aged['property']}_{aged['unit']}"]
            return aged_column(result, float(aged["days"]))
        return self._columns.get(name)

    def caption(self, name: str) -> str:
        column = self.column(name)
        if column is None:
            return name.removeprefix(NOTE)
        words = capital(name) if column.kind == "id" else column.about or name
        return with_unit(words, column.unit)

    def complaint(self, problem: Problem) -> str:
        """Say what is wrong, and with which field if the message doesn't."""
        label, text = self.caption(problem.column), complaint(problem)
        return f"{label}: {text}" if problem.header and not text.startswith(label) else text

    def faults(self, mixes: NewMixes) -> list[str]:
        """Say why typed mixes get no number. A likely slip gets none, as it would mislead."""
        problems = (*mixes.problems, *mixes.doubts)
        return [*map(self.complaint, problems), *mixes.out_of_scope.values()]

    def short(self, label: str) -> str:
        """Shorten a property's label, to stand in a row with the others."""
        return label.replace(" strength", "") if self._predictor.layout.several else label

    def level_name(self, level: str) -> str:
        return self._predictor.recipe.level_names.get(level, level)

    def levels(self, column: Column) -> dict[str, str]:
        """Return the column's levels or else the data's, commonest first, with their names."""
        seen = column.levels or self._mixes[column.name].value_counts().index
        return {level: self.level_name(level) for level in seen if level != NOT_STATED}

    def starting_mix(self) -> Row:
        return self._typed(_typical_mix(self._predictor), self.inputs)

    def followers(self, leader: str, level: str | None) -> Row:
        """Return what goes with a level, such as an ash's chemistry, from one mix that has it."""
        columns = [column for column in self.inputs if column.follows == leader]
        names = [column.name for column in columns]
        alike = self._mixes.loc[self._mixes[leader] == level, names]
        if alike.empty:
            return dict.fromkeys(names, "")
        numbers = alike.select_dtypes("number")
        distance = (numbers.rank(pct=True) - 0.5).abs().fillna(1).sum(axis=1)
        return dict.fromkeys(names, "") | self._typed(alike.loc[distance.idxmin()], columns)

    def cells(self, typed: Mapping[str, object]) -> Row:
        """Write each number in one way, so that 1,5 and 1.5 can share a sheet. Leave the rest."""
        return filled({name: self._cell(name, as_typed(text)) for name, text in typed.items()})

    def mix_table(self, typed: Mapping[str, object]) -> pd.DataFrame:
        cells = self.cells(typed)
        units = {c.unit_column: c.unit for c in self.inputs if c.unit_column and c.name in cells}
        return pd.DataFrame([{c.name: cells.get(c.name, "") for c in self.inputs} | units])

    def _cell(self, name: str, text: str) -> str:
        column = self.column(name)
        if column is None or self.is_text(column) or not text.strip():
            return text.strip()
        try:
            number = read_number(text, column)
        except CellError:
            return text.strip()
        return text.strip() if math.isnan(number) else as_typed(number)

    def _typed(self, mix: pd.Series, columns: list[Column]) -> Row:
        texts = {column.name: as_typed(mix[column.name], digits=3) for column in columns}
        blanks = {c.name for c in columns if c.blank_is_zero and texts[c.name] == "0"}
        return filled({n: t for n, t in texts.items() if n not in blanks and t != NOT_STATED})

    def _share(self, column: Column) -> float:
        """The share of the data's mixes that say something in this column."""
        seen = self._mixes[column.name]
        is_amount = column.kind in ("mass", "percent")
        return float((seen.notna() & (seen != (0 if is_amount else NOT_STATED))).mean())


def _typical_mix(predictor: Predictor) -> pd.Series:
    """Return a mix from the middle of the data, scaled to a cubic metre if it stays inside."""
    mix, materials = predictor.mixes.loc[[predictor.main.domain.typical_row]], predictor.materials
    masses = predictor.describe(mix).masses
    fibers = masses.filter(materials.named(MaterialRole.FIBER))
    volume, of_fibers = (
        physical.volume_m3(m, materials).fillna(0).item() for m in (masses, fibers)
    )
    scaled = mix.copy()
    if volume:
        weighed = [c.name for c in predictor.layout.inputs if c.kind == "mass" and not c.unit]
        scaled[weighed] *= (1 - of_fibers) / (volume - of_fibers)
    is_inside = predictor.main.domain.within_ranges(predictor.describe(scaled)).all()
    return (scaled if is_inside else mix).iloc[0]
