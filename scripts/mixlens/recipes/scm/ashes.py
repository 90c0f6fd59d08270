"""The 18 ashes of the paper's Table 1."""

import re

from mixlens.sheet.units import plain

ASHES = {
    "BmLA": "Bamboo leaf ash",
    "BnLA": "Banana leaf ash",
    "CNSA": "Cashew nutshell ash",
    "CPA": "Cassava peel ash",
    "CCA": "Corn cob ash",
    "CSA": "Corn stalk ash",
    "CCSA": "Crushed coconut shell ash",
    "HBSA": "Highland barley straw ash",
    "MHA": "Millet husk ash",
    "OHA": "Oat husk ash",
    "PLA": "Palm leaf ash",
    "RHA": "Rice husk ash",
    "RSA": "Rice straw ash",
    "SDA": "Sawdust ash",
    "SHA": "Sorghum husk ash",
    "SCBA": "Sugarcane bagasse ash",
    "WSA": "Wheat straw ash",
    "WA": "Wood ash",
}
_OTHER_NAMES = {"Bagasse ash": "SCBA", "Coconut shell ash": "CCSA", "Rice hull ash": "RHA"}


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", plain(name)).removesuffix("ash")


_ABBREVIATIONS = {
    _key(spelling): short
    for short, name in ASHES.items()
    for spelling in (short, name, f"{name} {short}", f"{short} {name}")
} | {_key(name): short for name, short in _OTHER_NAMES.items()}


def abbreviate(name: str) -> str:
    """Return the paper's abbreviation for a known ash, and any other name as it is."""
    return _ABBREVIATIONS.get(_key(name), name)
