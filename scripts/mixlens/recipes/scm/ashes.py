"""Which ash an SCM type names, however it is spelt."""

import re

from mixlens.mix.built_in import ASH_SYNONYMS, ASHES
from mixlens.mix.materials import MaterialRole, Materials
from mixlens.sheet.units import plain


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", plain(name)).removesuffix("ash")


_ABBREVIATIONS = {
    _key(spelling): short
    for short, name in ASHES.items()
    for spelling in (short, name, f"{name} {short}", f"{short} {name}")
} | {_key(name): short for name, short in ASH_SYNONYMS.items()}


def abbreviate(name: str) -> str:
    """Return the paper's abbreviation for a known ash, and any other name as it is."""
    return _ABBREVIATIONS.get(_key(name), name)


def material_of(scm_type: str, materials: Materials) -> str:
    powders = [materials[n] for n in materials.named(MaterialRole.SCM, MaterialRole.FILLER)]
    by_alias = {_key(alias): powder.name for powder in powders for alias in powder.aliases}
    known = by_alias | {_key(powder.name): powder.name for powder in powders}
    return known.get(_key(scm_type)) or known.get(_key(ASHES.get(scm_type, "")), "other_scm")
