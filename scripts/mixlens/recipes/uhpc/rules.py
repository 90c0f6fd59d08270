"""The UHPC paper's imputation and feature fusion (its section 2.1)."""

import pandas as pd

from mixlens.core.findings import Action, Findings
from mixlens.core.schema import NOT_STATED, Schema
from mixlens.core.settings.preparation import Auditing, Imputation, Preparation
from mixlens.mix import physical
from mixlens.mix.fibers import STEEL, Fiber, classify
from mixlens.mix.materials import materials_of
from mixlens.recipes.common import basis, is_among, map_texts, names_something, ratio, specimens
from mixlens.recipes.uhpc import INERT, REACTIVE, SHAPES
from mixlens.recipes.varying import imputed, keep_volume

SECONDS_PER_MINUTE = 60
MATRIX = ["cement", "water", "superplasticizer", "sand", "silica_fume", *REACTIVE, *INERT]
AS_STATED = ("fiber_volume_pct", "cement_grade_mpa", "curing", "curing_temperature_c")
UNREINFORCED_SPREAD = 1.8


def impute(mixes: pd.DataFrame, preparation: Preparation, log: Findings) -> pd.DataFrame:
    mixes = log.kept(_resolve_fibers(mixes, preparation.imputation, log))
    rate = _strain_rate(mixes, preparation.imputation, log)
    solids = _superplasticizer_solids(mixes, preparation, log)
    return mixes.assign(
        strain_rate=rate,
        superplasticizer=solids,
        superplasticizer_state="solid",
        superplasticizer_water=(mixes["superplasticizer"] - solids).fillna(0),
    )


def masses(mixes: pd.DataFrame, preparation: Preparation, scaled: bool = True) -> pd.DataFrame:
    """The paper counts a liquid superplasticizer's solids, but the mix holds all of it."""
    product = mixes["superplasticizer"].fillna(0) + mixes.get("superplasticizer_water", 0)
    batch = mixes[MATRIX].assign(superplasticizer=product)
    return physical.assemble(
        batch,
        _steel(mixes, preparation),
        materials_of(preparation),
        basis(mixes) if scaled else None,
    )


def select(mixes: pd.DataFrame, preparation: Preparation, log: Findings) -> pd.DataFrame:
    return mixes


def fuse(mixes: pd.DataFrame, preparation: Preparation) -> pd.DataFrame:
    def per_cement(*columns: str) -> pd.Series:
        return ratio(mixes[list(columns)].sum(axis=1, skipna=False), mixes["cement"])

    aspect = ratio(mixes["fiber_length_mm"], mixes["fiber_diameter_mm"])
    return pd.DataFrame(
        {
            "SR": mixes["strain_rate"],
            "Section": mixes["section_width_mm"] * mixes["section_height_mm"],
            "FS": mixes["fiber_type"],
            "FRI": (mixes["fiber_volume_pct"] * aspect).mask(mixes["fiber_type"] == Fiber.NONE, 0),
            "W/C": per_cement("water"),
            "SP/C": per_cement("superplasticizer"),
            "S/C": per_cement("sand"),
            "IP/C": per_cement(*INERT),
            "RP/C": per_cement(*REACTIVE),
            "F/C": per_cement("silica_fume"),
            **{f"{name}_cement": per_cement(name) for name in (*REACTIVE, *INERT)},
            **{name: mixes[name] for name in AS_STATED},
            "fiber_length_mm": mixes["fiber_length_mm"].mask(mixes["fiber_type"] == Fiber.NONE),
            "specimen_depth_mm": specimens(mixes["specimen"])["depth_mm"],
            "TS": mixes["strength_mpa"],
        }
    )


def tidy(features: pd.DataFrame, preparation: Preparation, log: Findings) -> pd.DataFrame:
    return features.assign(FS=_shapes(features["FS"], features["FRI"], preparation.imputation, log))


def audit(mixes: pd.DataFrame, limits: Auditing, log: Findings) -> None:
    amounts = mixes[["fiber_volume_pct", "fiber_kg_m3"]].fillna(0).sum(axis=1)
    unreinforced = mixes[(amounts == 0) & mixes["fiber_type"].isna()]
    strength = unreinforced["strength_mpa"]
    weakest = strength.groupby([unreinforced["source"], unreinforced["cement"]]).transform("min")
    log.note(
        Action.FLAGGED,
        "fibre may be missing",
        strength > UNREINFORCED_SPREAD * weakest,
        "fiber_type",
        "{:.3g} MPa without fibre, against {:.3g} MPa for the source's like mix",
        strength,
        weakest,
    )


def vary(
    mixes: pd.DataFrame, column: str, values: pd.Series, preparation: Preparation
) -> pd.DataFrame:
    """The rest of the matrix keeps its proportions, and shrinks or grows to keep the volume."""
    materials, before = materials_of(preparation), imputed(impute, mixes, preparation)
    factor = physical.batch_factor(
        before[MATRIX], _steel(before, preparation), materials, basis(before)
    )
    factor = factor.fillna(1)
    before[MATRIX] = before[MATRIX].mul(factor, axis=0)
    varied = before.assign(**{column: values})
    if column == "fiber_kg_m3":
        varied["fiber_volume_pct"] = 100 * values / preparation.imputation.steel_kg_m3
    elif column == "fiber_volume_pct":
        varied["fiber_kg_m3"] = float("nan")
    # Imputing takes a type with no amount for no fibre, and now there may be an amount.
    varied["fiber_type"] = mixes["fiber_type"]
    varied = keep_volume(before, varied, column, MATRIX, masses, preparation)
    if column not in MATRIX:  # A batch stays a batch.
        varied[MATRIX] = varied[MATRIX].div(factor, axis=0)
    else:
        varied["mass_basis"] = physical.Basis.PER_CUBIC_METRE.value
    return varied.drop(columns="superplasticizer_water")


