"""The units that headers and cells may state."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple


class Unit(NamedTuple):
    dimension: str
    factor: float


_SPELLINGS: dict[str, dict[str, float]] = {
    "mass": {"kg/m3 kgm3 kgm-3 kg/cum l/m3 kg l": 1, "g ml": 1e-3, "lb/yd3": 0.5933, "lb": 0.4536},
    "length": {"mm": 1, "μm um micron microns": 1e-3, "cm": 10, "m": 1e3, "in inch": 25.4},
    "area": {"mm2": 1, "cm2": 100},
    "stress": {"mpa n/mm2": 1, "kpa": 1e-3, "gpa": 1e3, "psi": 0.00689476, "ksi": 6.89476},
    "percent": {"% pct percent wt% %wt vol% %vol mass%": 1},
    "time": {"d day days": 1},
    "rate": {"1/s /s s-1": 1},
    "speed": {"mm/min mmmin": 1, "mm/s": 60},
    "surface": {"m2/g m2g m2g-1": 1, "m2/kg m2kg m2kg-1": 1e-3, "cm2/g cm2g cm2g-1": 1e-4},
    "none": {"-": 1},
}
_UNITS = {
    spelling: Unit(dimension, factor)
    for dimension, factors in _SPELLINGS.items()
    for spellings, factor in factors.items()
    for spelling in spellings.split()
}


@lru_cache(10_000)
def plain(text: str) -> str:
    """Fold case, subscripts, odd spaces and dashes, none of which change a meaning."""
    text = unicodedata.normalize("NFKC", text).casefold()
    text = re.sub("[\u200b-\u200d\u2060\ufeff\u00ad]", "", text)
    return " ".join(re.sub("[\u2010-\u2015\u2212]", "-", text).split())


def name_key(name: str) -> str:
    """Return what two spellings of one source or category have in common."""
    return plain(name).removesuffix(".")


def find_unit(text: str) -> Unit | None:
    return _UNITS.get(re.sub(r"[\s_^.·()\[\]]", "", plain(text)))
