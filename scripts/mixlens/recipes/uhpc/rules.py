"""The UHPC paper's imputation and feature fusion (its section 2.1)."""

import pandas as pd

from mixlens.core.findings import Findings
from mixlens.core.schema import NOT_STATED
from mixlens.core.settings.preparation import Auditing, Imputation, Preparation
from mixlens.recipes.common import is_among, names_something, ratio
from mixlens.recipes.uhpc import INERT, REACTIVE
from mixlens.recipes.uhpc.fibers import Fiber, classify

SECONDS_PER_MINUTE = 60
MATRIX = ["cement", "water", "superplasticizer", "sand", "silica_fume", *REACTIVE, *INERT]
UNREINFORCED_SPREAD = 1.8


def impute(mixes: pd.DataFrame, preparation: Preparation, log: Findings) -> pd.DataFrame:
    mixes = log.kept(_resolve_fibers(mixes, preparation.imputation, log))
    return mixes.assign(
        strain_rate=_strain_rate(mixes, preparation.imputation, log),
        superplasticizer=_superplasticizer_solids(mixes, preparation, log),
        superplasticizer_state="solid",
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
        "flagged",
        "fibre may be missing",
        strength > UNREINFORCED_SPREAD * weakest,
        "fiber_type",
        "{:.3g} MPa without fibre, against {:.3g} MPa for the source's like mix",
        strength,
        weakest,
    )


def vary(mixes: pd.DataFrame, column: str, values: pd.Series) -> pd.DataFrame:
    """Fibre displaces matrix of unchanged proportions, so the mix keeps its volume."""
    if column != "fiber_volume_pct":
        return mixes.assign(**{column: values})
    matrix_share = (100 - values) / (100 - mixes[column].fillna(0))
    varied = mixes.assign(fiber_volume_pct=values, fiber_kg_m3=float("nan"))
    varied[MATRIX] = mixes[MATRIX].mul(matrix_share, axis=0)
    return varied


def _resolve_fibers(mixes: pd.DataFrame, rules: Imputation, log: Findings) -> pd.DataFrame:
    second = mixes["second_fiber"]
    log.note("left out", "hybrid fibres", names_something(second), "second_fiber", "{}", second)
    volume = mixes["fiber_volume_pct"].fillna(100 * mixes["fiber_kg_m3"] / rules.steel_kg_m3)
    # A fibre that has a length is there, even if nothing else is said about it.
    implied = mixes["fiber_type"].isna() & (mixes["fiber_length_mm"] > 0)
    shape = _shapes(mixes["fiber_type"].mask(implied, NOT_STATED), volume, rules, log)
    return mixes.assign(fiber_type=shape, fiber_volume_pct=volume.mask(shape == Fiber.NONE, 0))


def _shapes(words: pd.Series, amount: pd.Series, rules: Imputation, log: Findings) -> pd.Series:
    column = str(words.name)
    shape = words.map({text: classify(text).value for text in words.dropna().unique()})
    shape = shape.astype("str")
    contradictory = (shape == Fiber.NONE) & (amount > 0)
    log.note("left out", "fibre amount without a fibre", contradictory, column, "{}", words)
    shape = shape.fillna(Fiber.UNSTATED.value)
    shape = shape.mask((amount == 0) | (amount.isna() & words.isna()), Fiber.NONE.value)
    log.note("left out", "hybrid fibres", shape == Fiber.HYBRID, column, "{}", words)
    log.note("left out", "fibre is not steel", shape == Fiber.NOT_STEEL, column, "{}", words)
    unstated = (shape == Fiber.UNSTATED) & ~shape.index.isin(list(log.left_out))
    log.note("filled", "fibre shape not stated", unstated, column, f"set to {rules.fiber_shape}")
    return shape.mask(unstated, rules.fiber_shape)


def _strain_rate(mixes: pd.DataFrame, rules: Imputation, log: Findings) -> pd.Series:
    stated = mixes["strain_rate"]
    derived = ratio(mixes["loading_rate_mm_min"] / SECONDS_PER_MINUTE, mixes["gauge_length_mm"])
    rate = stated.fillna(derived).fillna(rules.strain_rate)
    for finding, mask in (
        ("strain rate from loading rate", stated.isna() & derived.notna()),
        ("strain rate not stated", stated.isna() & derived.isna()),
    ):
        log.note("filled", finding, mask, "strain_rate", "set to {:.4g} 1/s", rate)
    return rate


def _superplasticizer_solids(
    mixes: pd.DataFrame, preparation: Preparation, log: Findings
) -> pd.Series:
    rules, column = preparation.imputation, "superplasticizer"
    stated = mixes[column]
    state = mixes["superplasticizer_state"].fillna("").str.casefold()
    listed = is_among(mixes["source"], preparation.liquid_sources)
    liquid = stated.notna() & (listed | state.str.contains("^l$|liq|solution|aqueous"))
    solids = stated.mask(liquid, stated * rules.solids_share)
    solids = solids.fillna(rules.superplasticizer_ratio * mixes["cement"])
    share = ratio(solids, mixes["cement"])
    high = ~liquid & (share > rules.high_superplasticizer_ratio)
    log.note(
        "filled", "superplasticizer not stated", stated.isna(), column, "set to {:.4g}", solids
    )
    log.note(
        "changed", "liquid superplasticizer", liquid, column, "{:.4g} to {:.4g}", stated, solids
    )
    log.note("flagged", "high superplasticizer dosage", high, column, "{:.3f} of cement", share)
    return solids
