"""Varying one column of a mix over its range in the data."""

import numpy as np
import pandas as pd

from mixlens.design.space import FIBERS, Space, copies, imputed, in_users_words, needs_a_fiber
from mixlens.design.subjects import Subjects
from mixlens.errors import InputError
from mixlens.labs.forecast import Floats
from mixlens.mix.fibers import Fiber, classify
from mixlens.predict import UserLab
from mixlens.trained.new_mixes import MixTable, NewMixes

STEPS = 100
FIGURES = 4


def sweep(lab: UserLab, mix: MixTable, column: str) -> pd.DataFrame:
    """Predict one mix with `column` at each step of its range in the data."""
    subjects, new = Subjects(lab.predictor), lab.predictor.read(mix).checked()
    if len(new.imputed) != 1:
        raise InputError(new.sheet.path, f"give one mix to start from, not {len(new.imputed)}.")
    mixes = sweep_space(new, subjects, subjects.variable(column)).mixes
    return mixes.dropna(how="all", axis=1).join(lab.estimate(imputed(mixes, lab.predictor)))


def sweep_space(new: NewMixes, subjects: Subjects, column: str) -> Space:
    predictor, start = subjects.predictor, new.mixes.iloc[0]
    for fiber in FIBERS:
        if column in (fiber.volume, fiber.mass):
            plain = pd.notna(start[fiber.kind]) and classify(start[fiber.kind]) == Fiber.NONE
            no_amount = not new.imputed[fiber.volume].iloc[0] > 0
            if plain or (no_amount and start[[fiber.length, fiber.diameter]].isna().any()):
                raise InputError(new.sheet.path, needs_a_fiber(column))
    values = pd.Series(_steps(new, subjects, column))
    if new.layout.engineered:
        mixes = copies(new.mixes, len(values)).assign(**{column: values})
    else:
        mixes = _as_entered(_varied(new, subjects, column, values), new, subjects)
    steps = imputed(mixes, predictor).index
    tested = {column: (mixes[column].min(), mixes[column].max())}
    return Space(new, mixes.loc[steps], (column,), tested=tested)


def _varied(new: NewMixes, subjects: Subjects, column: str, values: pd.Series) -> pd.DataFrame:
    """Return the mix at each value that leaves a real mix, or say why none does."""
    rules, preparation = subjects.predictor.recipe.rules, subjects.predictor.preparation
    while True:
        try:
            return rules.vary(copies(new.mixes, len(values)), column, values, preparation)
        except ValueError as reason:
            if len(values) <= 2:
                raise InputError("vary", f"{reason}.") from None
            values = values.iloc[: len(values) * 4 // 5]


def _steps(new: NewMixes, subjects: Subjects, column: str) -> Floats:
    """Return round values over the range tested, for this type of SCM where the data have it."""
    predictor = subjects.predictor
    model = predictor.properties[subjects.key(subjects.main)]
    seen = subjects.tested_masses.get(column, predictor.mixes[column])
    if kind := model.schema.balance_by:
        own = predictor.describe(new.imputed).features[kind]
        alike = seen[model.features.index[model.features[kind].isin(own)]]
        seen = alike if alike.notna().any() else seen
    low, high = seen.min(), seen.max()
    space = np.geomspace if low > 0 and high > STEPS * low else np.linspace
    rounded = [float(f"{value:.3g}") for value in space(low, high, STEPS)]
    return np.unique(np.clip(rounded, low, high))


def _as_entered(varied: pd.DataFrame, new: NewMixes, subjects: Subjects) -> pd.DataFrame:
    """Undo what imputing did to the start's units: a liquid's solids, m²/g, a cubic metre."""
    own, read, mixes = new.mixes.iloc[0], new.imputed.iloc[0], in_users_words(varied, new)
    stated = [c.name for c in new.layout.inputs if c.name in subjects.amounts and own[c.name] > 0]
    factors = pd.Series({name: own[name] / read[name] for name in stated if read[name] > 0})
    for name in (column.name for column in new.layout.inputs if column.unit_column):
        mixes[name] *= factors.get(name, 1)
    for fiber in FIBERS:
        if fiber.mass in stated:
            kg_per_percent = own[fiber.mass] / read[fiber.volume]
            mixes[fiber.mass] = (mixes[fiber.volume] * kg_per_percent).round(1)

    weighed = [c.name for c in new.layout.inputs if c.kind == "mass" and not c.unit]
    binder = next(
        (name for name in weighed if name in factors and name in subjects.tested_masses), None
    )
    if binder is None:
        return mixes
    mixes[weighed] *= (factors / factors[binder]).reindex(weighed, fill_value=1)
    if not subjects.predictor.recipe.relative_to:  # There, binder and water stay the control's.
        per_m3 = subjects.masses(imputed(mixes, subjects.predictor))[binder]
        in_batch = per_m3 * own[binder] / subjects.masses(new.imputed)[binder].iloc[0]
        mixes[weighed] = mixes[weighed].mul((in_batch / mixes[binder]).fillna(1), axis=0)
    for name in weighed:
        if (most := mixes[name].max()) > 0 and not np.allclose(mixes[name], own[name]):
            mixes[name] = mixes[name].round(max(FIGURES - 1 - int(np.floor(np.log10(most))), 0))
    return mixes
