"""The strength of concrete with a supplementary cementitious material, over that of its control."""

from dataclasses import replace

from mixlens.core.schema import Column, Feature, Law
from mixlens.mix.built_in import ASHES, FURTHER_ASHES
from mixlens.mix.materials import Materials
from mixlens.recipes import Lever, Recipe, Sensitivity
from mixlens.recipes.columns import AGE, MASS_BASIS, MIX, SOURCE, STRENGTH_ALIASES, mass_column

TYPE = "SCM_ID"
LEVEL = "SCM_pct"
RATIO = "Strength_ratio_vs_control"
OXIDE_SUM = "SCM_SiO2_Al2O3_Fe2O3_sum_pct"
OXIDES = ("SiO2", "Al2O3", "Fe2O3", "CaO", "LOI")
BINDERS = ("SCM", "Cement")
_PLAUSIBLE_CEMENT = {"SiO2": (14, 35), "Al2O3": (2, 12), "Fe2O3": (0.1, 8), "CaO": (40, 72)}
_MATERIALS = Materials()
_NAMES = (
    ASHES | FURTHER_ASHES | {"BLA": "Bamboo or banana leaf ash", "POCP": "Palm oil clinker powder"}
)
_TYPE = Feature(TYPE, "SCM type", made_of=("scm_type",), categorical=True, level_labels=_NAMES)


def _mass(name: str, **changes: object) -> Column:
    return mass_column(_MATERIALS[name], _MATERIALS, **{"blank_is_zero": False} | changes)


def _analysis(binder: str) -> tuple[Column, ...]:
    prefix = binder.lower()
    ranges = _PLAUSIBLE_CEMENT if binder == "Cement" else {}
    columns = (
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
    follows = "scm_type" if binder == "SCM" else ""
    return tuple(replace(c, group=f"{binder} chemistry", follows=follows) for c in columns)


def _chemistry(name: str, about: str, unit: str, *made_of: str, recompute: str = "") -> Feature:
    fill_by = ((TYPE,),) if name.startswith("SCM") else ()
    return Feature(
        name,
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
        MASS_BASIS,
        Column(
            "scm_type",
            "text",
            "",
            "SCM type",
            ("ash type", "type of ash", "type of scm"),
            required=True,
            group="Mix",
        ),
        Column("burning_condition", "text", about="How the ash was burnt, if that was varied"),
        Column(
            "replacement_pct",
            "percent",
            "%",
            "Replacement",
            ("replacement level", "scm pct"),
            plausible=(1, 100),
            group="Mix",
            hint="The SCM's share of the binder, by mass",
        ),
        _mass("cement", required=True, hint="What is left after the replacement"),
        Column(
            "scm",
            "mass",
            about="SCM",
            aliases=("ash",),
            blank_is_zero=True,
            share_in="replacement_pct",
            instead=("replacement_pct",),
            group="Mix",
        ),
        _mass("water", required=True, dose_of=()),
        replace(
            _mass("sand", about="Fine aggregate"),
            name="fine_aggregate",
            aliases=("sand", *_MATERIALS["sand"].aliases),
        ),
        _mass("coarse_aggregate"),
        _mass("superplasticizer", blank_is_zero=True, dose_of=("cement", "scm")),
        Column("other_additive", "text", about="Any further binder, fibre or treatment"),
        AGE,
        Column(
            "strength_mpa",
            "strength",
            "MPa",
            "Compressive strength",
            STRENGTH_ALIASES["compressive"],
            required=True,
            plausible=(1, 250),
        ),
        Column(
            "control_strength_mpa",
            "strength",
            "MPa",
            "The control's strength",
            ("control strength", "control compressive strength"),
            plausible=(1, 250),
            group="Test",
            hint="The same mix with cement in place of the SCM, at 28 days",
        ),
        *_analysis("SCM"),
        *_analysis("Cement"),
    ),
    measured="strength_mpa",
    inputs=(
        Feature(LEVEL, "Replacement level", "%", law=Law.DOSE),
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
        Feature("Control_Strength_MPA", "Strength of the control", "MPa", condition=True),
    ),
    target=Feature(RATIO, "Strength / strength of the control"),
    extras=(replace(_TYPE, optional=True),),
    helpers=(_TYPE, _oxide("SCM", "CaO")),
    balance_by=TYPE,
    relative_to="Control_Strength_MPA",
    control_column="control_strength_mpa",
    models=("rf", "svr", "xgboost", "lightgbm", "catboost"),
    setting="fixed",
    defaults={
        "split": {"test_share": 0, "folds": 10, "whole_mixes": False},
        "tuning": {"search": "none"},
    },
    sensitivities=(
        Sensitivity("complete_chemistry", "chemistry", "complete rows only"),
        Sensitivity("ssa_imputed", "surface area", "filled"),
        Sensitivity("ssa_removed", "surface area", "removed"),
    ),
    lever=Lever("replacement_pct", LEVEL, "most"),
    not_in_form=("scm", "burning_condition", "other_additive", "age_days"),
    level_names=_NAMES,
)
