"""Columns that several recipes read, so that each is spelt and checked in one way."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from mixlens.core.schema import Column, Kind
from mixlens.core.settings.material import Material, MaterialRole
from mixlens.mix.materials import Materials

USUAL_AGE_DAYS = 28.0
FIBER_PCT = (0.03, 12)

SOURCE = Column(
    "source",
    "id",
    about="Paper or lab",
    aliases=(
        *("reference", "references", "ref", "paper", "study", "lab", "laboratory", "citation"),
        *("author", "authors", "publication", "paper id", "study id", "source id", "lab id"),
        *("reference id", "ref no", "reference no", "paper no", "study no"),
    ),
)
MIX = Column(
    "mix",
    "id",
    about="The mix's name",
    aliases=(
        *("mix id", "mix name", "mix no", "mix number", "mix code", "mix designation"),
        *("mixture", "mixture id", "mixture name"),
    ),
)
MASS_BASIS = Column("mass_basis", "id", about="Whether masses are kg/m3 or a batch", is_rare=True)
AGE = Column(
    "age_days",
    "number",
    "days",
    "Age at testing",
    (
        *("curing days", "curing age", "test age", "testing age", "age at test", "age of testing"),
        *("days", "curing d", "curing period", "curing time", "concrete age"),
    ),
    telltale=r"\bage\b",
    plausible=(0.1, 4000),
    group="Test",
)
CURING = Column(
    "curing",
    "text",
    about="Curing",
    aliases=("curing method", "curing regime", "curing type", "curing condition"),
    group="Test",
)
CURING_TEMPERATURE = Column(
    "curing_temperature_c",
    "number",
    "°C",
    "Curing temperature",
    ("curing temperature", "curing temp", "curing °c"),
    plausible=(-30, 400),
    group="Test",
)
CEMENT_GRADE = Column(
    "cement_grade_mpa",
    "number",
    "MPa",
    "Cement grade",
    ("cement strength class", "cement class", "cement strength"),
    plausible=(20, 80),
    group="Mix",
)
SPECIMEN = Column(
    "specimen",
    "text",
    about="Specimen",
    aliases=("specimen type", "specimen size", "specimen shape"),
    joins=True,
    group="Test",
    hint="Its shape and size in mm, as in 'cube 100' or 'cylinder 100 x 200'",
)

STRENGTH_ALIASES = {
    "compressive": (
        *("compressive strength", "concrete compressive strength", "comp strength"),
        *("cube strength", "cylinder strength", "fc", "fcu", "fcm", "cs", "csmpa"),
    ),
    "flexural": (
        *("flexural strength", "peak flexural strength", "flexural tensile strength"),
        *("bending strength", "modulus of rupture", "mor"),
    ),
    "splitting": (
        *("splitting strength", "splitting tensile strength", "split tensile strength"),
        *("split tensile", "splitting tensile", "indirect tensile strength", "sts"),
    ),
    "tensile": ("tensile strength", "direct tensile strength", "uniaxial tensile strength"),
}
STRENGTH_WORDS = {
    "flexural": "flex|bend|rupture",
    "splitting": "split|indirect",
    "tensile": "tens",
    "compressive": "compress",
}
"""What tells each kind in a name. The first that fits counts, as in "splitting tensile"."""


class FiberColumns(NamedTuple):
    """The names of the columns that describe one fibre."""

    kind: str
    volume: str
    mass: str
    length: str
    diameter: str


_SUFFIXES = ("volume_pct", "kg_m3", "length_mm", "diameter_mm")
FIRST_FIBER = FiberColumns("fiber_type", *(f"fiber_{suffix}" for suffix in _SUFFIXES))
SECOND_FIBER = FiberColumns("second_fiber", *(f"second_fiber_{suffix}" for suffix in _SUFFIXES))


def mass_column(material: Material, materials: Materials, **changes: Any) -> Column:
    """A material's own name outranks another one's alias, so a user can add "gravel"."""
    binders = materials.named(MaterialRole.CEMENT, MaterialRole.SCM)
    may_be_a_share = material.role in (MaterialRole.ADMIXTURE, MaterialRole.SCM, MaterialRole.WATER)
    fields: dict[str, Any] = {
        "about": material.label,
        "aliases": tuple(a for a in material.aliases if a.replace(" ", "_") not in materials),
        "blank_is_zero": True,
        "dose_of": tuple(binders) if may_be_a_share else (),
        "cements": tuple(materials.named(MaterialRole.CEMENT)),
        "group": "Mix",
    }
    return Column(material.name, "mass", **fields | changes)


def fiber_columns(
    names: FiberColumns,
    label: str,
    aliases: Mapping[str, tuple[str, ...]],
    by_material: tuple[str, ...] = (),
) -> tuple[Column, ...]:
    """`by_material` are the columns that give one material's amount, if the recipe has such."""

    def column(name: str, kind: Kind, unit: str, about: str, **more: Any) -> Column:
        spellings = aliases.get(name, ())
        return Column(name, kind, unit, f"{label} {about}", spellings, group=label, **more)

    instead = (names.kind, names.mass, *by_material)
    return (
        column(names.kind, "text", "", "type", blank_is_zero=True),
        column(names.volume, "percent", "%", "volume", plausible=FIBER_PCT, instead=instead),
        column(names.mass, "mass", "kg/m³", "mass, if no volume is given"),
        column(names.length, "number", "mm", "length", plausible=(2, 80)),
        column(names.diameter, "number", "mm", "diameter", plausible=(0.005, 1.5)),
    )


FIBER_ALIASES: dict[str, tuple[str, ...]] = {
    "fiber_type": ("fiber shape", "type of fiber", "steel fiber type"),
    "fiber_volume_pct": (
        *("vf", "fiber pct", "fiber volume fraction", "fiber content", "fiber dosage"),
        *("steel fiber volume", "steel fiber volume fraction"),
    ),
    "fiber_kg_m3": ("fiber content", "fiber dosage"),
    "fiber_length_mm": ("lf", "steel fiber length", "length of fiber"),
    "fiber_diameter_mm": ("df", "steel fiber diameter", "diameter of fiber", "fiber dia"),
}
