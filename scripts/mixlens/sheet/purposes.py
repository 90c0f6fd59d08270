"""What a header that no recipe knows is plainly for, if it is not for an ingredient."""

import re
from enum import StrEnum

from mixlens.sheet.header_units import stated_unit, stem
from mixlens.sheet.units import Dimension, plain

_OF_MASSES = (Dimension.MASS, Dimension.CONTENT, Dimension.DOSE)
_OF_AMOUNTS = (*_OF_MASSES, Dimension.PERCENT, Dimension.NONE)


class Purpose(StrEnum):
    SOURCE = "source"
    NAME = "name"
    DATE = "date"
    NOTE = "note"
    COST = "cost"
    RATIO = "ratio"
    RESULT = "result"


def _words(anywhere: str = "", alone: str = "", last: str = "") -> re.Pattern[str]:
    """Match words that stand anywhere in a header, make up all of it, or end it."""
    forms = {r"\b({})\b": anywhere, "^({})$": alone, r"(^|\b| )({})$": last}
    return re.compile("|".join(form.format(words) for form, words in forms.items() if words))


_PATTERNS = {
    Purpose.SOURCE: _words(
        "references?|citation|doi|journal|country",
        alone="(source|papers?|study|lab|laboratory|authors?|publication|refs?)( id| no| name)?",
    ),
    Purpose.DATE: _words("date|year|timestamp", alone="(cast|tested|poured)( on)?"),
    Purpose.NAME: _words(
        alone=r"specimen|sample|mix|mixture|batch|ticket|row|index|serial|s/n|unnamed \d+|"
        "project|job|customer|truck|operator|technician",
        last="id|no|nr|name|code|label|mark|number|designation|#",
    ),
    Purpose.NOTE: _words("notes?|remarks?|comments?|description|standards?"),
    Purpose.COST: _words("cost|price|co2e?|gwp|carbon footprint"),
    Purpose.RATIO: _words(
        "ratio", alone="[a-z]{1,2} ?/ ?[a-z]{1,2}|water ?(/|to)? ?(cement|binder)|total.*|binder"
    ),
    Purpose.RESULT: _words(
        "strengths?|slump|flow|modulus|toughness|shrinkage|absorption|porosity|results?|"
        "measured|mor|ucs|cs|std|sd|stdev|cov|f'?c[ukmt]?",
        alone=r"mean|average|avg|\d+ ?(d|days?)( (?!cur).*)?|"
        "(cube|cylinder|cyl|specimen|sample|test|break|rep|replicate) [1-9a-c]",
    ),
}
_KNOWN_BEFORE_THE_TEST = _words(
    "fib(er|re)s?|cement|steel|aggregate|rca|sand|control|parent|design|specified|target|required"
)
_OTHER_MASS = re.compile(
    r"densit|unit w|gravity|yield|^(batch|load|specimen|sample|cube|cylinder) "
)
_A_PROPERTY = re.compile(
    r"moist|absor|size|\bsg\b|modulus|fineness|\bfm\b|temp|grade|strength|ratio|length|diam|"
    r"width|depth|height|blaine|surface|\bloi\b|sio2|cao|al2o3|fe2o3|\bmax|humid|\brh\b|"
    r"^(entra\w+ |target |fresh )?air\b(?![ -]?entrain(er|ing))|^volume$"
)


def may_be_an_amount(header: str) -> bool:
    """Say whether a header could be that of a material's amount.

    >>> [may_be_an_amount(h) for h in ("Zeolite", "Rubber (%)", "Air (%)", "Density (kg/m3)")]
    [True, True, False, False]
    >>> may_be_an_amount("OPC 53 grade (kg)"), may_be_an_amount("Grade")
    (True, False)
    """
    stated = stated_unit(header)
    if stated and stated.unit and stated.unit.dimension not in _OF_AMOUNTS:
        return False
    words = plain(stem(header)).replace("_", " ")
    is_a_property = _A_PROPERTY.search(words) and not states_a_mass(header)
    return not (is_a_property or _OTHER_MASS.search(words))


def states_a_mass(header: str) -> bool:
    stated = stated_unit(header)
    return bool(stated and stated.unit and stated.unit.dimension in _OF_MASSES)


def purpose_of(header: str) -> Purpose | None:
    """
    >>> [str(purpose_of(h)) for h in ("paper_id", "Ticket #", "w/b", "Cube 2", "Fibre strength")]
    ['source', 'name', 'ratio', 'result', 'None']
    """
    words = re.sub(r"(?<=[a-z]{2})(?=\d)(?<!co)", " ", plain(stem(header)))
    words = " ".join(re.sub(r"[_.:-]", " ", words).split())
    found = (purpose for purpose, pattern in _PATTERNS.items() if re.search(pattern, words))
    stated = stated_unit(header)
    is_stress = stated and stated.unit and stated.unit.dimension == Dimension.STRESS
    purpose = next(found, Purpose.RESULT if is_stress else None)
    return None if purpose == Purpose.RESULT and _KNOWN_BEFORE_THE_TEST.search(words) else purpose
