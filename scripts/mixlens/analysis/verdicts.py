"""The conclusions that a table can reach, in words that are fit to print."""

from enum import StrEnum


class Verdict(StrEnum):
    """What the labs' own comparisons say of an input, from the firmest to the weakest."""

    HOLDS = "holds across labs"
    CLEAR = "clear in this table"
    """The effect is more than chance, in a study with too few labs to compare."""
    BETWEEN = "seen only between labs"
    """Few labs compared a level of a category, but those that used it differ from the rest."""
    UNSETTLED = "may be chance"
    DISAGREE = "labs disagree"
    TIED = "changes with another input"
    MARKS_LABS = "only tells labs apart"
    TOO_FEW = "too few labs"


FIRM = (Verdict.HOLDS, Verdict.CLEAR)
"""The verdicts under which an effect may be quoted."""


class Standing(StrEnum):
    """Where a model stands against another that was scored on the same rows."""

    WINNER = "clear winner"
    LEVEL = "no clear winner"
    BEHIND = "behind"
