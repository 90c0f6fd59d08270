"""The report's answers, in plain words. Every number in them is read from the study's tables."""

from typing import NamedTuple

from mixlens.outputs.catalogue import Section


class Answer(NamedTuple):
    """`short` is for the first screen and the terminal, and `evidence` opens its `section`."""

    section: Section
    question: str
    short: str
    evidence: list[str]
