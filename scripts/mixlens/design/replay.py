"""`suggest` and `design`, tried on labs that the model has not seen and whose results are known."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mixlens.core.replays import Method, Replay
from mixlens.core.schema import Law
from mixlens.data.dataset import Dataset
from mixlens.design.choice import Flags, best_first, draw, most_informative, most_promising
from mixlens.design.own_casts import RANDOM_CASTS, OwnCasts
from mixlens.labs.calibrated import FoldModel
from mixlens.labs.calibration import Calibration
from mixlens.labs.forecast import Floats, Positions
from mixlens.labs.lab import LabView

TRIALS = 3
REPEATS = 20
STRONGEST_SHARE = 0.05
CONFIDENCES = (0.8, 0.9)
FEWEST_FOR_TRIALS, FEWEST_FOR_DESIGN, FEWEST_FOR_SEARCH = 6, 8, 15
MOST_MIXES = 150
COLUMNS = ["replay", "source", "method", "row", "times", "squared", "casts", "met", "saving"]


@dataclass(frozen=True)
class UnseenLab:
    """A lab's candidates with one result each, and the model's view before any is cast."""

    source: str
    inputs: pd.DataFrame
    measured: Floats
    co2: Floats
    mixes: Positions
    view: LabView
    calibration: Calibration

    @property
    def size(self) -> int:
        return len(self.measured)

    def after(self, cast: list[int]) -> LabView:
        return self.view.after(cast, self.measured[cast]) if cast else self.view

    def untested(self, cast: list[int]) -> Flags:
        return ~np.isin(np.arange(self.size), cast)

    def of_other_mixes(self, cast: list[int]) -> Flags:
        """Tell the candidates that are not just a cast mix under another curing or specimen."""
        return ~np.isin(self.mixes, self.mixes[cast])

    def suggested_trials(self) -> list[int]:
        return most_informative(self.view, TRIALS, self.untested([]))


def replay(data: Dataset, folds: list[FoldModel], co2: pd.Series, seed: int) -> pd.DataFrame:
    """Return the outcome of each replay, by lab and method. `co2` is by row, and may have gaps."""
    generator = np.random.default_rng(seed)
    tables = [pd.DataFrame(columns=COLUMNS)]
    for lab in unseen_labs(data, folds, co2, generator):
        outcomes = {Replay.TRIALS: errors_after_trials(lab, generator)}
        if lab.size >= FEWEST_FOR_SEARCH:
            outcomes[Replay.SEARCH] = casts_to_find_the_strongest(lab, generator)
        if lab.size >= FEWEST_FOR_DESIGN and np.ptp(lab.co2) > 0:
            outcomes[Replay.DESIGN] = least_co2_picks(lab)
        tables += [t.assign(replay=name, source=lab.source) for name, t in outcomes.items()]
    numbers = dict.fromkeys(COLUMNS[COLUMNS.index("times") :], float)
    table = pd.concat(tables, ignore_index=True)
    return table.astype(dict.fromkeys(COLUMNS, "str") | numbers)


def unseen_labs(
    data: Dataset, folds: list[FoldModel], co2: pd.Series, generator: np.random.Generator
) -> Iterator[UnseenLab]:
    """Yield each lab at the age that it tested most, so that no method wins by waiting longer."""
    ages = [f.name for f in (*data.schema.inputs, *data.schema.extras) if f.law == Law.AGE]
    for model in folds if data.has_sources else []:
        new_lab = model.regressor.lab()
        held_out = data.features[data.folds["source_fold"] == model.fold]
        for source, rows in held_out.groupby(data.folds["group"]):
            for age in ages:
                rows = rows[rows[age] == rows[age].mode().max()]
            rows = rows.drop_duplicates(data.schema.all_names)
            if len(rows) >= FEWEST_FOR_TRIALS:
                # A sheet's order can follow strength, and must not settle ties.
                rows = rows.iloc[generator.permutation(len(rows))[:MOST_MIXES]]
                inputs, measured = rows[data.schema.all_names], data.target[rows.index].to_numpy()
                own_co2 = co2.reindex(rows.index).to_numpy()
                mixes, view = data.folds["mix"][rows.index].factorize()[0], new_lab.view(inputs)
                yield UnseenLab(
                    str(source), inputs, measured, own_co2, mixes, view, model.calibration
                )


def errors_after_trials(lab: UnseenLab, generator: np.random.Generator) -> pd.DataFrame:
    """Sum each mix's squared errors over the repeats in which neither side cast it."""
    chosen = lab.suggested_trials()
    drawn = [generator.permutation(lab.size)[:TRIALS].tolist() for _ in range(REPEATS)]
    scored = np.array([lab.of_other_mixes([*chosen, *cast]) for cast in drawn])

    def squared_errors(cast: list[int]) -> Floats:
        return (lab.view.given(cast, lab.measured[cast]).prediction - lab.measured) ** 2

    errors = {
        Method.NONE: squared_errors([]),
        Method.RANDOM: np.array([*map(squared_errors, drawn)]),
        Method.CHOSEN: squared_errors(chosen),
    }
    rows = pd.DataFrame({"row": lab.inputs.index.astype("str"), "times": scored.sum(axis=0)})
    return pd.concat(
        rows.assign(method=method, squared=(scored * squared).sum(axis=0))
        for method, squared in errors.items()
    )


