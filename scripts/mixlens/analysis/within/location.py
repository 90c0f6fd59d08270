"""Whether the data locate a threshold that was read off a model's curve."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mixlens.analysis.regression import Floats, Products, blocks_of
from mixlens.analysis.verdicts import FIRM, Verdict
from mixlens.analysis.within.contrasts import USUAL_RANGE, centred
from mixlens.analysis.within.effects import FEWEST_LABS, labs_concur
from mixlens.fitting.scores import CONFIDENCE, resample_counts

FEWEST_VALUES = 6
CANDIDATES = 40
WIDEST_SHARE = 1 / 3
"""An interval that covers more of an input's usual range than this locates nothing."""
STRETCHES = (1 / 3, 2 / 3, 0.9)
"""Cuts along each side of a crossing. The far end stands alone, as a curve turns back there."""
TAILS = ((1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2)


@dataclass(frozen=True)
class Locator:
    """Judges the thresholds of one input.

    `mixes` has each row's `x`, `lab`, `group` and `adjusted` result, and its `shap` value if it
    was explained. `verdict` and `effect` are the input's own, and `compared` says if there are
    labs to compare.
    """

    mixes: pd.DataFrame
    verdict: str
    effect: float
    compared: bool
    seed: int

    def corner(self, value: float, others: list[float], upward: bool) -> dict[str, Any]:
        """Look for the corner anew in the results of each resample, with the `others` in place."""
        sign, x = 1 if upward else -1, self.mixes["x"]
        tested = np.unique(x.quantile(np.linspace(0, 1, CANDIDATES), "nearest"))
        fixed = [x, *((x - other).clip(lower=0) for other in others)]
        hinges = [(x - candidate).clip(lower=0) for candidate in tested[1:-1]]
        if not hinges:
            return self._judge(value, x.min(), x.max(), [], "")
        columns = centred([*fixed, *hinges, self.mixes["adjusted"]], self.mixes["lab"])
        each = Products(columns, blocks_of(self.mixes["group"])).each
        sums = np.tensordot(resample_counts(len(each), self.seed).astype(float), each, 1)
        best, slopes = _best_additions(sums, len(fixed))
        first, last = np.quantile(best, TAILS, method="nearest")

        def bend(lab: pd.DataFrame) -> float:
            own = lab["x"].to_numpy()
            basis = np.column_stack([np.ones_like(own), own, np.maximum(own - value, 0)])
            return float(sign * np.linalg.lstsq(basis, lab["adjusted"].to_numpy())[0][-1])

        steady = np.mean(sign * slopes > 0) >= CONFIDENCE
        doubt = "" if steady else "the results show no such bend"
        # A candidate stands for every corner that is nearer to it than to its neighbours.
        midpoints = (tested[:-1] + tested[1:]) / 2
        low, high = midpoints[first], midpoints[last + 1]
        return self._judge(value, low, high, self._labs(value, 3, bend), doubt)

    def crossing(self, value: float, rising: bool) -> dict[str, Any]:
        """Find the crossing anew in each resample, of the SHAP values and of the results.

        The interval spans both, since SHAP values alone repeat the steps of one fitted model.
        """
        sign, points = 1 if rising else -1, self.mixes.dropna(subset="shap")
        ends = [end for name in ("shap", "adjusted") for end in self._crossings(points, name, sign)]

        def step(lab: pd.DataFrame) -> float:
            return float(sign * lab.groupby(lab["x"] > value)["adjusted"].mean().diff().iloc[-1])

        side = np.sign(points["x"] - value)
        distance = (points["x"] - value).abs().groupby(side).rank(pct=True)
        stretches = (sign * side * points["shap"]).groupby([side, np.digitize(distance, STRETCHES)])
        doubt = ""
        if (stretches.mean() < 0).any():
            doubt = "the effect changes sign more than once"
        elif self.verdict not in FIRM or sign * self.effect < 0:
            doubt = "the results show no such trend"
        return self._judge(value, min(ends), max(ends), self._labs(value, 2, step), doubt)

    def _crossings(self, points: pd.DataFrame, name: str, sign: int) -> list[float]:
        """Return the interval of the split that best parts low values of a column from high."""
        cells = points[name].groupby([blocks_of(points["group"]), points["x"]])
        totals, sizes = (
            t.unstack(fill_value=0).sort_index(axis=1) for t in (cells.sum(), cells.size())
        )
        counts = resample_counts(len(totals), self.seed)
        below, rows = ((counts @ t.to_numpy(dtype=float)).cumsum(axis=1) for t in (totals, sizes))
        excess = below - rows * below[:, -1:] / rows[:, -1:]
        first, last = np.quantile((sign * excess[:, :-1]).argmin(axis=1), TAILS, method="nearest")
        return list(totals.columns[[first, last + 1]])

    def _labs(
        self, value: float, fewest_values: int, support: Callable[[pd.DataFrame], float]
    ) -> list[bool]:
        """Say, for each lab that tested on both sides of a value, if its results bear it out."""
        return [
            support(lab) > 0
            for _, lab in self.mixes.groupby("lab")
            if lab["x"].min() < value < lab["x"].max() and lab["x"].nunique() >= fewest_values
        ]

    def _judge(
        self, value: float, low: float, high: float, labs: list[bool], doubt: str
    ) -> dict[str, Any]:
        values, span = self.mixes["x"].nunique(), np.ptp(self.mixes["x"].quantile(USUAL_RANGE))
        objections = {
            f"the input takes only {values} values": values < FEWEST_VALUES,
            f"the input {self.verdict}": self.verdict in (Verdict.MARKS_LABS, Verdict.TIED),
            "too few labs tested on both sides": len(labs) < (FEWEST_LABS if self.compared else 1),
            "labs disagree": self.compared and not labs_concur(sum(labs), len(labs)),
            "its interval is too wide": high - low > WIDEST_SHARE * span,
            doubt: bool(doubt),
            "the results put it elsewhere": not low <= value <= high,
        }
        why_not = next((objection for objection, holds in objections.items() if holds), "")
        return {
            "value_low": low,
            "value_high": high,
            "labs_across": len(labs),
            "labs_agree": sum(labs) if self.compared else np.nan,
            "located": not why_not,
            "why_not": why_not,
        }


def _best_additions(sums: Floats, fixed: int) -> tuple[Floats, Floats]:
    """Return, for each resample's sums of products, which column adds most to the first `fixed`
    ones in explaining the last, and its coefficient."""
    shared = sums[:, :fixed, fixed:]
    weights = np.linalg.pinv(sums[:, :fixed, :fixed], hermitian=True) @ shared
    left = sums[:, fixed:, fixed:] - shared.transpose(0, 2, 1) @ weights
    sizes, links = np.einsum("rii->ri", left)[:, :-1], left[:, :-1, -1]
    whole = np.einsum("rii->ri", sums)[:, fixed:-1]
    slopes = np.divide(links, sizes, out=np.zeros_like(links), where=sizes > 1e-9 * whole)
    best = (slopes * links).argmax(axis=1)
    return best, slopes[np.arange(len(best)), best]
