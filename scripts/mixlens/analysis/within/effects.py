"""Each input's effect within labs, allowing for the other inputs, and how many labs agree."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import bdtrc

from mixlens.analysis.inputs import distinct_inputs
from mixlens.analysis.regression import Floats, Products, blocks_of
from mixlens.analysis.verdicts import Verdict
from mixlens.analysis.within.between import with_differences_between_labs
from mixlens.analysis.within.contrasts import Contrast, centred, contrasts
from mixlens.data.dataset import Dataset
from mixlens.fitting.scores import between, jackknife_margin

SLOPE_VARIANCE = 4.0
"""How labs' slopes differ, in units of the noise. It keeps a large lab from outvoting the rest."""
RIDGE = 0.01
"""Tames the other inputs where few labs varied them. The input under test has none."""
SMALLEST_STEP = 0.2
"""Of the usual range. Smaller changes mostly make room for another material."""
FEWEST_LABS = 5
"""Five of five is the smallest count that chance gives less than one time in twenty."""
CHANCE = 0.05
MOST_LABS = 2 / 3
NEARLY_ALL_LABS = 3 / 4
SMALLEST_OWN_SHARE = 0.05
SMALLEST_WITHIN_SHARE = 0.1
COMPANION_CORRELATION = 0.5
EFFECT_COLUMNS = (
    *("feature", "level", "verdict", "low", "high", "effect", "effect_low", "effect_high"),
    *("labs_varied", "labs_agree", "labs_agree_unadjusted", "changed_with"),
    *("between_labs", "between_labs_low", "between_labs_high"),
)


class Effects(NamedTuple):
    effects: pd.DataFrame
    """A row for each number, and for each level of a category."""
    lab_effects: pd.DataFrame
    """The same, for each lab that varied it."""
    adjusted: pd.DataFrame
    """A row for each mix and number: the result, less its lab's offset and other changes."""


def find_effects(data: Dataset) -> Effects:
    tested = list(contrasts(data.features, distinct_inputs(data.schema)))
    model = _WithinLabs(data, tested)
    found = [model.test(number) for number in range(len(tested))]
    effects = pd.DataFrame([row for row, _, _ in found], columns=EFFECT_COLUMNS)
    if data.has_sources:
        effects = with_differences_between_labs(effects, tested, data.target, model.labs)
    return Effects(
        effects,
        _stack([labs for _, labs, _ in found], ["feature", "level", "lab", "mixes", "effect"]),
        _stack([rows for _, _, rows in found], ["feature", "row", "lab", "value", "adjusted"]),
    )


