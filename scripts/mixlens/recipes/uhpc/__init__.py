"""The tensile strength of ultra-high-performance concrete."""

from dataclasses import replace

from mixlens.core.schema import Column, Feature, Law
from mixlens.mix.materials import Materials
from mixlens.recipes import Lever, Recipe, conditions
from mixlens.recipes import columns as shared

REACTIVE = ("slag", "fly_ash", "glass_powder", "metakaolin", "rice_husk_ash")
INERT = ("silica_powder", "quartz_powder", "limestone_powder")
FIBER = ("fiber_type", "fiber_volume_pct", "fiber_kg_m3")
SHAPES = {"N": "none", "S": "straight", "H": "hooked", "T": "twisted"}
_MATERIALS = Materials()
_STEEL = ("steel fiber", "steel fibers", "steel fiber content", "steel fiber dosage")
_FIBER_ALIASES = shared.FIBER_ALIASES | {
    name: (*shared.FIBER_ALIASES[name], *_STEEL) for name in ("fiber_volume_pct", "fiber_kg_m3")
}
_BEYOND_THE_PAPER = (
    shared.CEMENT_GRADE,
    shared.CURING,
    shared.CURING_TEMPERATURE,
    replace(shared.SPECIMEN, hint="Width x depth x length in mm, as in '40 x 40 x 160'"),
)


def _mass(name: str, **changes: object) -> Column:
    column = shared.mass_column(_MATERIALS[name], _MATERIALS, **changes)
    binders = ("cement", "silica_fume", *REACTIVE)
    return replace(column, dose_of=binders) if column.dose_of else column


def _powder(name: str, kind: str) -> Column:
    return _mass(name, about=f"{_MATERIALS[name].label} ({kind})")


def _size(name: str, about: str, low: float, high: float) -> Column:
    return Column(name, "number", "mm", about, plausible=(low, high), group="Test")


def _ratio(name: str, about: str, made_of: tuple[str, ...], low: float, high: float) -> Feature:
    is_powder = set(made_of) <= {"silica_fume", *REACTIVE, *INERT}
    about = f"{about} / cement"
    return Feature(name, about, "", made_of, absent_means_zero=is_powder, plausible=(low, high))


def _one_powder(name: str) -> Feature:
    about = f"{_MATERIALS[name].label} / cement"
    return Feature(f"{name}_cement", about, "", (name,), absent_means_zero=True, optional=True)


RECIPE = Recipe(
    name="uhpc",
    paper="Explainable Prediction of UHPC Tensile Strength Using Machine Learning with "
    "Engineered Features and Multi-Algorithm Comparative Evaluation",
    columns=(
        shared.SOURCE,
        shared.MIX,
        shared.MASS_BASIS,
        _mass("cement", required=True, blank_is_zero=False),
        _mass("water", required=True, blank_is_zero=False),
        _mass("superplasticizer", blank_is_zero=False),
        Column(
            "superplasticizer_state",
            "text",
            about="Superplasticizer state",
            aliases=("sp state",),
            levels=("solid", "liquid"),
            group="Mix",
            hint="solid or liquid",
        ),
        _mass("sand", blank_is_zero=False),
        _mass("silica_fume"),
        *(_powder(name, "reactive") for name in REACTIVE),
        *(_powder(name, "inert") for name in INERT),
        *shared.fiber_columns(shared.FIRST_FIBER, "Fibre", _FIBER_ALIASES),
        Column("second_fiber", "text", about="Any second fibre, which marks a hybrid mix"),
        _size("section_width_mm", "Width of the specimen's section", 8, 400),
        _size("section_height_mm", "Height of the specimen's section", 8, 400),
        Column("strain_rate", "number", "1/s", "Strain rate", plausible=(1e-8, 1e3), group="Test"),
        Column("loading_rate_mm_min", "number", "mm/min", "Loading rate, if no strain rate"),
        _size("gauge_length_mm", "Gauge length", 10, 1000),
        *(replace(column, is_remark=True) for column in _BEYOND_THE_PAPER),
        Column(
            "strength_mpa",
            "strength",
            "MPa",
            "Measured strength",
            shared.STRENGTH_ALIASES["tensile"],
            required=True,
            plausible=(1, 100),
        ),
    ),
    measured="strength_mpa",
    inputs=(
        Feature(
            "SR",
            "Strain rate",
            "1/s",
            ("strain_rate", "loading_rate_mm_min"),
            log_axis=True,
            condition=True,
        ),
        Feature(
            "Section",
            "Sectional area",
            "mm²",
            ("section_width_mm", "section_height_mm"),
            condition=True,
        ),
        Feature("FS", "Fibre type", made_of=FIBER, categorical=True, level_labels=SHAPES),
        Feature(
            "FRI",
            "Fibre reinforcing index",
            made_of=FIBER,
            absent_means_zero=True,
            plausible=(5, 1000),
            law=Law.RISES,
        ),
        replace(_ratio("W/C", "Water", ("water",), 0.1, 0.8), law=Law.FALLS),
        _ratio("SP/C", "Superplasticizer", ("superplasticizer",), 0, 0.15),
        _ratio("S/C", "Sand", ("sand",), 0.1, 5),
        _ratio("IP/C", "Inert powder", INERT, 0, 3),
        _ratio("RP/C", "Reactive powder", REACTIVE, 0, 4),
        _ratio("F/C", "Silica fume", ("silica_fume",), 0, 1),
    ),
    extras=(
        *map(_one_powder, (*REACTIVE, *INERT)),
        Feature(
            "fiber_volume_pct",
            "Fibre volume",
            "%",
            FIBER,
            law=Law.RISES,
            measures="FRI",
            optional=True,
        ),
        Feature(
            "fiber_length_mm", "Fibre length", "mm", (*FIBER, "fiber_length_mm"), optional=True
        ),
        conditions.CEMENT_GRADE,
        conditions.CURING,
        conditions.CURING_TEMPERATURE,
        Feature(
            "specimen_depth_mm",
            "Depth of the specimen",
            "mm",
            ("specimen",),
            condition=True,
            optional=True,
        ),
    ),
    target=Feature("TS", "Strength", "MPa"),
    models=("brr", "svr", "ann", "rf", "gbrt", "lightgbm", "catboost"),
    defaults={"split": {"whole_mixes": False}},
    lever=Lever("fiber_volume_pct", "FRI", "least"),
    not_in_form=("fiber_kg_m3", "loading_rate_mm_min", "gauge_length_mm", "second_fiber"),
    level_names=SHAPES,
)
