"""The units that headers and cells may state."""

import re
import unicodedata
from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple


class Dimension(StrEnum):
    MASS = "mass"
    CONTENT = "mass per volume"
    DOSE = "mass per mass of binder"
    LENGTH = "length"
    AREA = "area"
    FORCE = "force"
    STRESS = "stress"
    PERCENT = "percentage"
    TIME = "time"
    RATE = "rate"
    SPEED = "speed"
    STRESS_RATE = "stress rate"
    SURFACE = "surface"
    TEMPERATURE = "temperature"
    NONE = "plain number"


class Unit(NamedTuple):
    """A value times `factor`, plus `offset`, is in the dimension's base unit."""

    dimension: Dimension
    factor: float
    offset: float = 0


POUND, INCH, GALLON, GRAVITY = 0.45359237, 25.4, 3.785411784, 9.80665
CUBIC_YARD = (36 * INCH / 1000) ** 3
PSI = POUND * GRAVITY / INCH**2

_Sizes = dict[str, float]
# A liquid counts at 1 kg per litre. An admixture's ounce is a fluid ounce.
_LIQUIDS: _Sizes = {
    "l lt lts lit ltr ltrs liter liters litre litres": 1,
    "ml cc": 1e-3,
    "gal gals gallon gallons": GALLON,
    "oz floz ozs": GALLON / 128,
}
_MASSES: _Sizes = _LIQUIDS | {
    "kg kgs kilogram kilograms": 1,
    "g gm gr gram grams": 1e-3,
    "mg": 1e-6,
    "t tonne tonnes": 1e3,
    "lb lbs lbm pound pounds": POUND,
}
_VOLUMES: _Sizes = {
    "m3 cum cbm cubicmeter cubicmetre": 1,
    "l dm3": 1e-3,
    "cm3 cc ml": 1e-6,
    "yd3 cy cuyd yd yard cubicyard": CUBIC_YARD,
    "ft3 cuft cf": CUBIC_YARD / 27,
}
_LENGTHS: _Sizes = {
    "mm millimeters millimetres": 1,
    "nm": 1e-6,
    "μm um micron microns": 1e-3,
    "cm": 10,
    "m meter meters metre metres": 1e3,
    'in inch inches "': INCH,
    "ft feet": 12 * INCH,
}
_AREAS: _Sizes = {
    "mm2 sqmm": 1,
    "cm2 sqcm": 100,
    "m2 sqm": 1e6,
    "in2 sqin": INCH**2,
    "ft2 sqft": (12 * INCH) ** 2,
}
_FORCES: _Sizes = {
    "n": 1,
    "dan": 10,
    "kn": 1e3,
    "mn": 1e6,
    "kgf kp": GRAVITY,
    "tf tonf": 1e3 * GRAVITY,
    "lbf": POUND * GRAVITY,
    "kip kips": 1e3 * POUND * GRAVITY,
}
_WEIGHTS: _Sizes = {"kg": GRAVITY, "lb lbs": POUND * GRAVITY}
_STRESSES: _Sizes = {
    "mpa megapascal megapascals": 1,
    "pa": 1e-6,
    "kpa": 1e-3,
    "gpa": 1e3,
    "bar bars": 0.1,
    "atm": 0.101325,
    "ksc": GRAVITY / 100,
    "psi": PSI,
    "ksi": 1e3 * PSI,
    "psf": PSI / 144,
    "ksf": 1e3 * PSI / 144,
}
_SECONDS: _Sizes = {"s sec secs seconds": 1, "min mins minute minutes": 60}
_SECONDS |= {"h hr hrs hour hours": 3600}
_DAYS: _Sizes = {names: seconds / 86400 for names, seconds in _SECONDS.items()}
_DAYS |= {"d day days": 1, "wk wks week weeks": 7, "month months": 30, "yr yrs year years": 365}


def _each(sizes: _Sizes) -> Iterator[tuple[str, float]]:
    return ((name, size) for names, size in sizes.items() for name in names.split())


def _per(above: _Sizes, below: _Sizes, scale: float = 1) -> _Sizes:
    return {f"{a}/{b}": scale * x / y for a, x in _each(above) for b, y in _each(below)}


