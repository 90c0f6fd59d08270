"""Whether one model is really better than another, from their errors on the same rows."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mixlens.analysis.regression import Floats
from mixlens.analysis.verdicts import Standing
from mixlens.core.runs import Validation, Variant
from mixlens.fitting.scores import between, jackknife_margin, summarise
from mixlens.models import BASELINE, RECOMMENDED

RIVAL_COLUMNS = (
    *("validation", "variant", "rmse", "r2", "rival", "rival_label", "rival_rmse", "rival_r2"),
    *("gain_pct", "gain_low", "gain_high", "standing"),
)


@dataclass(frozen=True)
class Entrant:
    model: str
    label: str
    variant: str
    rmse: float
    r2: float
    left_out: Floats
    """Its RMSE without each group in turn."""

    def margin(self, other: "Entrant") -> float:
        return float(jackknife_margin(self.left_out - other.left_out))

    def standing(self, other: "Entrant") -> Standing:
        if not abs(self.rmse - other.rmse) > self.margin(other):
            return Standing.LEVEL
        return Standing.WINNER if self.rmse < other.rmse else Standing.BEHIND


def against_leader(predictions: pd.DataFrame, groups: pd.Series) -> pd.DataFrame:
    rows = []
    for validation, (leader, *others) in _contests(predictions, groups):
        beats_all = all(leader.standing(other) == Standing.WINNER for other in others)
        standings = [Standing.WINNER if beats_all else Standing.LEVEL]
        standings += [other.standing(leader) for other in others]
        rows += [
            {"validation": validation, "model": own.model, "label": own.label}
            | {"variant": own.variant, "rmse": own.rmse}
            | {"leader": leader.model, "leader_label": leader.label}
            | between("difference", own.rmse - leader.rmse, own.margin(leader))
            | {"standing": standing}
            for own, standing in zip([leader, *others], standings, strict=True)
        ]
    return pd.DataFrame(rows)


def against_best_rival(predictions: pd.DataFrame, groups: pd.Series) -> pd.DataFrame:
    rows = []
    for validation, entrants in _contests(predictions, groups):
        own = next((e for e in entrants if e.model == RECOMMENDED), None)
        rival = next((e for e in entrants if e.model not in (RECOMMENDED, BASELINE)), None)
        if own and rival:
            gain, margin = np.array([rival.rmse - own.rmse, own.margin(rival)]) * 100 / rival.rmse
            scores = (own.rmse, own.r2, rival.model, rival.label, rival.rmse, rival.r2)
            gains = (gain, gain - margin, gain + margin)
            rows.append((validation, rival.variant, *scores, *gains, own.standing(rival)))
    return pd.DataFrame(rows, columns=RIVAL_COLUMNS)


def _contests(predictions: pd.DataFrame, groups: pd.Series) -> Iterator[tuple[str, list[Entrant]]]:
    """Yield each validation's models, best first. One that was run twice enters its better run."""
    unweighted = predictions[predictions["variant"].isin([Variant.MAIN, Variant.INFORMED])]
    for validation, rows in unweighted.groupby("validation", sort=False):
        scores = summarise(rows).sort_values(["rmse", "model"]).drop_duplicates("model")
        runs = rows.groupby(["model", "variant"])
        entrants = [
            Entrant(
                *(run.model, run.label, run.variant, run.rmse, run.r2),
                _left_out(runs.get_group((run.model, run.variant)), groups),
            )
            for run in scores.itertuples()
        ]
        yield str(validation), entrants


def _left_out(run: pd.DataFrame, groups: pd.Series) -> Floats:
    """Score as `summarise` does. A row that repeated folds score again leaves with its group."""
    folds = run["fold"].where(run["validation"] == Validation.CV, -1).to_numpy()
    squared = (run["predicted"] - run["measured"]) ** 2
    cells = squared.groupby([groups[run["row"]].to_numpy(), folds])
    totals, sizes = (t.unstack(fill_value=0) for t in (cells.sum(), cells.size()))
    remaining = (totals.sum() - totals).clip(lower=0) / (sizes.sum() - sizes)
    return np.asarray(np.sqrt(remaining).mean(axis=1))
