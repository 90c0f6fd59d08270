"""Sums over a table of masses, which has a row per mix and a column per material.

A mass that is not stated is NaN, and so is every sum that needs it.
"""

from enum import StrEnum

import numpy as np
import pandas as pd

from mixlens.core.settings.material import BINDER_ROLES, Figure, MaterialRole
from mixlens.mix.materials import Materials

PER_CUBIC_METRE = (0.6, 1.6)
"""Masses that fill this much are meant as kg/m³, however badly. Others are a batch or ratios."""

BINDER_PER_CUBIC_METRE = (100, 2200)
"""This tells kg/m³ from a batch where the volume cannot, as a mass or all aggregate is missing."""

FIGURE_LABELS: dict[Figure, str] = {
    "density_kg_m3": "density",
    "co2_kg_per_kg": "CO₂ factor",
    "price_per_kg": "price",
}


class Basis(StrEnum):
    PER_CUBIC_METRE = "kg/m3"
    BATCH = "batch"


def total(masses: pd.DataFrame, materials: Materials, *roles: MaterialRole) -> pd.Series:
    names = [name for name in masses if materials[str(name)].role in roles]
    return pd.Series(masses[names].to_numpy(float).sum(axis=1), masses.index)


def binder(masses: pd.DataFrame, materials: Materials) -> pd.Series:
    """Cement and SCMs. Fillers are no binder."""
    return total(masses, materials, *BINDER_ROLES)


def water_binder(masses: pd.DataFrame, materials: Materials) -> pd.Series:
    bound = binder(masses, materials)
    return total(masses, materials, MaterialRole.WATER) / bound.where(bound > 0)


def volume_m3(masses: pd.DataFrame, materials: Materials) -> pd.Series:
    """The absolute volume of the materials, without air."""
    return _weighted_sum(masses, 1 / _figures(masses, materials, "density_kg_m3"))


def co2_kg_m3(masses: pd.DataFrame, materials: Materials) -> pd.Series:
    return _weighted_sum(masses, _figures(masses, materials, "co2_kg_per_kg"))


def cost_per_m3(masses: pd.DataFrame, materials: Materials) -> pd.Series:
    return _weighted_sum(masses, _figures(masses, materials, "price_per_kg"))


def lacking(masses: pd.DataFrame, materials: Materials, figure: Figure) -> list[str]:
    """Name the materials in use that have no such figure."""
    return [name for name in in_use(masses) if getattr(materials[name], figure) is None]


def assumptions(masses: pd.DataFrame, materials: Materials) -> list[str]:
    """Say which figures of the materials in use are borrowed from a like material."""
    return [
        f"{material.label}: {' and '.join(FIGURE_LABELS[f] for f in material.assumed)} "
        f"{material.source}."
        for material in (materials[name] for name in in_use(masses))
        if material.assumed
    ]


def in_use(masses: pd.DataFrame) -> list[str]:
    return list(masses.columns[(masses > 0).any()])


def batch_factor(
    batch: pd.DataFrame, fibers: pd.DataFrame, materials: Materials, basis: pd.Series
) -> pd.Series:
    """Return what turns each row of `batch` into kg/m³, beside `fibers` that are in kg/m³.

    `basis` holds what the sheet says of each row's masses, if anything.
    """
    room = 1 - volume_m3(fibers.fillna(0), materials) if fibers.shape[1] else 1
    volume = volume_m3(batch, materials)
    incomplete = volume.isna() | (total(batch, materials, MaterialRole.AGGREGATE) == 0)
    usual_binder = binder(batch.fillna(0), materials).between(*BINDER_PER_CUBIC_METRE)
    as_stated = (volume + 1 - room).between(*PER_CUBIC_METRE) | (
        usual_binder & (incomplete | (basis == Basis.PER_CUBIC_METRE))
    )
    return (room / volume.where(volume > 0)).mask(as_stated & (basis != Basis.BATCH), 1.0)


def assemble(
    batch: pd.DataFrame, fibers: pd.DataFrame, materials: Materials, basis: pd.Series | None
) -> pd.DataFrame:
    """Join the masses as weighed and the fibres in kg/m³. With no `basis`, nothing is scaled."""
    if basis is not None:
        factor = batch_factor(batch, fibers, materials, basis)
        batch = batch.mul(factor, axis=0).mask(batch == 0, 0.0)
    names = batch.columns.union(fibers.columns, sort=False)
    weighed, added = (part.reindex(columns=names, fill_value=0.0) for part in (batch, fibers))
    return weighed + added


def _figures(masses: pd.DataFrame, materials: Materials, figure: Figure) -> np.ndarray:
    return np.array([getattr(materials[str(name)], figure) for name in masses], dtype=float)


def _weighted_sum(masses: pd.DataFrame, weights: np.ndarray) -> pd.Series:
    """An unknown weight spoils only the mixes that hold that material."""
    if masses.columns.empty:
        return pd.Series(np.nan, masses.index)
    amounts = masses.to_numpy(float)
    return pd.Series(np.where(amounts == 0, 0, amounts * weights).sum(axis=1), masses.index)
