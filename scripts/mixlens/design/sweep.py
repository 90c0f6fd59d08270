"""Varying one quantity of a mix, and the reverse question: how little, or how much, will do?"""

from dataclasses import replace
from typing import Literal

import numpy as np
import pandas as pd

from mixlens.core.findings import Findings
from mixlens.core.schema import Column
from mixlens.errors import InputError, nearest
from mixlens.predict import Predictor
from mixlens.recipes.layout import Layout, layouts
from mixlens.trained.new_mixes import MixTable, NewMixes

STEPS = 100


def trained_layout(predictor: Predictor) -> Layout:
    forms = layouts(predictor.saved.manifest.study)
    return next(form for form in forms if form.engineered == predictor.schema.engineered)


def columns_in_use(predictor: Predictor) -> list[Column]:
    """Return the inputs of a mix sheet that the study has data on."""
    mixes, absent = predictor.saved.mixes, predictor.schema.absent
    unused = {name for feature in absent for name in feature.made_of}
    return [
        column
        for column in trained_layout(predictor).inputs
        if not column.name.startswith(tuple(unused)) and mixes[column.name].notna().any()
    ]


def usual_lever(predictor: Predictor) -> str | None:
    if lever := predictor.recipe.lever:
        return lever.feature if predictor.schema.engineered else lever.column
    return None


def sweep(
    predictor: Predictor, mix: MixTable, column: str | None = None, trials: MixTable | None = None
) -> pd.DataFrame:
    """Predict one mix with `column` at each step of its range in the data."""
    new = predictor.reader.read(mix)
    column = column or usual_lever(predictor) or ""
    numbers = [
        c.name for c in columns_in_use(predictor) if predictor.saved.mixes[c.name].dtype.kind == "f"
    ]
    if len(new.mixes) != 1:
        raise InputError(new.sheet.path, f"give one mix to start from, not {len(new.mixes)}.")
    if column not in numbers or column not in new.mixes:
        problem = f"name a numeric column to vary: one of {', '.join(numbers)}."
        raise InputError(new.sheet.path, problem + nearest(column, numbers) * bool(column))
    values = pd.Series(_steps(predictor, new, column))
    copies = new.mixes.iloc[[0] * len(values)].reset_index(drop=True)
    if new.layout.engineered:
        varied = copies.assign(**{column: values})
    else:
        varied = predictor.recipe.rules.vary(copies, column, values)
    predictor.reader.features(new, Findings())  # So that a problem names the user's own row.
    return varied.dropna(how="all", axis=1).join(
        predictor.estimate(replace(new, mixes=varied), trials)
    )


def cheapest(
    swept: pd.DataFrame, required: float, prefer: Literal["least", "most"]
) -> pd.DataFrame:
    """Return the first or last step inside the data whose lower bound is enough, if any is."""
    lower = swept["lower_mpa" if "lower_mpa" in swept else "lower"]
    enough = swept[swept["in_domain"] & (lower >= required)]
    return enough.head(1) if prefer == "least" else enough.tail(1)


def why_nothing_qualifies(swept: pd.DataFrame, required: float) -> str:
    inside = swept.loc[swept["in_domain"], "lower_mpa" if "lower_mpa" in swept else "lower"]
    outside = swept.loc[~swept["in_domain"], "why"]
    text = "Nothing qualifies."
    if len(inside):
        text += (
            f" Inside the data, the highest lower bound is {inside.max():.3g}, not {required:g}."
        )
    if len(outside):
        why = outside.iloc[len(outside) // 2]
        text += f" Of {len(swept)} steps, {len(outside)} are outside the data ({why})."
    return text


def _steps(predictor: Predictor, new: NewMixes, column: str) -> np.ndarray:
    """Return round values over the range tested, for this type of SCM where the data have it."""
    saved, kind = predictor.saved, predictor.schema.balance_by
    seen = saved.mixes[column]
    if kind:
        alike = saved.features[kind].isin(predictor.reader.features(new, Findings())[kind])
        seen = seen[alike] if seen[alike].notna().any() else seen
    low, high = seen.min(), seen.max()
    space = np.geomspace if low > 0 and high > STEPS * low else np.linspace
    rounded = [float(f"{value:.3g}") for value in space(low, high, STEPS)]
    return np.unique(np.clip(rounded, low, high))
