"""A custom study, whose inputs are what is known of a mix before it is tested."""

from collections.abc import Iterator

from mixlens.data.leaks import is_replicate, likeness_to, names_rows
from mixlens.errors import InputError
from mixlens.project.draft.lines import Header, headers_of, main_result, quoted, setting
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
    every = headers_of(sheet)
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
    for header in others:
        if reason := _why_no_input(header, target):
            yield f"  # - {quoted(header.text)}  # left out: {reason}"
        else:
            likeness = likeness_to(header.values, target.values)
            yield f"  - {quoted(_name(header))}" + (f"  # CHECK: it {likeness}" if likeness else "")
            inputs.append(header)
    if by_letter := [header for header in (target, *inputs) if header.reference != header.text]:
        yield "columns:"
        yield from (f"  {setting(_name(header), header.reference)}" for header in by_letter)


def _target(sheet: Sheet, candidates: list[Header]) -> Header:
    numeric = [header for header in candidates if header.holds_numbers]
    if results := [header for header in numeric if header.purpose == Purpose.RESULT]:
        return main_result(results)
    if not numeric:
        raise InputError(sheet.path, "no column holds numbers, so there is nothing to predict.")
    return ([header for header in numeric if not header.purpose] or numeric)[-1]


def _why_no_input(header: Header, target: Header) -> str:
    is_category = not header.holds_numbers and not names_rows(header.values)
    if header.purpose in _NO_INPUT and not (header.purpose == Purpose.RESULT and is_category):
        return _NO_INPUT[header.purpose]
    if names_rows(header.values):
        return _NO_INPUT[Purpose.NAME]
    if is_replicate(header.values, target.values):
        return f"it {likeness_to(header.values, target.values)}"
    return "it never varies" if header.values.nunique(dropna=False) < 2 else ""


def _name(header: Header) -> str:
    if header.reference == header.text:
        return header.text
    return f"{header.text} {column_letter(header.position)}"
