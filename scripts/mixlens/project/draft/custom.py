"""A custom study, whose inputs are what is known of a mix before it is tested."""

from collections.abc import Iterator

from mixlens.data.leaks import is_replicate, likeness_to, names_rows
from mixlens.errors import InputError
from mixlens.project.draft.lines import Heading, headings, main_result, quoted, setting
from mixlens.recipes.columns import SOURCE
from mixlens.sheet.headers import match_headers
from mixlens.sheet.loaded import Sheet
from mixlens.sheet.problems import column_letter
from mixlens.sheet.purposes import Purpose

_NO_INPUT = {
    Purpose.SOURCE: "it describes the source",
    Purpose.NAME: "it is a name",
    Purpose.DATE: "it is a date",
    Purpose.NOTE: "it is a note",
    Purpose.COST: "it follows from the mix",
    Purpose.RESULT: "it looks like a result",
}


def custom_lines(sheet: Sheet) -> Iterator[str]:
    every = headings(sheet)
    sources = [
        every[i] for i in match_headers(sheet.headers, [SOURCE], {}).positions.get("source", [])
    ]
    others = [h for h in every if h.text and not h.is_empty and h not in sources]
    target = _target(sheet, others)
    others.remove(target)
    yield setting("target", _name(target), "is this what you want to predict?")
    if sources:
        yield setting("source", sources[0].reference)
    else:
        yield '# source: "HEADER"  # CHECK: without it, there is no score for a new lab'
    yield "features:  # CHECK: keep only what is known before a mix is tested"
    inputs = []
    for heading in others:
        if reason := _why_no_input(heading, target):
            yield f"  # - {quoted(heading.text)}  # left out: {reason}"
        else:
            likeness = likeness_to(heading.values, target.values)
            yield f"  - {quoted(_name(heading))}" + (
                f"  # CHECK: it {likeness}" if likeness else ""
            )
            inputs.append(heading)
    if by_letter := [heading for heading in (target, *inputs) if heading.reference != heading.text]:
        yield "columns:"
        yield from (f"  {setting(_name(heading), heading.reference)}" for heading in by_letter)


def _target(sheet: Sheet, candidates: list[Heading]) -> Heading:
    numeric = [heading for heading in candidates if heading.holds_numbers]
    if results := [heading for heading in numeric if heading.purpose == Purpose.RESULT]:
        return main_result(results)
    if not numeric:
        raise InputError(sheet.path, "no column holds numbers, so there is nothing to predict.")
    return ([heading for heading in numeric if not heading.purpose] or numeric)[-1]


def _why_no_input(heading: Heading, target: Heading) -> str:
    is_category = not heading.holds_numbers and not names_rows(heading.values)
    if heading.purpose in _NO_INPUT and not (heading.purpose == Purpose.RESULT and is_category):
        return _NO_INPUT[heading.purpose]
    if names_rows(heading.values):
        return _NO_INPUT[Purpose.NAME]
    if is_replicate(heading.values, target.values):
        return f"it {likeness_to(heading.values, target.values)}"
    return "it never varies" if heading.values.nunique(dropna=False) < 2 else ""


def _name(heading: Heading) -> str:
    if heading.reference == heading.text:
        return heading.text
    return f"{heading.text} {column_letter(heading.position)}"