_BINDER: _Sizes = {"kg": 1, "100kg": 100, "50kg": 50, "cwt 100lb 100lbs": 100 * POUND}
_SIZES: dict[Dimension, _Sizes] = {
    Dimension.MASS: _MASSES,
    Dimension.CONTENT: _per(_MASSES, _VOLUMES)
    | {"pcy": POUND / CUBIC_YARD, "pcf": 27 * POUND / CUBIC_YARD},
    Dimension.DOSE: _per(_LIQUIDS | {"g": 1e-3, "kg": 1}, _BINDER),
    Dimension.LENGTH: _LENGTHS,
    Dimension.AREA: _AREAS,
    Dimension.FORCE: _FORCES,
    Dimension.STRESS: _STRESSES | _per(_FORCES | _WEIGHTS, _AREAS),
    Dimension.PERCENT: {"% pct percent wt% %wt vol% %vol mass% %mass v% %v/v %w/w": 1, "‰": 0.1},
    Dimension.TIME: _DAYS,
    Dimension.RATE: _per({"1": 1, "με microstrain": 1e-6, "%": 0.01}, _SECONDS),
    Dimension.SPEED: _per(_LENGTHS, _SECONDS, 60) | {"mmmin": 1},
    Dimension.STRESS_RATE: _per(_STRESSES, _SECONDS),
    Dimension.SURFACE: _per(_AREAS, {"g": 1, "kg": 1e3}, 1e-6),
    Dimension.TEMPERATURE: {"°c oc degc c celsius": 1},
    Dimension.NONE: {"-": 1},
}
_UNITS = {
    name: Unit(dimension, size)
    for dimension, sizes in _SIZES.items()
    for name, size in _each(sizes)
}
_UNITS |= dict.fromkeys(
    ("°f", "degf", "f", "fahrenheit"), Unit(Dimension.TEMPERATURE, 5 / 9, -160 / 9)
)
_UNITS |= dict.fromkeys(("k", "kelvin"), Unit(Dimension.TEMPERATURE, 1, -273.15))
_UNITS |= {  # As in kgm3 and m2g.
    name.replace("/", ""): unit for name, unit in _UNITS.items() if re.search(r"[23](/|$)", name)
}
_LIQUID_NAMES = dict(_each(_LIQUIDS))
_BASIS = re.compile(
    r"(?:(?<=%) ?|(?<=cwt) |(?<=kg) )(?:of|by|bwo[bc]|binder|replac|cement|cm\b|mass|weight|vol).*"
)
_NEGATIVE_POWER = re.compile(r"(.*?)[ .·_*]?(mm|cm|dm|m|in|yd|ft|kg|g|s|min|h)\^?-([123])")


@lru_cache(10_000)
def plain(text: str) -> str:
    """Fold case, subscripts, odd spaces and dashes, none of which change a meaning."""
    text = unicodedata.normalize("NFKC", re.sub("[º˚]", "°", text)).casefold()
    text = re.sub("[\x00\u200b-\u200d\u2060\ufeff\u00ad]", "", text)
    return " ".join(re.sub("[\u2010-\u2015\u2212]", "-", text).split())


def name_key(name: str) -> str:
    """Return what two spellings of one source or category have in common."""
    return plain(name).removesuffix(".")


@lru_cache(10_000)
def find_unit(text: str) -> Unit | None:
    """Return the unit that a text spells, if it does.

    >>> {find_unit(text) for text in ("kg/m³", "kg m-3", "kg_m3", "kg per m3", "g/L")}
    {Unit(dimension=<Dimension.CONTENT: 'mass per volume'>, factor=1.0, offset=0)}
    """
    text = _BASIS.sub("", plain(text).strip("()[] "))
    text = re.sub(r"[ _]per[ _]| in (?:an? )?(?=m\^?3)", "/", text.removeprefix("in "))
    text = re.sub(r" (of )?(mix|mixture|concrete)$", "", text)
    if power := _NEGATIVE_POWER.fullmatch(text):
        text = f"{power[1]}/{power[2]}{power[3].replace('1', '')}"
    text = re.sub("^(/|per )", "1/", text)
    spellings = (text, re.sub(r"[ _](?=[^ _]+$)", "/", text))
    found = (_UNITS.get(re.sub(r"[\s_^.·()\[\]]", "", spelling)) for spelling in spellings)
    return next(filter(None, found), None)


def is_liquid_measure(text: str) -> bool:
    return re.split(r"[/_ ]", re.sub(r"fl\.? ?", "", plain(text)))[0].strip(".") in _LIQUID_NAMES
