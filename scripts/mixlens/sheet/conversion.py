"""From the unit in which a sheet gives a column to the unit that the column needs."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from mixlens.core.schema import Column
from mixlens.sheet.header_units import Stated
from mixlens.sheet.headers import dimensions
from mixlens.sheet.problems import CellError
from mixlens.sheet.units import CUBIC_YARD, Dimension, Unit, find_unit, plain

KG, KG_PER_M3 = Unit(Dimension.MASS, 1), Unit(Dimension.CONTENT, 1)
_MASSES = (Dimension.MASS, Dimension.CONTENT)
_WHOLE_BINDER, _PERCENT_DOSE = Unit(Dimension.DOSE, 1), Unit(Dimension.DOSE, 0.01)
_NO_SHEET_UNIT = "but the cement's header states no unit to convert it to"
_OF_CEMENT = re.compile(r"^(?!.*replac).*(bwoc|cement(?!it))")
_OF_BINDER = re.compile(r"bwob|binder|cementit|\bcm\b|powder|replac")


class UnitError(ValueError):
    """A unit that a column cannot take. Its text follows "is in UNIT, "."""


@dataclass(frozen=True)
class Conversion:
    """How one column of a sheet is read. Without units, its numbers stay as they are.

    A dose is given as a share of the masses `dose_of`, and `sheet_mass` is the unit of the
    sheet's masses.
    """

    given: Unit | None = None
    needed: Unit | None = None
    dose_of: tuple[str, ...] = ()
    sheet_mass: Unit | None = None

    def __call__(self, number: float, cell_unit: str = "") -> float:
        given = self._of_cell(cell_unit) if cell_unit else self.given
        return _convert(number, given, self.needed)

    @property
    def changes_numbers(self) -> bool:
        return bool(self.dose_of) or not math.isclose(self(1), 1)

    def _of_cell(self, text: str) -> Unit:
        unit = _PERCENT_DOSE if self.dose_of and text == "%" else find_unit(text)
        if unit and self.sheet_mass:
            unit = _beside(unit, self.sheet_mass)
            if not self.given and unit.dimension in _MASSES and unit != KG_PER_M3:
                raise CellError(f"is in {text}, {_NO_SHEET_UNIT}")
        if not unit or not self.needed or unit.dimension != self.needed.dimension:
            raise CellError(f"is in {text}, which this column cannot take")
        return unit


class Dose(NamedTuple):
    """A column that the sheet gives as a `share` of other masses."""

    name: str
    position: int
    share: pd.Series
    how: Conversion

    @property
    def is_of_its_own_binder(self) -> bool:
        return self.name in self.how.dose_of


def add_doses(masses: pd.DataFrame, doses: list[Dose], implied: Sequence[Column]) -> None:
    """Turn shares into masses, each once the masses that it is a share of are known.

    A share of the binder is part of that binder: beside 300 of cement, 25% of fly ash is 100.
    The `implied` masses count in a binder even where only their `share_in` column gives them.
    """
    dosed = {dose.name for dose in doses}
    of_weighed = [dose for dose in doses if dosed.isdisjoint(dose.how.dose_of)]
    replacing = [dose for dose in doses if dose.is_of_its_own_binder]
    admixed = [d for d in doses if dosed & set(d.how.dose_of) and not d.is_of_its_own_binder]
    weighed = 1 - sum(dose.share for dose in replacing)
    for stage, part in ((of_weighed, 1), (replacing, weighed), (admixed, 1)):
        amounts = [dose.share * _total(masses, dose.how.dose_of, implied) / part for dose in stage]
        for dose, amount in zip(stage, amounts, strict=True):
            masses[dose.name] += amount.round(12)


def mass_or_share(mass: pd.Series, percent: pd.Series, cement: pd.Series) -> pd.Series:
    """Return an SCM's mass or, where none is stated, that which is `percent` of the binder."""
    implied = cement * percent / (100 - percent).where(percent < 100)
    return mass.mask((percent > 0) & ~(mass > 0), implied).mask(mass.isna() & (percent == 0), 0)


def _total(table: pd.DataFrame, names: tuple[str, ...], implied: Sequence[Column]) -> pd.Series:
    parts = table.reindex(columns=list(names), fill_value=0.0)
    for column in (column for column in implied if column.name in names):
        share = table[column.share_in]
        parts[column.name] = mass_or_share(parts[column.name], share, parts["cement"])
    return parts.sum(axis=1, skipna=False)


