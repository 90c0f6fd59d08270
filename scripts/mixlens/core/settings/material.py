"""One row of the materials table."""

from enum import StrEnum
from typing import Literal

from pydantic import NonNegativeFloat, PositiveFloat

from mixlens.core.settings.section import Section

Figure = Literal["density_kg_m3", "co2_kg_per_kg", "price_per_kg"]


class MaterialRole(StrEnum):
    CEMENT = "cement"
    SCM = "scm"
    FILLER = "filler"
    AGGREGATE = "aggregate"
    WATER = "water"
    ADMIXTURE = "admixture"
    FIBER = "fiber"


BINDER_ROLES = (MaterialRole.CEMENT, MaterialRole.SCM)


class Material(Section):
    """`assumed` names the figures that were borrowed from a like material, as `source` explains."""

    name: str
    role: MaterialRole
    density_kg_m3: PositiveFloat
    co2_kg_per_kg: float | None = None
    price_per_kg: NonNegativeFloat | None = None
    source: str = ""
    assumed: tuple[Figure, ...] = ()
    label: str = ""
    aliases: tuple[str, ...] = ()
