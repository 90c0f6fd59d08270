"""The bio-SCM paper's curation and predictors (its sections 3.1 and 3.2)."""

import pandas as pd

from mixlens.core.expressions import Expression
from mixlens.core.findings import Action, Finding, Findings
from mixlens.core.schema import Schema
from mixlens.core.settings.preparation import Preparation
from mixlens.mix import physical
from mixlens.mix.materials import materials_of
from mixlens.recipes.common import basis, fill_blocks, map_texts, names_something, ratio
from mixlens.recipes.scm import BINDERS, LEVEL, OXIDES, RATIO, RECIPE, TYPE
from mixlens.recipes.scm.ashes import abbreviate, material_of
from mixlens.recipes.scm.checks import audit, square_metres_per_gram
from mixlens.recipes.scm.pairing import keep_best_burning, pair_with_controls
from mixlens.recipes.varying import imputed
from mixlens.sheet.conversion import mass_or_share
from mixlens.sheet.units import plain

__all__ = ["audit", "fuse", "impute", "masses", "methods", "pair", "select", "tidy", "vary"]

OF_THE_CONTROL = ["cement", "water", "fine_aggregate", "coarse_aggregate"]


def impute(mixes: pd.DataFrame, preparation: Preparation, log: Findings) -> pd.DataFrame:
    age, additive = mixes["age_days"], mixes["other_additive"]
    other_age = age.notna() & (age != preparation.pairing.age_days)
    log.note(Action.LEFT_OUT, Finding.OTHER_AGE, other_age, "age_days", "{:g} days", age)
    log.note(
        Action.LEFT_OUT,
        "further additive",
        names_something(additive),
        "other_additive",
        "{}",
        additive,
    )
    log.note(Action.LEFT_OUT, "no cement", mixes["cement"] == 0, "cement")
    mixes = _resolve_replacement(log.kept(mixes), log)
    mixes["scm_type"] = _types(mixes["scm_type"])
    for binder in map(str.lower, BINDERS):
        area, unit = mixes[f"{binder}_ssa"], mixes[f"{binder}_ssa_unit"]
        converted = square_metres_per_gram(area, unit)
        unstated, unknown = area.notna() & unit.isna(), area.notna() & converted.isna()
        log.note(Action.FILLED, "unit not stated", unstated, str(unit.name), "taken as m2/g")
        log.note(
            Action.CHANGED,
            "unknown unit",
            unknown,
            str(area.name),
            "{} in {} is not used",
            area,
            unit,
        )
        mixes[area.name], mixes[unit.name] = converted, "m2/g"
        mixes[f"{binder}_ssa_method"] = _methods(mixes[f"{binder}_ssa_method"])
    return log.kept(mixes)


def select(mixes: pd.DataFrame, preparation: Preparation, log: Findings) -> pd.DataFrame:
    age = mixes["age_days"]
    # Where a source states ages, a blank one could be any of them.
    stated_elsewhere = age.notna().groupby(mixes["source"].fillna("")).transform("any")
    log.note(Action.LEFT_OUT, "age not stated", age.isna() & stated_elsewhere, "age_days")
    paired = _with_controls(log.kept(mixes), preparation, log)
    return keep_best_burning(paired, log) if preparation.pairing.best_burning else paired


def pair(
    trials: pd.DataFrame, sheet: pd.DataFrame, preparation: Preparation, log: Findings
) -> pd.DataFrame:
    """Unlike a compilation, a lab keeps every burning, and a blank age is the usual one."""
    sources = sheet["source"].ffill()
    in_blocks = trials.assign(source=sources, series=fill_blocks(sheet["series"], sources))
    return _with_controls(in_blocks, preparation, log).assign(source=trials["source"])


def _with_controls(mixes: pd.DataFrame, preparation: Preparation, log: Findings) -> pd.DataFrame:
    _leave_out_doubtful_controls(mixes, log)
    untyped = mixes["scm_type"].isna() & (mixes["replacement_pct"] > 0)
    types = fill_blocks(mixes["scm_type"], mixes["source"])
    finding = "SCM type not stated"
    log.note(Action.FILLED, finding, untyped & types.notna(), "scm_type", "taken as {}", types)
    log.note(Action.FLAGGED, finding, untyped & types.isna(), "scm_type")
    mixes = mixes.assign(scm_type=types)
    return pair_with_controls(log.kept(mixes), preparation.pairing, log)


def fuse(mixes: pd.DataFrame, preparation: Preparation) -> pd.DataFrame:
    binder = mixes["cement"] + mixes["scm"]
    fine, coarse = mixes["fine_aggregate"], mixes["coarse_aggregate"]
    features = {
        TYPE: mixes["scm_type"],
        LEVEL: mixes["replacement_pct"],
        "SP_pct_by_Binder_mass": 100 * ratio(mixes["superplasticizer"], binder),
        "Water_to_Binder_ratio": ratio(mixes["water"], binder),
        "Binder_to_Aggregate_ratio": ratio(binder, fine + coarse),
        "Fine_Aggregate_to_Coarse_Aggregate_ratio": ratio(fine, coarse),
        "Control_Strength_MPA": mixes["control_strength_mpa"],
        RATIO: mixes["strength_mpa"] / mixes["control_strength_mpa"],
    }
    for name in BINDERS:
        features |= {f"{name}_{oxide}_pct": mixes[f"{name}_{oxide}".lower()] for oxide in OXIDES}
        features[f"{name}_SSA_Value"] = mixes[f"{name.lower()}_ssa"]
        features[f"{name}_SSA_Method"] = mixes[f"{name.lower()}_ssa_method"]
    return _with_derived_chemistry(pd.DataFrame(features))


