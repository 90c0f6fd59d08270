"""The units that a draft may guess, marked as a guess, but a run must not."""

import re

from mixlens.core.schema import Column
from mixlens.project.draft.lines import Header
from mixlens.sheet.header_units import stated_unit
from mixlens.sheet.headers import dimensions
from mixlens.sheet.units import plain

_WATER_TO = {"binder": "b|cm|binder|cementitious", "cement": "c|cement"}
_MOST_WATER_RATIO = 2
_COMPRESSIVE_KGF_CM2 = (220.0, 1000.0)
_UNITS_BY_SIZE = {"MPa": (400, float("inf"), "psi"), "mm": (0, 12, "in")}
"""A result that states no unit, and whose median lies in this range, is in that unit."""


def guess_unit(column: Column, header: Header, is_result: bool) -> tuple[str, str] | None:
    """Return a unit for `given_in`, and what its user should check."""
    stated = stated_unit(header.text, dimensions(column))
    if column.name == "water" and (unit := water_ratio_unit(header)):
        return unit, "is the ratio to the cement alone, or to the binder with its SCMs?"
    if column.dose_of and stated and plain(stated.text) == "%":
        if column.name in column.dose_of:
            return "% of binder", "so the cement's column is what is left after this replacement"
        return "% of binder", "or is it % of cement?"
    if stated or not is_result or not header.holds_numbers:
        return None
    unit = _unit_by_size(column, header.values.median())
    return (unit, "guessed from the size of the numbers") if unit else None


def water_ratio_unit(header: Header) -> str:
    """Return the unit in which a column such as "W/C" gives the water, if it is one."""
    for whole, names in _WATER_TO.items():
        pattern = f" (free |effective |eff )?(w|water) (to )?({names}) (ratio )?"
        if re.fullmatch(pattern, header.words) and header.holds_numbers:
            return f"{'%' if header.values.median() > _MOST_WATER_RATIO else 'kg/kg'} of {whole}"
    return ""


def _unit_by_size(result: Column, median: float) -> str:
    low, high = _COMPRESSIVE_KGF_CM2
    if result.about.startswith("Compressive") and low < median < high:
        return "kgf/cm2"
    low, high, unit = _UNITS_BY_SIZE.get(result.unit, (0, 0, ""))
    return unit if low < median < high else ""