def sheet_mass_unit(stated: Sequence[Stated | None]) -> Stated | None:
    """Return the unit of a sheet's masses: the first's, which is the cement's.

    It is per volume if any other is. Kilograms may be stated on any column.
    """
    masses = [(s.text, s.unit) for s in stated if s and s.unit and s.unit.dimension in _MASSES]
    if not stated or not stated[0]:
        masses = [(text, unit) for text, unit in masses if math.isclose(unit.factor, 1)]
    if not masses:
        return None
    text, unit = masses[0]
    for _, other in masses:
        unit = _beside(unit, other)
    return Stated(text, unit)


def conversion(column: Column, stated: Stated | None, sheet_mass: Unit | None = None) -> Conversion:
    """Return how to read `column` in the unit `stated`, or raise a UnitError."""
    if stated and stated.unit and stated.unit.dimension == Dimension.NONE:
        stated = None
    if stated and plain(stated.text) == plain(column.unit) and not stated.unit:
        return Conversion()
    if stated and not stated.unit:
        raise UnitError("which is not a unit that mixlens knows")
    given, needed = stated.unit if stated else None, find_unit(column.unit)
    if column.kind == "mass":
        return _dose(column, stated) or _mass(column, given, sheet_mass)
    if {given, needed} == {KG, KG_PER_M3}:  # In a mix table, "kg" is short for kg/m³.
        return Conversion(needed, needed)
    if given and given.dimension not in dimensions(column):
        raise UnitError(f"but `{column.name}` must be {column.unit or 'a plain number'}")
    # Where another column gives each row's unit, the recipe converts.
    return Conversion(given, given) if column.unit_column and given else Conversion(given, needed)


def _mass(column: Column, given: Unit | None, sheet_mass: Unit | None) -> Conversion:
    if given and given.dimension not in dimensions(column):
        raise UnitError(f"but `{column.name}` must be {column.unit or 'a mass'}")
    if column.unit and not (sheet_mass and sheet_mass.dimension == Dimension.CONTENT):
        sheet_mass = KG_PER_M3  # Such a column is per cubic metre even beside batch masses.
        if given and given.dimension == Dimension.MASS and given != KG:
            raise UnitError(f"but `{column.name}` must be {column.unit}")
    if not sheet_mass:
        if given:
            raise UnitError(_NO_SHEET_UNIT)
        return Conversion(None, KG_PER_M3, sheet_mass=KG_PER_M3)
    needed = KG_PER_M3 if sheet_mass.dimension == Dimension.CONTENT else sheet_mass
    given = _beside(given or sheet_mass, sheet_mass)
    if given.dimension != needed.dimension:
        raise UnitError("which does not go with the unit of the other masses")
    return Conversion(given, needed, sheet_mass=sheet_mass)


def _dose(column: Column, stated: Stated | None) -> Conversion | None:
    if not (column.dose_of and stated and stated.unit):
        return None
    text, unit = plain(stated.text), stated.unit
    basis = column.cements if _OF_CEMENT.search(text) else column.dose_of
    if unit.dimension == Dimension.PERCENT:
        if not (_OF_CEMENT.search(text) or _OF_BINDER.search(text)):
            raise UnitError(f"but `{column.name}` must be a mass, % of binder or % of cement")
        unit = Unit(Dimension.DOSE, unit.factor / 100)
    return Conversion(unit, _WHOLE_BINDER, basis) if unit.dimension == Dimension.DOSE else None


def _beside(unit: Unit, sheet_mass: Unit) -> Unit:
    """Beside kg/m³, litres are per cubic metre, and beside lb/yd³, gallons are per yard."""
    mixed = (unit.dimension, sheet_mass.dimension) == (Dimension.MASS, Dimension.CONTENT)
    if not mixed or _is_metric(unit) != _is_metric(sheet_mass):
        return unit
    return Unit(Dimension.CONTENT, unit.factor / (1 if _is_metric(unit) else CUBIC_YARD))


def _is_metric(unit: Unit) -> bool:
    return round(math.log10(unit.factor), 9).is_integer()


def _convert(number: float, given: Unit | None, needed: Unit | None) -> float:
    if not given or not needed or given == needed:
        return number
    return (number * given.factor + given.offset - needed.offset) / needed.factor
