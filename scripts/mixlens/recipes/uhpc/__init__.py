"""The tensile strength of ultra-high-performance concrete."""

from mixlens.core.schema import Column, Feature
from mixlens.recipes import MIX, SOURCE, Lever, Recipe

REACTIVE = ("slag", "fly_ash", "glass_powder")
INERT = ("silica_powder", "quartz_powder", "limestone_powder")
FIBER = ("fiber_type", "fiber_volume_pct", "fiber_kg_m3")


def _powder(name: str, about: str, *aliases: str) -> Column:
    return Column(name, "mass", about=about, aliases=aliases, blank_is_zero=True)


def _size(name: str, about: str, low: float, high: float) -> Column:
    return Column(name, "number", "mm", about, plausible=(low, high))


def _ratio(label: str, about: str, made_of: tuple[str, ...], low: float, high: float) -> Feature:
    is_powder = set(made_of) <= {"silica_fume", *REACTIVE, *INERT}
    about = f"{about} / cement"
    return Feature(label, about, "", made_of, absent_means_zero=is_powder, plausible=(low, high))


RECIPE = Recipe(
    name="uhpc",
    paper="Explainable Prediction of UHPC Tensile Strength Using Machine Learning with "
    "Engineered Features and Multi-Algorithm Comparative Evaluation",
    columns=(
        SOURCE,
        MIX,
        Column("cement", "mass", about="Cement", aliases=("opc",), required=True),
        Column("water", "mass", about="Water", required=True),
        Column("superplasticizer", "mass", "", "Superplasticizer", ("sp", "hrwr", "hrwra")),
        Column("superplasticizer_state", "text", "", "Superplasticizer state", ("sp state",)),
        Column("sand", "mass", about="Sand", aliases=("fine aggregate", "quartz sand")),
        _powder("silica_fume", "Silica fume", "sf", "microsilica"),
        _powder("slag", "Slag (reactive)", "ggbs", "ggbfs"),
        _powder("fly_ash", "Fly ash (reactive)"),
        _powder("glass_powder", "Glass powder (reactive)"),
        _powder("silica_powder", "Silica powder (inert)", "silica flour"),
        _powder("quartz_powder", "Quartz powder (inert)", "quartz flour"),
        _powder("limestone_powder", "Limestone powder (inert)", "limestone"),
        Column("fiber_type", "text", "", "Fibre type", ("fiber shape",), blank_is_zero=True),
        Column(
            "fiber_volume_pct",
            "percent",
            "%",
            "Fibre volume",
            ("vf", "fiber pct", "fiber volume fraction"),
            plausible=(0.1, 12),
        ),
        Column("fiber_kg_m3", "mass", "kg/m³", "Fibre mass, if no volume is given"),
        _size("fiber_length_mm", "Fibre length", 2, 80),
        _size("fiber_diameter_mm", "Fibre diameter", 0.005, 1.5),
        Column("second_fiber", "text", about="Any second fibre, which marks a hybrid mix"),
        _size("section_width_mm", "Width of the specimen's section", 8, 400),
        _size("section_height_mm", "Height of the specimen's section", 8, 400),
        Column("strain_rate", "number", "1/s", "Strain rate", plausible=(1e-8, 1e3)),
        Column("loading_rate_mm_min", "number", "mm/min", "Loading rate, if no strain rate"),
        _size("gauge_length_mm", "Gauge length", 10, 1000),
        Column(
            "strength_mpa",
            "strength",
            "MPa",
            "Measured strength",
            ("tensile strength",),
            required=True,
            plausible=(1, 100),
        ),
    ),
    measured="strength_mpa",
    inputs=(
        Feature("SR", "Strain rate", "1/s", ("strain_rate", "loading_rate_mm_min"), log_axis=True),
        Feature("Section", "Sectional area", "mm²", ("section_width_mm", "section_height_mm")),
        Feature("FS", "Fibre type", made_of=FIBER, categorical=True),
        Feature(
            "FRI",
            "Fibre reinforcing index",
            made_of=FIBER,
            absent_means_zero=True,
            plausible=(5, 1000),
        ),
        _ratio("W/C", "Water", ("water",), 0.1, 0.8),
        _ratio("SP/C", "Superplasticizer", ("superplasticizer",), 0, 0.15),
        _ratio("S/C", "Sand", ("sand",), 0.1, 5),
        _ratio("IP/C", "Inert powder", INERT, 0, 3),
        _ratio("RP/C", "Reactive powder", REACTIVE, 0, 4),
        _ratio("F/C", "Silica fume", ("silica_fume",), 0, 1),
    ),
    target=Feature("TS", "Strength", "MPa"),
    models=("brr", "svr", "ann", "rf", "gbrt", "lightgbm", "catboost"),
    lever=Lever("fiber_volume_pct", "FRI", "least"),
    not_in_form=("fiber_kg_m3", "loading_rate_mm_min", "gauge_length_mm", "second_fiber"),
    level_names={"N": "none", "S": "straight", "H": "hooked", "T": "twisted"},
)
