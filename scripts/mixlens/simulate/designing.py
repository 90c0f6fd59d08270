"""Simulated labs that design a mix with mixlens, judged by the law behind `concrete_demo`.

A free search can exploit the model where no replay on real results can follow it.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import log_ndtr

from mixlens.design.requirements import CONFIDENCE, Goal
from mixlens.design.search import design
from mixlens.design.suggestions import suggest
from mixlens.labs.forecast import Floats
from mixlens.predict import Predictor
from mixlens.simulate.concrete import SCATTER, Lab, draw_lab, measure, true_results

START = {
    "cement": 340.0,
    "fly_ash": 40.0,
    "slag": 40.0,
    "water": 175.0,
    "superplasticizer": 2.5,
    "sand": 760.0,
    "coarse_aggregate": 1010.0,
}
RESULTS = {name.partition("_")[0]: name for name in SCATTER}


def design_in_labs(predictor: Predictor, goal: Goal, labs: int, seed: int = 0) -> pd.DataFrame:
    """In each lab, cast three suggested mixes, then design. Return a row for each lab."""
    start, random = pd.DataFrame([START]), np.random.default_rng(seed)
    sheet = suggest(predictor.lab(), start, goal).sheet

    def outcomes() -> Iterator[dict[str, float]]:
        for lab in (draw_lab(random) for _ in range(labs)):
            trials = predictor.trials(sheet.assign(**measure(sheet, lab, random))).checked()
            result = design(predictor.lab(trials), start, goal)
            best = result.mixes.iloc[:1]
            yield {
                "found": result.found,
                "chance": best["chance"].item(),
                "true_chance": true_chance(best, lab, goal).item(),
                "co2": best["co2_kg_m3"].item(),
                "least_co2": least_co2(predictor, lab, goal),
            }

    return pd.DataFrame(outcomes())


def true_chance(mixes: pd.DataFrame, lab: Lab, goal: Goal) -> Floats:
    """Return how often the lab's tests of each mix would reach all the goal's lower limits."""
    return np.exp(_log_chance(mixes, lab, goal))


def least_co2(predictor: Predictor, lab: Lab, goal: Goal) -> float:
    """Solve the goal on the true law, by another method than `design`'s, in the table's ranges."""
    table, names = predictor.mixes[list(START)], list(START)
    materials = [predictor.materials[name] for name in names]
    co2, density = np.array([(m.co2_kg_per_kg, m.density_kg_m3) for m in materials], float).T
    binder = predictor.mixes[["cement", "fly_ash", "slag", "silica_fume"]].sum(axis=1)
    ratios, unit = table.div(binder, axis=0), table.max().to_numpy()

    def margins(shares: Floats) -> Floats:
        mix = shares * unit
        chance = _log_chance(pd.DataFrame([mix], columns=names), lab, goal)
        per_binder = mix / mix[:3].sum()
        room = np.r_[per_binder - ratios.min(), ratios.max() - per_binder]
        return np.concatenate([chance - np.log(goal.confidence or CONFIDENCE), room])

    solved = minimize(
        lambda shares: shares * unit @ co2 / 100,
        np.array([*START.values()]) / unit,
        bounds=np.c_[table.min() / unit, np.ones(len(unit))],
        constraints=[
            {"type": "ineq", "fun": margins},
            {"type": "eq", "fun": lambda shares: (shares * unit / density).sum() - 1},
        ],
        method="SLSQP",
        options={"ftol": 1e-4},
    )
    return float(100 * solved.fun) if solved.success else np.nan


def _log_chance(mixes: pd.DataFrame, lab: Lab, goal: Goal) -> Floats:
    truth, total = true_results(mixes, lab), np.zeros(len(mixes))
    for requirement in goal.requirements:
        name = RESULTS[requirement.subject]
        total += log_ndtr(np.log(truth[name].to_numpy() / requirement.at_least) / SCATTER[name])
    return np.array(total, dtype=np.float64)
