"""A fibre's shape and material, from the words that people use for it."""

import re
from enum import StrEnum

from mixlens.mix.materials import MaterialRole, Materials
from mixlens.mix.materials_file import material_name
from mixlens.sheet.units import name_key

STEEL = "steel_fiber"


class Fiber(StrEnum):
    NONE = "N"
    STRAIGHT = "S"
    HOOKED = "H"
    TWISTED = "T"
    UNSTATED = "unstated"
    NOT_STEEL = "not steel"
    HYBRID = "hybrid"


_NONE = re.compile(r"n|0|no|none|plain|control|(no|without|non)[ -]?fib\w*")
_OTHER_MATERIAL = re.compile(
    r"\b(pva|pe|pp|pet|pom|pan|pbo|hdpe|uhmw-?pe|cf|gf|bf|sma)(f|fib\w*)?\b|poly(?!gon|hedr)"
    r"|glass|basalt"
    r"|(?<!high[ -])(?<!low[ -])carbon(?![ -]steel)|aramid|kevlar|nylon|cellulos|synthetic|plastic"
    r"|acrylic|jute|sisal|flax|hemp|coir|coconut|kenaf|banana|palm|cotton|wool|bamboo|wollastonite"
    r"|natural|ceramic|mineral|non[ -]?(metal|steel)|(copper|brass|alumini?um) fib"
)
_SHAPES = {
    Fiber.STRAIGHT: re.compile(r"^s$|straight|smooth"),
    Fiber.HOOKED: re.compile(r"^(h|he)$|hook|corrugat|crimp|wav[ey]|undulat"),
    Fiber.TWISTED: re.compile(r"^t$|twist|spiral|helical"),
}

_MATERIALS = {
    "polypropylene_fiber": re.compile(r"\bpp(f|fib\w*)?\b|polyprop"),
    "polyethylene_fiber": re.compile(r"\b(hd|uhmw-?)?pe(f|fib\w*)?\b|polyeth(?!.*tereph)"),
    "pva_fiber": re.compile(r"\bpva|polyvinyl"),
    "glass_fiber": re.compile(r"\bgf\b|glass"),
    "basalt_fiber": re.compile(r"\bbf\b|basalt"),
    "carbon_fiber": re.compile(r"\bcf\b|carbon"),
}


def classify(text: str) -> Fiber:
    words = name_key(text)
    if _NONE.fullmatch(words):
        return Fiber.NONE
    parts = re.split(r" ?[+&/,] ?| and ", words)
    # A straight fibre with hooked ends is hooked, so a part's last shape in this order counts.
    named = ([shape for shape, rule in _SHAPES.items() if rule.search(part)] for part in parts)
    shapes = {found[-1] for found in named if found}
    other_material = _OTHER_MATERIAL.search(words)
    if "hybrid" in words or "+" in words or len(shapes) > 1:
        return Fiber.HYBRID
    if other_material:
        return Fiber.HYBRID if re.search(r"(?<!non.)\bsteel", words) else Fiber.NOT_STEEL
    return shapes.pop() if shapes else Fiber.UNSTATED


def material_of(text: str, materials: Materials) -> str | None:
    """Return the material that a fibre type names. With no other named, a fibre is steel."""
    if (name := material_name(text)) in materials.named(MaterialRole.FIBER):
        return name
    if f"{name}_fiber" in materials.named(MaterialRole.FIBER):
        return f"{name}_fiber"
    kind = classify(text)
    if kind in (Fiber.NONE, Fiber.HYBRID):
        return None
    if kind != Fiber.NOT_STEEL:
        return STEEL
    words = name_key(text)
    return next((name for name, rule in _MATERIALS.items() if rule.search(words)), "other_fiber")