def methods(preparation: Preparation, schema: Schema) -> str:
    imputation = preparation.imputation
    rate = (
        "A missing strain rate is the loading rate over the gauge length, or "
        f"{imputation.strain_rate:g} 1/s where neither is stated. "
    )
    return (
        f"{rate if 'SR' in schema.input_names else ''}Missing superplasticizer is "
        f"{imputation.superplasticizer_ratio:g} of the cement, and liquid counts at "
        f"{100 * imputation.solids_share:g}% solids. A steel fibre of unstated shape is "
        f"{SHAPES[imputation.fiber_shape]}."
    )


def _steel(mixes: pd.DataFrame, preparation: Preparation) -> pd.DataFrame:
    by_volume = mixes["fiber_volume_pct"] / 100 * preparation.imputation.steel_kg_m3
    mass = by_volume.fillna(mixes["fiber_kg_m3"])
    return mass.mask(mass.isna() & mixes["fiber_type"].isna(), 0).to_frame(STEEL)


def _resolve_fibers(mixes: pd.DataFrame, imputation: Imputation, log: Findings) -> pd.DataFrame:
    second = mixes["second_fiber"]
    log.note(
        Action.LEFT_OUT, "hybrid fibres", names_something(second), "second_fiber", "{}", second
    )
    volume = mixes["fiber_volume_pct"].fillna(100 * mixes["fiber_kg_m3"] / imputation.steel_kg_m3)
    # A fibre that has a length is there, even if nothing else is said about it.
    implied = mixes["fiber_type"].isna() & (mixes["fiber_length_mm"] > 0)
    shape = _shapes(mixes["fiber_type"].mask(implied, NOT_STATED), volume, imputation, log)
    return mixes.assign(fiber_type=shape, fiber_volume_pct=volume.mask(shape == Fiber.NONE, 0))


def _shapes(
    words: pd.Series, amount: pd.Series, imputation: Imputation, log: Findings
) -> pd.Series:
    column = str(words.name)
    shape = map_texts(words, lambda text: classify(text).value)
    contradictory = (shape == Fiber.NONE) & (amount > 0)
    log.note(Action.LEFT_OUT, "fibre amount without a fibre", contradictory, column, "{}", words)
    shape = shape.fillna(Fiber.UNSTATED.value)
    shape = shape.mask((amount == 0) | (amount.isna() & words.isna()), Fiber.NONE.value)
    log.note(Action.LEFT_OUT, "hybrid fibres", shape == Fiber.HYBRID, column, "{}", words)
    log.note(Action.LEFT_OUT, "fibre is not steel", shape == Fiber.NOT_STEEL, column, "{}", words)
    unstated = (shape == Fiber.UNSTATED) & ~shape.index.isin(list(log.left_out))
    log.note(
        Action.FILLED,
        "fibre shape not stated",
        unstated,
        column,
        f"set to {imputation.fiber_shape}",
    )
    return shape.mask(unstated, imputation.fiber_shape)


def _strain_rate(mixes: pd.DataFrame, imputation: Imputation, log: Findings) -> pd.Series:
    stated = mixes["strain_rate"]
    derived = ratio(mixes["loading_rate_mm_min"] / SECONDS_PER_MINUTE, mixes["gauge_length_mm"])
    no_rate = stated.isna() & mixes["loading_rate_mm_min"].isna()
    rate = stated.fillna(derived).mask(no_rate, imputation.strain_rate)
    detail = "a loading rate needs a gauge length"
    log.note(Action.FLAGGED, "strain rate unknown", rate.isna(), "gauge_length_mm", detail)
    for finding, mask in (
        ("strain rate from loading rate", stated.isna() & derived.notna()),
        ("strain rate not stated", no_rate),
    ):
        log.note(Action.FILLED, finding, mask, "strain_rate", "set to {:.4g} 1/s", rate)
    return rate


def _superplasticizer_solids(
    mixes: pd.DataFrame, preparation: Preparation, log: Findings
) -> pd.Series:
    imputation, column = preparation.imputation, "superplasticizer"
    stated = mixes[column]
    state = mixes["superplasticizer_state"].fillna("").str.casefold()
    listed = is_among(mixes["source"], preparation.liquid_sources) & (state != "solid")
    liquid = stated.notna() & (listed | state.str.contains("^l$|liq|solution|aqueous"))
    solids = stated.mask(liquid, stated * imputation.solids_share)
    solids = solids.fillna(imputation.superplasticizer_ratio * mixes["cement"])
    share = ratio(solids, mixes["cement"])
    high = ~liquid & (share > imputation.high_superplasticizer_ratio)
    log.note(
        Action.FILLED, "superplasticizer not stated", stated.isna(), column, "set to {:.4g}", solids
    )
    log.note(
        Action.CHANGED,
        "liquid superplasticizer",
        liquid,
        column,
        "{:.4g} to {:.4g}",
        stated,
        solids,
    )
    log.note(
        Action.FLAGGED, "high superplasticizer dosage", high, column, "{:.3f} of cement", share
    )
    return solids
