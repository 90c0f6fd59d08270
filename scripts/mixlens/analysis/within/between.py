"""Levels of a category that few labs compared, such as types of ash, set lab against lab."""

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from mixlens.analysis.verdicts import FIRM, Verdict
from mixlens.analysis.within.contrasts import Contrast
from mixlens.fitting.scores import CONFIDENCE, between

FEWEST_ON_A_SIDE = 3
COLUMNS = ["between_labs", "between_labs_low", "between_labs_high"]


def with_differences_between_labs(
    effects: pd.DataFrame, tested: list[Contrast], results: pd.Series, labs: pd.Series
) -> pd.DataFrame:
    """Add how the labs that used each level differ from the rest, allowing for the firm numbers.

    `effects` has a row for each contrast. Each lab counts once, however many mixes it has.
    """
    effects = effects.copy()
    for contrast, row in zip(tested, effects.itertuples(), strict=True):
        if row.verdict in FIRM and not contrast.level:
            results = results - row.effect * contrast.position.fillna(contrast.position.mean())
    for number, contrast in enumerate(tested):
        users, rest = (results[contrast.position == on].groupby(labs).mean() for on in (1, 0))
        if not contrast.level or min(len(users), len(rest)) < FEWEST_ON_A_SIDE:
            continue
        difference = users.mean() - rest.mean()
        found = between("between_labs", difference, _margin(users, rest, 1))
        effects.loc[number, COLUMNS] = list(found.values())
        levels = (effects["feature"] == contrast.feature.name).sum()
        uncompared = effects.at[number, "verdict"] in (Verdict.MARKS_LABS, Verdict.TOO_FEW)
        if uncompared and abs(difference) > _margin(users, rest, levels):
            effects.at[number, "verdict"] = Verdict.BETWEEN
    return effects


def _margin(one: pd.Series, other: pd.Series, comparisons: int) -> float:
    """Return half of Welch's interval, widened for the number of comparisons (Bonferroni)."""
    variances = np.array([side.var() / len(side) for side in (one, other)])
    if not variances.any():
        return 0.0
    freedom = variances.sum() ** 2 / (variances**2 / [len(one) - 1, len(other) - 1]).sum()
    return float(
        stdtrit(freedom, 1 - (1 - CONFIDENCE) / 2 / comparisons) * np.sqrt(variances.sum())
    )
