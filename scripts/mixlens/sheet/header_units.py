"""The unit that a header states, told from its symbols and its other remarks."""

import re
from collections.abc import Collection, Iterator
from functools import cache
from typing import NamedTuple

from mixlens.sheet.units import Dimension, Unit, find_unit, plain

LONGEST_UNIT = 24
_GAP = re.compile(r"[ _,]+|/|(?=[(\[%°])")
_REMARK = re.compile(r" ?[(\[] ?([^()\[\]]*?) ?[)\]]")
_AGE = re.compile(r"(?<![a-z\d])\d+[ _-]?(d|days?|h|hrs?|hours?|w(ee)?ks?|months?|y(ea)?rs?)\W?$")
_DOUBTFUL = re.compile(r"[a-z]|in|min|sec|bars?|yd|mn|mg|cc|gr|pa|oc|dan|lt|tf|ft|nm|month|years?")
"""Units that are also words or symbols, as in "Fly ash (F)", "Diameter d" and "Slump min"."""
_SAYS_NOTHING = re.compile(r"component \d+|ssd|mean|avg\.?|average|measured|actual|total")
_DESCRIBES = re.compile(
    r"(cube|cylinder|prism|beam|core|solid|fine|day)s?|cyl|dry|wet|net|free|eff|max|min|peak|"
    r"steel|river|dune|sea|tap|white|grey|gray|fresh|raw|bulk|sand|ash|test|lab|mix|used|added|"
    r"class|type|final|early|opc|ggbs|f[a-z]{1,3}|[a-z]f"
)
_LOOKS_LIKE_A_UNIT = re.compile(r"[a-zμ]{2,5}[23]?|[a-z]+[^s]s|°.+")
_SCALED = re.compile(r"(?<![\d.] )(?<![\d.])[x\u00d7] ?10|\b10(\^|-\d ?[/s])|^1,?000 ?(psi|lb|kg)")
_RATIO = re.compile(r"(w|water|sp|s|a) ?/ ?cm\b|\w\w? ?/ ?[dl]\b", re.IGNORECASE)
_PER_SOMETHING = re.compile(r"[^/]*/((m|yd|ft)\^?3|s)")


class Stated(NamedTuple):
    """A unit as it is written. `unit` is None if it looks like one but is not known."""

    text: str
    unit: Unit | None


def stated_unit(header: str, wanted: Collection[Dimension] = ()) -> Stated | None:
    """Return the unit in a header's brackets, or else the one at the end of its name.

    What may as well be a symbol or a word counts only if it is of a `wanted` dimension.

    >>> [stated_unit(h) for h in ("Fly ash (F)", "w/c", "Strength (28 days)", "fc (cube)")]
    [None, None, None, None]
    """
    if text := _unknown_compound(header):
        return Stated(text, None)
    candidates = [(text, find_unit(text)) for text in _remarks(header)]
    for name in (header, _REMARK.sub("", header).strip()):
        if not _AGE.search(plain(name)):
            candidates += [(text, find_unit(text)) for _, text in splits(name)]
    known = [Stated(text, unit) for text, unit in candidates if unit]
    for stated in known:
        if not _is_doubtful(stated.text, header):
            return stated
    for stated in known:
        is_initial = stated.text.isupper() and header.startswith(stated.text)
        if stated.unit and stated.unit.dimension in wanted and not is_initial:
            return stated
    unknown = (text for text, unit in candidates if not unit and _looks_like_a_unit(text))
    return next((Stated(text, None) for text in unknown), None)


@cache
def names_in(header: str) -> tuple[str, ...]:
    """Return the ways to read a header as a name alone, from the most literal.

    >>> names_in("Cement (component 1)(kg in a m^3 mixture)")[-1], names_in("Sand kg/m3")[1]
    ('Cement', 'Sand')
    """
    bare = _REMARK.sub(lambda m: "" if all(map(_is_filler, _parts(m[1]))) else m[0], header)
    names = (header, bare, *(stem for stem, _ in splits(bare) if bare == header))
    return tuple(dict.fromkeys(name.strip() for name in names))


@cache
def stem(header: str) -> str:
    """Drop a unit, and any other remark in brackets."""
    bare = _REMARK.sub("", header).strip()
    return bare if bare and bare != header else next((s for s, _ in splits(header)), header)


@cache
def splits(header: str) -> tuple[tuple[str, str], ...]:
    """Return each way to read a header as a name followed by a unit, longest unit first."""
    gaps = _GAP.finditer(header, max(1, len(header) - LONGEST_UNIT))
    tails = ((gap, header[gap.end() :].strip("()[]\uff08\uff09 ")) for gap in gaps)
    return tuple(
        (header[: gap.start()], tail)
        for gap, tail in tails
        if find_unit(tail) and not _is_symbol(tail, gap)
    )


def _is_symbol(tail: str, gap: re.Match[str]) -> bool:
    """Tell a unit from the end of a ratio, as in "w/cm", or of a name, as in "Sand F"."""
    is_letter = len(tail) == 1 and tail.casefold() in "cfknsth"
    if gap[0].strip() == "/":
        return is_letter or bool(_RATIO.match(gap.string))
    return is_letter and not re.search("temp|cur|age", gap.string, re.IGNORECASE)


def _parts(remark: str) -> list[str]:
    return [part for part in re.split("[,;] ?", remark) if part]


def _remarks(header: str) -> Iterator[str]:
    for remark in _REMARK.findall(header):
        yield from _parts(remark)


def _is_filler(text: str) -> bool:
    return bool(find_unit(text) or _SAYS_NOTHING.fullmatch(plain(text)))


def _is_doubtful(text: str, header: str) -> bool:
    if re.search(rf"\d ?(?=mm|cm|in){re.escape(text)}\W*$", header):
        return True  # It ends a size, as in "Gravel 20 mm".
    if text in ("m", "g"):
        return header.endswith(f"/{text}")
    is_bracketed = len(text) > 1 and text in _remarks(header) and not text.isupper()
    return bool(_DOUBTFUL.fullmatch(plain(text))) and not (is_bracketed and text != "min")


def _unknown_compound(header: str) -> str:
    """Find a unit such as "x1000 psi" or "t/ft2", whose last part alone would pass for one."""
    for text in _remarks(header):
        last = text.rpartition(" ")[2]
        known = find_unit(text) or find_unit(last)
        sides = [side for side in last.split("/") if len(side) > 1 and "/" in last]
        if _SCALED.search(plain(text)) or (not known and any(map(find_unit, sides))):
            return text
    name, _, last = header.rpartition(" ")
    is_odd = _SCALED.search(plain(last)) or _PER_SOMETHING.fullmatch(plain(last))
    return last if name and is_odd and not any("/" in unit for _, unit in splits(header)) else ""


def _looks_like_a_unit(text: str) -> bool:
    word = plain(text)
    is_abbreviation = text.isupper() or text.istitle()
    is_word = _DESCRIBES.fullmatch(word) or _SAYS_NOTHING.fullmatch(word)
    return bool(_LOOKS_LIKE_A_UNIT.fullmatch(word)) and not (is_abbreviation or is_word)
