"""The columns of an ordinary mix sheet."""

from dataclasses import replace

from mixlens.core.schema import Column
from mixlens.core.settings.material import Material, MaterialRole
from mixlens.mix.built_in import BUILT_IN
from mixlens.mix.materials import Materials
from mixlens.recipes import columns as shared

_USUAL = (
    *("cement", "water", "sand", "coarse_aggregate", "recycled_aggregate", "superplasticizer"),
    *("silica_fume", "fly_ash", "slag", "metakaolin"),
    *("limestone_powder", "quartz_powder", "glass_powder"),
)
_FIBER_TYPES = ("none", "straight steel", "hooked steel", "twisted steel", "PVA", "PE", "PP")
_TELLTALES = {
    "cement": r"^(?!.*(grade|class|strength|ratio|w(ater)? ?/)).*\b(cem|opc)",
    "water": r"^(?!.*(/ ?[bc]|ratio|reduc|absor)).*\bwater",
    "sand": r"\bsand\b|\bfine agg|^f\.?a\b",
    "coarse_aggregate": r"^(?!.*(recycled|size)).*(\bcoarse|gravel|^c\.?a\b|\baggregates?\b)",
    "fly_ash": r"fly ?ash|^f\.?a\b",
    "slag": r"slag|\bggb",
    "superplasticizer": r"plastici[sz]er|reducer|admixture",
}
"""A blank mass is 0, so a header that may be one of these must not pass unread."""


def _strength(name: str, about: str, high: float, *aliases: str) -> Column:
    spellings = (*shared.STRENGTH_ALIASES[name], *aliases)
    return Column(
        f"{name}_mpa",
        "strength",
        "MPa",
        about,
        spellings,
        plausible=(0.2, high),
        by_age=True,
        may_be_zero=True,
    )


RESULTS = (
    _strength("compressive", "Compressive strength", 350, "strength"),
    _strength("flexural", "Flexural strength", 100),
    _strength("tensile", "Direct tensile strength", 50),
    _strength("splitting", "Splitting tensile strength", 50),
    Column("slump_mm", "number", "mm", "Slump", plausible=(2, 300), averaged=True),
    Column(
        "flow_mm",
        "number",
        "mm",
        "Flow",
        ("slump flow", "spread"),
        plausible=(50, 1000),
        averaged=True,
    ),
)
FLEXURAL_SPECIMEN = replace(
    shared.SPECIMEN,
    name="flexural_specimen",
    about="Flexural specimen",
    aliases=("beam size", "prism size"),
    hint="Width x depth x length in mm, as in '40 x 40 x 160'",
)


def columns(materials: Materials) -> tuple[Column, ...]:
    fibers = materials.named(MaterialRole.FIBER)
    own_columns = [column for name in fibers for column in _by_name(materials[name], materials)]
    own_names = tuple(column.name for column in own_columns)
    second_aliases = {"second_fiber": ("second fiber type", "type of second fiber")}
    first = shared.fiber_columns(shared.FIRST_FIBER, "Fibre", shared.FIBER_ALIASES, own_names)
    second = shared.fiber_columns(shared.SECOND_FIBER, "Second fibre", second_aliases, own_names)
    return (
        shared.SOURCE,
        shared.MIX,
        shared.MASS_BASIS,
        *(_mass(material, materials) for name, material in materials.items() if name not in fibers),
        *(replace(c, levels=_FIBER_TYPES) if c.is_text else c for c in (*first, *second)),
        *own_columns,
        shared.AGE,
        shared.CURING,
        shared.CURING_TEMPERATURE,
        shared.CEMENT_GRADE,
        shared.SPECIMEN,
        FLEXURAL_SPECIMEN,
        *RESULTS,
    )


def _mass(material: Material, materials: Materials) -> Column:
    """With a cement or sand of the user's own, a mix may well have none of the built-in one."""
    alone = materials.named(material.role) == [material.name]
    if alone and material.role in (MaterialRole.CEMENT, MaterialRole.WATER):
        may_be_zero = material.role == MaterialRole.CEMENT  # Other binders may do.
        return shared.mass_column(
            material, materials, required=True, blank_is_zero=False, may_be_zero=may_be_zero
        )
    is_rare = material in BUILT_IN and material.name not in _USUAL
    return shared.mass_column(
        material, materials, is_rare=is_rare, telltale=_TELLTALES.get(material.name, "")
    )


def _by_name(fiber: Material, materials: Materials) -> tuple[Column, Column]:
    """A sheet may give a fibre a column of its own, as "Steel fibre (%)" or "PP fibre (kg/m3)"."""
    mass = shared.mass_column(fiber, materials, blank_is_zero=False, group="Fibre", is_rare=True)
    mass = replace(mass, aliases=(*mass.aliases, *(f"{a}s" for a in (fiber.name, *mass.aliases))))
    spellings = (fiber.name, *mass.aliases)
    about = f"{fiber.label} volume"
    volume = Column(
        f"{fiber.name}_pct",
        "percent",
        "%",
        about,
        spellings,
        plausible=shared.FIBER_PCT,
        group="Fibre",
        is_rare=True,
    )
    return mass, volume
