"""The strength of concrete with a supplementary cementitious material, over that of its control."""

from mixlens.core.schema import Column, Feature
from mixlens.recipes import MIX, SOURCE, Lever, Recipe, Sensitivity

TYPE = "SCM_ID"
LEVEL = "SCM_pct"
RATIO = "Strength_ratio_vs_control"
OXIDE_SUM = "SCM_SiO2_Al2O3_Fe2O3_sum_pct"
OXIDES = ("SiO2", "Al2O3", "Fe2O3", "CaO", "LOI")
BINDERS = ("SCM", "Cement")
_PLAUSIBLE_CEMENT = {"SiO2": (14, 35), "Al2O3": (2, 12), "Fe2O3": (0.1, 8), "CaO": (40, 72)}


def _analysis(binder: str) -> tuple[Column, ...]:
    prefix = binder.lower()
    ranges = _PLAUSIBLE_CEMENT if binder == "Cement" else {}
    return (
        *(
            Column(
                f"{prefix}_{o.lower()}", "percent", "%", f"{binder} {o}", plausible=ranges.get(o)
            )
            for o in OXIDES
        ),
        Column(
            f"{prefix}_ssa",
            "number",
            "m²/g",
            f"{binder} specific surface area",
            unit_column=f"{prefix}_ssa_unit",
        ),
        Column(f"{prefix}_ssa_unit", "text", about=f"{binder} surface area unit"),
        Column(f"{prefix}_ssa_method", "text", about=f"{binder} surface area method"),
    )


def _chemistry(label: str, about: str, unit: str, *made_of: str, recompute: str = "") -> Feature:
    fill_by = ((TYPE,),) if label.startswith("SCM") else ()
    return Feature(
        label,
        about,
        unit,
        made_of,
        family="chemistry",
        fill_by=fill_by,
        always_fill=True,
        recompute=recompute,
    )


def _oxide(binder: str, oxide: str) -> Feature:
    return _chemistry(
        f"{binder}_{oxide}_pct", f"{binder} {oxide}", "%", f"{binder}_{oxide}".lower()
    )


def _surface(binder: str) -> tuple[Feature, Feature]:
    method, made_of = f"{binder}_SSA_Method", (f"{binder.lower()}_ssa",)
    return (
        Feature(method, f"{binder} surface area method", "", made_of, True, family="surface area"),
        Feature(
            f"{binder}_SSA_Value",
            f"{binder} specific surface area",
            "m²/g",
            made_of,
            log_axis=True,
            family="surface area",
            fill_by=((TYPE, method), (TYPE,)) if binder == "SCM" else ((method,),),
        ),
    )


RECIPE = Recipe(
    name="scm",
    paper="Machine Learning for Relative Compressive Strength of Concrete Incorporating "
    "Agricultural Bio-Supplementary Cementitious Materials",
    columns=(
        SOURCE,
        Column("series", "id", about="Mixes of one source that share a control"),
        MIX,
        Column("scm_type", "text", "", "SCM type", ("ash type",), required=True),
        Column("burning_condition", "text", about="How the ash was burnt, if that was varied"),
        Column(
            "replacement_pct",
            "percent",
            "%",
            "Replacement, if no SCM mass is given",
            ("replacement level", "scm pct"),
            plausible=(1, 100),
        ),
        Column("cement", "mass", about="Cement", aliases=("opc",), required=True),
        Column("scm", "mass", about="SCM", aliases=("ash",), blank_is_zero=True),
        Column("water", "mass", about="Water", required=True),
        Column("fine_aggregate", "mass", about="Fine aggregate", aliases=("sand",)),
        Column("coarse_aggregate", "mass", about="Coarse aggregate", aliases=("gravel",)),
        Column("superplasticizer", "mass", "", "Superplasticizer", ("sp",), blank_is_zero=True),
        Column("other_additive", "text", about="Any further binder, fibre or treatment"),
        Column(
            "age_days",
            "number",
            "days",
            "Age at testing",
            ("curing days", "curing age", "test age"),
            telltale=r"\bage\b",
        ),
        Column(
            "strength_mpa",
            "strength",
            "MPa",
            "Compressive strength",
            ("compressive strength",),
            required=True,
            plausible=(1, 250),
        ),
        Column(
            "control_strength_mpa",
            "strength",
            "MPa",
            "The control's strength, if it has no row of its own",
            plausible=(1, 250),
        ),
        *_analysis("SCM"),
        *_analysis("Cement"),
    ),
    measured="strength_mpa",
    inputs=(
        Feature(LEVEL, "Replacement level", "%"),
        *(_oxide("SCM", oxide) for oxide in OXIDES if oxide != "CaO"),
        _chemistry("SCM_Ca/Si", "SCM CaO / SiO2", "", recompute="SCM_CaO_pct / SCM_SiO2_pct"),
        _chemistry(
            OXIDE_SUM,
            "SCM SiO2 + Al2O3 + Fe2O3",
            "%",
            recompute="SCM_SiO2_pct + SCM_Al2O3_pct + SCM_Fe2O3_pct",
        ),
        *_surface("SCM"),
        *(_oxide("Cement", oxide) for oxide in OXIDES),
        *_surface("Cement"),
        Feature(
            "SP_pct_by_Binder_mass",
            "Superplasticizer / binder",
            "%",
            ("superplasticizer",),
            absent_means_zero=True,
        ),
        Feature("Water_to_Binder_ratio", "Water / binder", plausible=(0.15, 1)),
        Feature("Binder_to_Aggregate_ratio", "Binder / aggregate", plausible=(0.07, 1.2)),
        Feature("Fine_Aggregate_to_Coarse_Aggregate_ratio", "Fine / coarse aggregate"),
        Feature("Control_Strength_MPA", "Strength of the control", "MPa"),
    ),
    target=Feature(RATIO, "Strength / strength of the control"),
    helpers=(Feature(TYPE, "SCM type", categorical=True), _oxide("SCM", "CaO")),
    balance_by=TYPE,
    relative_to="Control_Strength_MPA",
    models=("rf", "svr", "xgboost", "lightgbm", "catboost"),
    setting="fixed",
    defaults={"split": {"test_share": 0, "folds": 10}, "tuning": {"search": "none"}},
    sensitivities=(
        Sensitivity("complete_chemistry", "chemistry", "complete rows only"),
        Sensitivity("ssa_imputed", "surface area", "filled"),
        Sensitivity("ssa_removed", "surface area", "removed"),
    ),
    lever=Lever("replacement_pct", LEVEL, "most"),
    not_in_form=("replacement_pct", "burning_condition", "other_additive", "age_days"),
)
