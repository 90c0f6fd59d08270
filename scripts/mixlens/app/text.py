"""Words and numbers as the page shows them."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import streamlit as st

from mixlens.errors import InputError
from mixlens.sheet.problems import Problem, SheetError

MOST_BULLETS = 20
_MARKUP = re.compile(r"[\\`*_\[\]<>$:~|#&@]|^[+-]|(?<=\d)[.)](?= )")


def literal(text: object) -> str:
    r"""Keep a user's text from being read as Markdown. A screen reader hears each backslash.

    >>> print(literal("1. *Mix* [a](b) for $5 (kg/m³), 2.5%"))
    1\. \*Mix\* \[a\](b) for \$5 (kg/m³), 2.5%
    """
    return _MARKUP.sub(r"\\\g<0>", str(text))


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def sentence(text: str) -> str:
    return capital(text if text.endswith((".", "?")) else f"{text}.")


def rounded(value: float, digits: int = 3) -> str:
    """Round to significant digits, but never a whole number's.

    >>> [rounded(value) for value in (1.9872611, 1234.56, 0.2, 9.416e-6, float("nan"))]
    ['1.99', '1235', '0.2', '9.42e-06', '']
    """
    if math.isnan(value):
        return ""
    return f"{value:.0f}" if abs(value) >= 10 ** (digits - 1) else f"{value:.{digits}g}"


def as_typed(value: object, digits: int = 12) -> str:
    """Return a value as it would be typed into a field."""
    if isinstance(value, float | int | np.number):
        return rounded(float(value), digits)
    return value if isinstance(value, str) else ""


def complaint(problem: Problem) -> str:
    """Say what is wrong, without the place, and without advice on settings that the app lacks."""
    return sentence(f"'{problem.cell}' {problem.message}" if problem.cell else problem.message)


def complaints(error: InputError) -> list[str]:
    if isinstance(error, SheetError):
        return [complaint(problem) for problem in error.details]
    return [sentence(problem) for problem in error.problems]


def bullets(sentences: list[str]) -> str:
    lines = [literal(sentence(text)) for text in sentences[:MOST_BULLETS]]
    if hidden := len(sentences) - len(lines):
        lines.append(f"And {hidden} more.")
    return lines[0] if len(lines) == 1 else "\n".join(f"- {line}" for line in lines)


def show_notes(notes: list[str]) -> None:
    """The engine calls mixes that come from no file "the table", which means nothing here."""
    if notes:
        st.caption(bullets([note.removeprefix("the table: ") for note in notes]))


@contextmanager
def shown_problems() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        file = Path(error.file)
        place = f"**{literal(file.name)}**\n\n" if file.suffix else ""
        st.error(place + bullets(complaints(error)))
