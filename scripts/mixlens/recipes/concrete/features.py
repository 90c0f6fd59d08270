"""The inputs and properties of `concrete`.

Amounts are ratios to the binder or the aggregate, so batch size cannot matter. Water and steel
fibre act only through inputs that grow with them, so a law on those inputs is a law on the mix.
"""

from collections.abc import Iterator
from typing import NamedTuple

from mixlens.core.schema import Feature, Law
from mixlens.core.settings.material import MaterialRole
from mixlens.mix.materials import Materials
from mixlens.recipes import Property
from mixlens.recipes.concrete.columns import RESULTS
from mixlens.recipes.conditions import CEMENT_GRADE, CURING, CURING_TEMPERATURE, specimen_features

WATER_INPUTS = ("water_binder", "water_cement")
STEEL_INPUTS = ("steel_fiber_pct", "steel_fiber_index", "deformed_fiber_index")
_COARSE = ("coarse_aggregate", "recycled_aggregate")
_WITH_OWN_INPUTS = (MaterialRole.WATER, MaterialRole.FIBER)
_AGE = Feature("age_days", "Age", "days", log_axis=True, law=Law.AGE, condition=True)
_SPECIMEN = specimen_features("specimen")
_BEAM = Feature(
    "beam_depth_mm",
    "Depth of the beam",
    "mm",
    ("flexural_specimen", "specimen"),
    condition=True,
    optional=True,
)


class Ratio(NamedTuple):
    """An input that is the mass of `materials`, in percent of the binder or the aggregate."""

    feature: Feature
    materials: tuple[str, ...]
    of_aggregate: bool


def ratios(materials: Materials) -> Iterator[Ratio]:
    """Cement and sand have none, as each is what the other shares leave."""
    for name, material in materials.items():
        if name in ("cement", "sand", *_COARSE) or material.role in _WITH_OWN_INPUTS:
            continue
        if material.role in (MaterialRole.FILLER, MaterialRole.ADMIXTURE):
            feature = _amount(f"{name}_binder", f"{material.label} / binder", "%")
        else:
            whole = "aggregate" if material.role == MaterialRole.AGGREGATE else "binder"
            feature = _amount(f"{name}_share", f"{material.label} in the {whole}", "%")
        yield Ratio(feature, (name,), material.role == MaterialRole.AGGREGATE)
    # With both kinds in the coarse share, one can replace the other and change a single input.
    yield Ratio(_amount("coarse_share", "Coarse part of the aggregate", "%"), _COARSE, True)
    recycled = _amount("recycled_aggregate_share", "Recycled part of the aggregate", "%")
    yield Ratio(recycled, ("recycled_aggregate",), True)


def features(materials: Materials) -> tuple[Feature, ...]:
    fibers = (materials[name] for name in materials.named(MaterialRole.FIBER))
    return (
        Feature("water_binder", "Water / binder", plausible=(0.1, 1.5)),
        Feature("water_cement", "Water / cement", measures="water_binder"),
        _amount("aggregate_binder", "Aggregate / binder"),
        *(ratio.feature for ratio in ratios(materials)),
        *(
            feature
            for fiber in fibers
            for feature in (
                _amount(f"{fiber.name}_pct", f"{fiber.label} volume", "%"),
                _amount(
                    f"{fiber.name}_index", f"{fiber.label} index", measures=f"{fiber.name}_pct"
                ),
            )
        ),
        _amount("deformed_fiber_index", "Hooked or twisted steel fibre index"),
        _AGE,
        CURING,
        CURING_TEMPERATURE,
        CEMENT_GRADE,
        *_SPECIMEN,
        _BEAM,
    )


def _amount(name: str, about: str, unit: str = "", measures: str = "") -> Feature:
    return Feature(name, about, unit, absent_means_zero=True, optional=True, measures=measures)


def _properties() -> Iterator[Property]:
    weaker = dict.fromkeys(WATER_INPUTS, Law.FALLS)
    bridged = weaker | dict.fromkeys(STEEL_INPUTS, Law.RISES)
    wetter = dict.fromkeys(WATER_INPUTS, Law.RISES)
    hardened = (_AGE, CURING, CURING_TEMPERATURE, *_SPECIMEN, _BEAM)
    physics = {
        "compressive": (weaker, (_BEAM,)),
        "flexural": (bridged, _SPECIMEN),
        "tensile": (bridged, (*_SPECIMEN, _BEAM)),
        "splitting": (bridged, (*_SPECIMEN, _BEAM)),
        "slump": (wetter, hardened),
        "flow": (wetter, hardened),
    }
    for column in RESULTS:
        name = column.name.rpartition("_")[0]
        laws, without = physics[name]
        target = Feature(name, column.about, column.unit)
        yield Property(column.name, target, laws, tuple(feature.name for feature in without))


PROPERTIES = tuple(_properties())
