"""From an ordinary mix sheet to the physical mix and its inputs."""

import numpy as np
import pandas as pd

from mixlens.core.findings import Action, Finding, Findings
from mixlens.core.schema import Schema
from mixlens.core.settings.preparation import Auditing, Preparation
from mixlens.mix import physical
from mixlens.mix.materials import MaterialRole, Materials, materials_of
from mixlens.recipes.columns import USUAL_AGE_DAYS
from mixlens.recipes.common import basis, ratio, specimens
from mixlens.recipes.concrete import fibers
from mixlens.recipes.concrete.columns import RESULTS
from mixlens.recipes.concrete.features import PROPERTIES, ratios
from mixlens.recipes.varying import imputed, keep_volume

LEAST_CEMENT_SHARE = 0.1
"""Water/cement would grow without bound in a mix that has almost no cement."""
SET_BY_DAYS = 1
MOST_UNSET_SHARE = 0.1


def impute(mixes: pd.DataFrame, preparation: Preparation, log: Findings) -> pd.DataFrame:
    """Return masses in kg/m³. Doing it again changes nothing."""
    materials = materials_of(preparation)
    mixes = _per_cubic_metre(mixes, materials, log).assign(age_days=_ages(mixes, log))
    return fibers.resolve(mixes, materials, log)


def select(mixes: pd.DataFrame, preparation: Preparation, log: Findings) -> pd.DataFrame:
    """A rare mix has not set in a day. Any other strength of 0 stands for a missing test."""
    mixes = mixes.copy()
    for column in (column.name for column in RESULTS if column.kind == "strength"):
        zero = mixes[column] == 0
        share = zero[mixes[column].notna()].groupby(mixes["age_days"]).transform("mean")
        unset = zero & (mixes["age_days"] <= SET_BY_DAYS) & (share <= MOST_UNSET_SHARE)
        log.note(Action.FLAGGED, Finding.UNUSUAL, unset, column, "0 is taken as not yet set")
        log.note(Action.CHANGED, "a strength of 0", zero & ~unset, column, "taken as not tested")
        mixes[column] = mixes[column].mask(zero & ~unset)
    return mixes


def tidy(features: pd.DataFrame, preparation: Preparation, log: Findings) -> pd.DataFrame:
    return features


def masses(mixes: pd.DataFrame, preparation: Preparation, scaled: bool = True) -> pd.DataFrame:
    materials = materials_of(preparation)
    batch = _batch(mixes, materials)
    return physical.assemble(
        batch, fibers.masses(mixes, materials), materials, basis(mixes) if scaled else None
    )


def fuse(mixes: pd.DataFrame, preparation: Preparation) -> pd.DataFrame:
    materials = materials_of(preparation)
    batch = _batch(mixes, materials)
    binder = physical.binder(batch, materials)
    water = physical.total(batch, materials, MaterialRole.WATER)
    cement = physical.total(batch, materials, MaterialRole.CEMENT)
    aggregate = physical.total(batch, materials, MaterialRole.AGGREGATE)
    inputs: dict[str, pd.Series | np.ndarray] = {
        "water_binder": physical.water_binder(batch, materials),
        "water_cement": ratio(water, cement.clip(lower=LEAST_CEMENT_SHARE * binder)),
        "aggregate_binder": ratio(aggregate, binder),
    }
    for feature, names, of_aggregate in ratios(materials):
        mass = sum(batch[name].to_numpy() for name in names)
        whole = (aggregate if of_aggregate else binder).to_numpy()
        inputs[feature.name] = np.where(
            mass == 0, 0, 100 * mass / np.where(whole > 0, whole, np.nan)
        )
    inputs |= fibers.features(mixes, materials)

    specimen, beam = specimens(mixes["specimen"]), specimens(mixes["flexural_specimen"])
    inputs["specimen_shape"], inputs["specimen_size_mm"] = specimen["shape"], specimen["size_mm"]
    prism_depth = specimen["depth_mm"].where(specimen["shape"] == "prism")
    inputs["beam_depth_mm"] = beam["depth_mm"].fillna(prism_depth)
    stated = ("age_days", "curing", "curing_temperature_c", "cement_grade_mpa")
    inputs |= {name: mixes[name] for name in stated}
    return pd.DataFrame(inputs | {p.name: mixes[p.measured] for p in PROPERTIES})