def tidy(features: pd.DataFrame, preparation: Preparation, log: Findings) -> pd.DataFrame:
    log.note(Action.LEFT_OUT, Finding.CONTROL_MIX, features[LEVEL] == 0, LEVEL)
    methods = {f"{name}_SSA_Method": _methods(features[f"{name}_SSA_Method"]) for name in BINDERS}
    return _with_derived_chemistry(features.assign(**methods, **{TYPE: _types(features[TYPE])}))


def masses(mixes: pd.DataFrame, preparation: Preparation, scaled: bool = True) -> pd.DataFrame:
    materials = materials_of(preparation)
    mixes = _resolve_replacement(mixes, Findings())
    types = _types(mixes["scm_type"]).fillna("")
    names = map_texts(types, lambda scm_type: material_of(scm_type, materials))
    scms = {name: mixes["scm"].where(names == name, 0.0) for name in names.unique()}
    batch = mixes[OF_THE_CONTROL].rename(columns={"fine_aggregate": "sand"})
    batch = batch.assign(superplasticizer=mixes["superplasticizer"], **scms)
    return physical.assemble(batch, batch[[]], materials, basis(mixes) if scaled else None)


def vary(
    mixes: pd.DataFrame, column: str, values: pd.Series, preparation: Preparation
) -> pd.DataFrame:
    """The SCM takes the place of cement, so binder and water stay those of the control."""
    if column in OF_THE_CONTROL or column.startswith("cement_"):
        raise ValueError(
            f"another {column} makes another control, whose strength is not known. "
            "Vary `replacement_pct`, or use a study of the recipe `concrete`"
        )
    mixes = imputed(impute, mixes, preparation).drop(columns="level_is_stated")
    if column not in ("replacement_pct", "scm"):
        return mixes.assign(**{column: values})
    binder = mixes["cement"] + mixes["scm"]
    level = values if column == "replacement_pct" else 100 * values / binder
    if (level >= 100).any():
        raise ValueError("that much SCM leaves no cement. Vary `replacement_pct`")
    scm = binder * level / 100
    return mixes.assign(replacement_pct=level, scm=scm, cement=binder - scm)


def methods(preparation: Preparation, schema: Schema) -> str:
    return (
        f"Each mix's {preparation.pairing.age_days:g}-day strength is divided by that of its "
        "companion control. Controls are not training rows."
    )


def _resolve_replacement(mixes: pd.DataFrame, log: Findings) -> pd.DataFrame:
    stated, cement = mixes["replacement_pct"], mixes["cement"]
    from_share = (stated > 0) & ~(mixes["scm"] > 0)
    scm = mass_or_share(mixes["scm"], stated, cement)
    level = (100 * ratio(scm, cement + scm)).mask(scm == 0, 0).fillna(stated)
    log.note(Action.FILLED, "SCM mass from replacement", from_share, "scm", "set to {:.4g}", scm)
    log.note(Action.LEFT_OUT, "replacement not stated", level.isna(), "replacement_pct")
    return mixes.assign(scm=scm, replacement_pct=level, level_is_stated=stated.notna())


def _leave_out_doubtful_controls(mixes: pd.DataFrame, log: Findings) -> None:
    """Where a series writes 0 for its control, an ash with a blank amount is no second control."""
    series = [mixes["source"].fillna(""), mixes["series"].fillna("")]
    no_scm = mixes["replacement_pct"] == 0
    writes_zero = (no_scm & mixes["level_is_stated"]).groupby(series).transform("any")
    names_an_ash = mixes["scm_type"].isin(mixes.loc[~no_scm, "scm_type"].dropna())
    doubtful = no_scm & ~mixes["level_is_stated"] & writes_zero & names_an_ash
    log.note(Action.LEFT_OUT, "replacement not stated", doubtful, "replacement_pct")


def _with_derived_chemistry(features: pd.DataFrame) -> pd.DataFrame:
    for feature in RECIPE.inputs:
        if feature.recompute:
            derived = Expression(feature.recompute)(features)
            features[feature.name] = features.get(feature.name, derived).fillna(derived)
    return features


def _types(names: pd.Series) -> pd.Series:
    return map_texts(names, abbreviate)


def _methods(names: pd.Series) -> pd.Series:
    for pattern, method in ((r"^b\.?e\.?t\b", "BET"), ("blaine", "Blaine")):
        names = names.mask(names.fillna("").map(plain).astype("str").str.contains(pattern), method)
    return names
