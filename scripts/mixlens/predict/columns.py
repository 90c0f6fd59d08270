"""The columns that a prediction adds to a user's sheet."""

import pandas as pd

from mixlens.core.settings.material import Figure
from mixlens.labs.forecast import Forecast
from mixlens.mix import physical
from mixlens.mix.materials import Materials
from mixlens.outputs.words import brief
from mixlens.trained.description import Description
from mixlens.trained.property_model import PropertyModel

ESTIMATES = ["prediction", "lower", "upper"]
NEIGHBOURS = 3
SUMMED: dict[Figure, str] = {"co2_kg_per_kg": "co2_kg_m3", "price_per_kg": "cost_per_m3"}


def sums(masses: pd.DataFrame, materials: Materials) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "volume_m3": physical.volume_m3(masses, materials),
            "co2_kg_m3": physical.co2_kg_m3(masses, materials),
            "cost_per_m3": physical.cost_per_m3(masses, materials),
        }
    )


def notes_on_sums(masses: pd.DataFrame, materials: Materials) -> list[str]:
    notes = physical.assumptions(masses, materials)
    for figure, column in SUMMED.items():
        if names := physical.lacking(masses, materials, figure):
            lack = f"there is no {physical.FIGURE_LABELS[figure]} for {', '.join(names)}"
            notes.append(f"`{column}` is blank where {lack}. Give it with --materials.")
    return notes


def nearest(mixes: Description, model: PropertyModel) -> list[str]:
    """Name each mix's nearest mixes in the data by source, row and result."""
    training = model.features
    names = training["source"].fillna("") + " row " + training.index.astype("str")
    names += training[model.schema.target.name].map(lambda result: f" ({brief(result)})")
    found = model.domain.neighbours.nearest(mixes.features, NEIGHBOURS)
    return ["; ".join(own) for own in names.str.strip().to_numpy()[found]]


def whose_interval(forecast: Forecast, source: str | None, has_trials: bool) -> str:
    if has_trials:
        return "your lab"
    if forecast.own_lab:
        return source or "the table's own lab"
    return "a new lab"
