"""A specimen's shape and size, from the words that people use for it."""

import math
import re
from typing import NamedTuple

from mixlens.sheet.units import plain

LARGEST_IN_INCHES = 12.5
"""No specimen is this small in mm, so "4 x 8" is in inches."""
_MM_PER_UNIT = {r'(?<![a-z])(in|inch|inches)\b|"': 25.4, r"(?<![a-z])cm\b": 10.0}
_SHAPES = {"cylinder": r"cyl|core|dia|[øφ⌀]|^c:", "cube": "cub", "prism": "prism|beam"}
_ONLY_SIZES = re.compile(r"\D*\d[\d., ]*(mm|cm|in|\")? ?[x×*].*|[\d.,]+ ?(mm|cm|in)")  # noqa: RUF001
_NOT_A_SIZE = re.compile(r"_x[0-9a-f]{4}_|\b(astm|en|iso|is|bs|gb/?t?) ?c?[\d./-]+|(?<=m)[23]")
"""Excel's escapes, the numbers of standards and the powers of units."""


class Specimen(NamedTuple):
    """`size_mm` is the shortest side, and `depth_mm` the second of width x depth x length."""

    shape: str | None
    size_mm: float
    depth_mm: float


def describe(text: str) -> Specimen:
    """Words that name no known shape are a shape of their own, such as "dogbone".

    >>> describe("Cylinder 4 x 8 in")
    Specimen(shape='cylinder', size_mm=101.6, depth_mm=203.2)
    >>> describe("40x40x160").shape
    'prism'
    """
    words = _NOT_A_SIZE.sub(" ", plain(text))
    sides = _sides_mm(words)
    shape = next((name for name, rule in _SHAPES.items() if re.search(rule, words)), "")
    if not shape and len(sides) == 3:
        shape = "cube" if len(set(sides)) == 1 else "prism"
    elif not shape and len(sides) == 2 and max(sides) == 2 * min(sides):
        shape = "cylinder"
    if not sides:
        return Specimen(shape or plain(text), math.nan, math.nan)
    if not shape and not _ONLY_SIZES.fullmatch(words):  # A specimen's name, such as "K12".
        return Specimen(None, math.nan, math.nan)
    section = [side for side in sides if side < max(sides)] if len(sides) == 3 else sides
    return Specimen(shape or None, min(sides), (section or sides)[:2][-1])


def _sides_mm(words: str) -> list[float]:
    sides = [float(text.replace(",", ".")) for text in re.findall(r"\d+(?:[.,]\d+)?", words)]
    stated = (factor for rule, factor in _MM_PER_UNIT.items() if re.search(rule, words))
    in_inches = "mm" not in words and max(sides, default=0) <= LARGEST_IN_INCHES
    factor = 1 if "mm" in words else next(stated, 25.4 if in_inches else 1)
    return [round(side * factor, 1) for side in sides]