def by_input(effects: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each input, firmest and largest first. A category keeps its first level."""
    size = effects["between_labs"].where(effects["verdict"] == Verdict.BETWEEN, effects["effect"])
    keys = {"rank": effects["verdict"].map(list(Verdict).index), "size": -size.abs()}
    order = pd.DataFrame(keys).sort_values(["rank", "size"]).index
    return effects.loc[order, list(EFFECT_COLUMNS)].drop_duplicates("feature")


def labs_concur(agree: int, varied: int) -> bool:
    """Say if most labs agree, and more of them than would by tossing a coin.

    >>> labs_concur(5, 5), labs_concur(4, 4), labs_concur(6, 8), labs_concur(60, 100)
    (True, False, False, False)
    """
    return bool(agree >= MOST_LABS * varied > 0 and bdtrc(agree - 1, varied, 0.5) <= CHANCE)


class _WithinLabs:
    """An additive model of the differences within labs, in which each lab has its own slopes."""

    def __init__(self, data: Dataset, tested: list[Contrast]) -> None:
        self.data, self.tested = data, tested
        self.sources = data.features["source"].fillna("")
        self.labs = data.folds["group"] if data.has_sources else self.sources
        self.members = self.labs.groupby(self.labs).indices
        self.blocks = blocks_of(data.folds["group"])
        bends = [(number, bend) for number, c in enumerate(tested) for bend in c.bends]
        self.owners = [*range(len(tested)), *(number for number, _ in bends)]
        columns = [*(c.position for c in tested), *(bend for _, bend in bends), data.target]
        self.columns = centred(columns, self.sources)
        self.weighted = self._with_own_slopes() if data.has_sources else self.columns
        self.products = Products(self.weighted, self.blocks)

    def test(self, number: int) -> tuple[dict[str, Any], pd.DataFrame, pd.DataFrame]:
        contrast = self.tested[number]
        apart = [contrast.leaves_fixed(other) for other in self.tested]
        others = [column for column, owner in enumerate(self.owners) if apart[owner]]
        ridge = np.r_[0, np.full(len(others), RIDGE)]
        pooled, left_out = self.products.fit([number, *others], ridge)
        labs = self._lab_effects(number, others, left_out[:, 1:])
        informative = len(labs) if self.data.has_sources else None
        effect, margin = pooled[0], float(jackknife_margin(left_out[:, 0], informative))
        agreement = labs[["effect", "unadjusted"]] * effect > 0
        verdict = self._verdict(number, others, abs(effect) > margin, agreement)
        if labs.empty or verdict in (Verdict.MARKS_LABS, Verdict.TIED):
            effect = np.nan  # Any number would be an artefact of the fit.
        counted = self.data.has_sources and np.isfinite(effect)
        names = {"feature": contrast.feature.name, "level": contrast.level}
        row = names | between("effect", effect, margin)
        row |= {
            "verdict": verdict,
            "low": contrast.low,
            "high": contrast.high,
            "labs_varied": len(labs),
            "labs_agree": agreement["effect"].sum() if counted else np.nan,
            "labs_agree_unadjusted": agreement["unadjusted"].sum() if counted else np.nan,
            "changed_with": self._companion(number, apart, verdict == Verdict.TIED),
        }
        shown = labs.assign(**names) if np.isfinite(effect) else labs[:0]
        return row, shown, self._adjusted(number, others)

    def _with_own_slopes(self) -> Floats:
        """Whiten each lab's rows, so that least squares treats its slopes as random."""
        weighted = self.columns.copy()
        for rows in self.members.values():
            own = self.columns[rows]
            axes, sizes, _ = np.linalg.svd(own[:, : len(self.tested)], full_matrices=False)
            shrinkage = 1 - (1 + SLOPE_VARIANCE * sizes**2) ** -0.5
            weighted[rows] -= axes * shrinkage @ (axes.T @ own)
        return weighted

    def _lab_effects(self, number: int, others: list[int], left_out: Floats) -> pd.DataFrame:
        """Find each lab's slope. What its other changes did is learned without that lab."""
        expected = np.einsum("ij,ij->i", self.weighted[:, others], left_out[self.blocks])
        x, y = self.weighted[:, number], self.weighted[:, -1] - expected
        plain_x, plain_y = self.columns[:, number], self.columns[:, -1]
        found = [
            (lab, len(rows), _slope(x[rows], y[rows]), _slope(plain_x[rows], plain_y[rows]))
            for lab, rows in self.members.items()
            if np.ptp(plain_x[rows]) >= SMALLEST_STEP
        ]
        return pd.DataFrame(found, columns=["lab", "mixes", "effect", "unadjusted"])

    def _verdict(
        self, number: int, others: list[int], clear: bool, agreement: pd.DataFrame
    ) -> Verdict:
        position, compared = self.tested[number].position, self.data.has_sources
        varied, (agree, agree_unadjusted) = len(agreement), agreement.sum()
        within_share = self.columns[:, number].var() / position.var(ddof=0)
        if varied < (FEWEST_LABS if compared else 1):
            marks = within_share < SMALLEST_WITHIN_SHARE * position.notna().mean()
            return Verdict.MARKS_LABS if marks and varied < 2 else Verdict.TOO_FEW
        if self._own_share(number, others) < SMALLEST_OWN_SHARE:
            return Verdict.TIED
        if not compared:
            return Verdict.CLEAR if clear else Verdict.UNSETTLED
        if clear and labs_concur(agree, varied):
            return Verdict.HOLDS
        # Labs that agree only after the allowance for their other changes share its error.
        leaning = agree >= NEARLY_ALL_LABS * varied and agree_unadjusted > varied / 2
        return Verdict.UNSETTLED if leaning else Verdict.DISAGREE

    def _own_share(self, number: int, others: list[int]) -> float:
        """Return the share of an input's variation that the other inputs do not account for."""
        sums = self.products.total
        shared = sums[others, number]
        weights = np.linalg.lstsq(sums[np.ix_(others, others)], shared, rcond=1e-9)[0]
        return float(1 - shared @ weights / sums[number, number])

    def _companion(self, number: int, apart: list[bool], tied: bool) -> str:
        sums = self.products.total[: len(apart), : len(apart)]
        sizes = np.sqrt(np.diag(sums)) + 1e-9
        correlations = np.abs(sums[number]) / sizes / sizes[number] * apart
        closest = self.tested[int(correlations.argmax())]
        return closest.feature.name if tied or correlations.max() >= COMPANION_CORRELATION else ""

    def _adjusted(self, number: int, others: list[int]) -> pd.DataFrame:
        """Put each mix on the input's pooled curve, plus what the whole fit leaves of it."""
        contrast = self.tested[number]
        if contrast.level:
            return pd.DataFrame()
        own = [column for column, owner in enumerate(self.owners) if owner == number]
        used = [*own, *others]
        pooled, _ = self.products.fit(used, RIDGE)
        curve = np.column_stack([contrast.position, *contrast.bends]) @ pooled[: len(own)]
        residuals = self.columns[:, -1] - self.columns[:, used] @ pooled
        table = {
            "feature": contrast.feature.name,
            "lab": self.labs,
            "value": self.data.features[contrast.feature.name],
            "adjusted": self.data.target.mean() + curve - np.nanmean(curve) + residuals,
        }
        return pd.DataFrame(table).dropna(subset="value").rename_axis("row").reset_index()


def _slope(x: Floats, y: Floats) -> float:
    return float(x @ y / (x @ x))


def _stack(tables: list[pd.DataFrame], columns: list[str]) -> pd.DataFrame:
    filled = [table[columns] for table in tables if len(table)]
    return pd.concat(filled, ignore_index=True) if filled else pd.DataFrame(columns=columns)
