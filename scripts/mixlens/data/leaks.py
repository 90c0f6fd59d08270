"""Inputs that give the answer away, so that a model's score says nothing of a new mix."""

import pandas as pd

from mixlens.core.findings import Finding, Findings
from mixlens.sheet.purposes import Purpose, purpose_of

FEWEST_ROWS, FEWEST_VALUES = 10, 8
ALL_BUT_EQUAL = 0.98
CLOSE, SAME_SIZE = 0.8, 0.1
"""A replicate correlates less if results vary little, but it is also of the target's size."""
MOSTLY_DISTINCT = 0.8


def check_input(values: pd.Series, target: pd.Series, log: Findings) -> None:
    """Check one of the inputs that a study names itself."""
    name = str(values.name)
    if likeness := likeness_to(values, target):
        advice = "If it is measured on the same mix, remove it: the scores owe too much to it"
        log.flag_column(Finding.NEARLY_THE_TARGET, name, f"It {likeness}. {advice}.")
    elif purpose_of(name) == Purpose.SOURCE:
        log.flag_column("input names the source", name, "give it as `source` instead")
    elif names_rows(values):
        log.flag_column("input names the rows", name, "no new mix will share its value")


def likeness_to(values: pd.Series, target: pd.Series) -> str:
    """Say how `values` are nearly the target, or nothing if they are not."""
    correlation, gap = _compare(values, target)
    if is_replicate(values, target):
        return f"typically differs from {target.name} by {gap:.1%}"
    return (
        f"correlates with {target.name} at {correlation:.3f}" if correlation > ALL_BUT_EQUAL else ""
    )


def is_replicate(values: pd.Series, target: pd.Series) -> bool:
    correlation, gap = _compare(values, target)
    return correlation > CLOSE and gap < SAME_SIZE


def _compare(values: pd.Series, target: pd.Series) -> tuple[float, float]:
    """Return the stronger of the linear and the rank correlation, and the usual relative gap."""
    pairs = pd.DataFrame({"input": values, "target": target}).dropna()
    if (
        values.dtype.kind != "f"
        or len(pairs) < FEWEST_ROWS
        or pairs.nunique().min() < FEWEST_VALUES
    ):
        return 0, 1
    correlation = max(abs(both.corr().iloc[0, 1]) for both in (pairs, pairs.rank()))
    return correlation, (pairs["input"] / pairs["target"] - 1).abs().median()


def names_rows(values: pd.Series) -> bool:
    """Say whether a column holds a different text in most rows, or counts them."""
    stated = values.dropna()
    if len(stated) < FEWEST_ROWS or stated.nunique() < MOSTLY_DISTINCT * len(stated):
        return False
    counts = values.dtype.kind == "f" and stated.iloc[0] == 1 and stated.diff().median() == 1
    return values.dtype.kind != "f" or bool(counts and stated.is_monotonic_increasing)