def audit(mixes: pd.DataFrame, limits: Auditing, log: Findings) -> None:
    compressive = mixes["compressive_mpa"]
    for column in ("flexural_mpa", "tensile_mpa", "splitting_mpa"):
        detail = "{:.4g} MPa is above the compressive strength, {:.4g} MPa"
        above = mixes[column] > compressive
        log.note(
            Action.FLAGGED, Finding.IMPOSSIBLE, above, column, detail, mixes[column], compressive
        )


def vary(
    mixes: pd.DataFrame, column: str, values: pd.Series, preparation: Preparation
) -> pd.DataFrame:
    """An SCM takes the place of cement. The rest then shrinks or grows to keep the volume."""
    materials = materials_of(preparation)
    before = imputed(impute, mixes, preparation)
    varied = before.assign(**{column: values})
    for fiber in fibers.FIBERS:
        if column == fiber.mass:
            varied[fiber.volume] = float("nan")
    if column.removesuffix("_pct") in materials.named(MaterialRole.FIBER):
        raise ValueError("a fibre is varied by `fiber_volume_pct` or `second_fiber_volume_pct`")
    if column in materials.named(MaterialRole.SCM):
        varied["cement"] -= values - before[column]
    weighed = [name for name in materials if materials[name].role != MaterialRole.FIBER]
    return keep_volume(before, varied, column, weighed, masses, preparation)


def methods(preparation: Preparation, schema: Schema) -> str:
    return (
        "Each mix was described by ratios, so that batch size cannot matter: water, aggregate, "
        "fillers and admixtures over the binder (cement and supplementary cementitious "
        "materials), and each material's share of the binder or of the aggregate. A fibre's index "
        "is its volume in percent times its length over its diameter. An age that is not stated "
        "was taken as 28 days."
    )


def _per_cubic_metre(mixes: pd.DataFrame, materials: Materials, log: Findings) -> pd.DataFrame:
    batch, stated = _batch(mixes, materials), basis(mixes)
    log.note(Action.LEFT_OUT, "no binder", physical.binder(batch, materials) == 0, "cement")
    factor = physical.batch_factor(batch, fibers.masses(mixes, materials), materials, stated)
    factor = factor.fillna(1)
    detail = "scaled to one cubic metre, times {:.4g}"
    log.note(Action.CHANGED, "batch masses or proportions", factor != 1, "cement", detail, factor)
    scaled = mixes[list(materials)].mul(factor, axis=0)
    table = pd.concat([mixes.drop(columns=list(materials)), scaled], axis=1)[mixes.columns]
    return table.assign(mass_basis=stated.mask(factor != 1, physical.Basis.PER_CUBIC_METRE.value))


def _ages(mixes: pd.DataFrame, log: Findings) -> pd.Series:
    age = mixes["age_days"]
    log.note(Action.FILLED, "age not stated", age.isna(), "age_days", "taken as 28 days")
    log.note(Action.LEFT_OUT, "the age is not positive", age <= 0, "age_days", "{:g} days", age)
    in_curing = age.isna() & mixes["curing"].str.fullmatch(r"[\d.]+ ?(d|days?)?", case=False)
    finding = "`curing` holds a number (name that column `age_days` or `curing_temperature_c`)"
    log.note(Action.LEFT_OUT, finding, in_curing, "curing")
    return age.fillna(USUAL_AGE_DAYS)


def _batch(mixes: pd.DataFrame, materials: Materials) -> pd.DataFrame:
    """Return the masses as weighed. A fibre seldom has a column of its own."""
    batch = mixes[list(materials)]
    return batch.fillna(dict.fromkeys(materials.named(MaterialRole.FIBER), 0.0))