def casts_to_find_the_strongest(lab: UnseenLab, generator: np.random.Generator) -> pd.DataFrame:
    strongest = lab.measured >= np.sort(lab.measured)[-math.ceil(STRONGEST_SHARE * lab.size)]
    ranking, rival = np.argsort(-lab.view.forecast.prediction), OwnCasts(lab.inputs)

    def casts(next_cast: Callable[[list[int]], int]) -> int:
        cast: list[int] = []
        while not strongest[cast].any():
            cast.append(next_cast(cast))
        return len(cast)

    def suggested(cast: list[int]) -> int:
        view, untested = lab.after(cast), lab.untested(cast)
        loss = -view.forecast.scale.decode(draw(view, generator))
        return most_promising(loss, np.zeros_like(loss), ~untested, 1, untested)[0]

    def from_own_casts(cast: list[int]) -> int:
        if len(cast) < RANDOM_CASTS:
            return int(generator.choice(np.flatnonzero(lab.untested(cast))))
        return rival.next_cast(cast, lab.measured[cast])

    counts = {
        Method.RANDOM: (lab.size + 1) / (strongest.sum() + 1),  # The exact mean.
        Method.OWN_CASTS: np.mean([casts(from_own_casts) for _ in range(REPEATS)]),
        Method.PREDICTION: casts(lambda cast: ranking[len(cast)]),
        Method.SUGGESTED: casts(suggested),
    }
    return pd.DataFrame({"method": counts.keys(), "casts": counts.values()})


def least_co2_picks(lab: UnseenLab) -> pd.DataFrame:
    """Ask for the lab's median result. `met` is missing where a method has no answer."""
    cast, required = lab.suggested_trials(), float(np.median(lab.measured))
    forecast, passes = lab.after(cast).forecast, lab.measured >= required
    chance = lab.calibration.chance(forecast, at_least=required)
    judgements = {
        Method.PREDICTION: (forecast.prediction >= required, 1.0),
        **{Method(f"chance_{100 * level:.0f}"): (chance, level) for level in CONFIDENCES},
        Method.HINDSIGHT: (passes, 1.0),
    }
    picks = []
    for method, (belief, confidence) in judgements.items():
        chances = belief * lab.of_other_mixes(cast).astype(float)
        pick = best_first(lab.co2, chances, confidence)[0]
        outcome = {"met": float(passes[pick]), "saving": 1 - lab.co2[pick] / lab.co2[passes].mean()}
        picks.append({"method": method} | (outcome if chances[pick] >= confidence else {}))
    return pd.DataFrame(picks)
