"""Mixes as tables that `predict` and `--trials` read back."""

import numpy as np
import pandas as pd

from mixlens.design.appraisal import Pool
from mixlens.design.request import Request, Test
from mixlens.design.subjects import CO2, COST
from mixlens.mix.physical import Basis
from mixlens.recipes.columns import MASS_BASIS

TOTALS = {CO2: "co2_kg_m3", COST: "cost_per_m3"}


def predicted_mixes(request: Request, pool: Pool, names: list[str]) -> pd.DataFrame:
    """Return the mixes with all that `predict` adds, at each age asked for, and their chance."""
    lab, subjects = request.lab, request.subjects
    mixes = pool.described
    table = pd.concat([stated(request, pool.mixes, names), lab.estimate(mixes.mixes)], axis=1)
    for test in request.tests:
        if test.age_days is not None:
            outlook = request.outlook(mixes, test)
            name = prediction_column(request, test)
            table[name] = outlook.prediction
            table[f"{name}_lower"], table[f"{name}_upper"] = outlook.lower, outlook.upper
    if subjects.totals:
        table = table.assign(**{c: pool.values[t] for t, c in TOTALS.items() if c not in table})
    return table.assign(
        chance=pool.standing["chance"], qualifies=pool.qualifies(request.confidence)
    )


def prediction_column(request: Request, test: Test) -> str:
    name = request.lab.predictor.estimate_columns(request.subjects.key(test.property))[0]
    return name if test.age_days is None else f"{name}_{test.age_days:g}d"


def trial_sheet(request: Request, mixes: pd.DataFrame) -> pd.DataFrame:
    """Return the mixes with a blank column for each result, and each age that the goal names."""
    predictor, subjects = request.lab.predictor, request.subjects
    cast = len(request.lab.trials.read.sheet.cells) if request.lab.trials else 0
    sheet = stated(request, mixes, [f"Trial {cast + n + 1}" for n in range(len(mixes))])
    if not predictor.recipe.properties:
        return sheet.assign(**dict.fromkeys(predictor.layout.measured, np.nan))
    results = {name: predictor.recipe.for_property(name).measured for name in subjects.properties}
    columns = list(results.values())
    for test in request.tests:
        if test.age_days is not None:
            name, _, unit = results[test.property].rpartition("_")
            columns.append(f"{name}_{test.age_days:g}d_{unit}")
    return sheet.assign(**dict.fromkeys(columns, np.nan))


def stated(request: Request, mixes: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """Keep the columns that say something. The first mixes take `names`, if we made them."""
    space, layout = request.space, request.space.new.layout
    table = mixes[
        [c.name for c in layout.columns if c.name in mixes and not layout.is_result(c.name)]
    ]
    if space.varied and "mix" in table:
        table = table.assign(mix=[*names, *table["mix"].iloc[len(names) :].fillna("Start")])
    if MASS_BASIS.name in table and (table[MASS_BASIS.name] != Basis.BATCH).all():
        table = table.drop(columns=MASS_BASIS.name)
    given = table.columns.isin([*space.new.table.headers, *space.varied])
    used = (table.notna() & (table != 0)).any()
    return table.loc[:, used | (given & table.notna().any())]
