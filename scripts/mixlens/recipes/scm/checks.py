"""Faults that are particular to sheets of SCM mixes."""

import pandas as pd

from mixlens.core.findings import Action, Finding, Findings
from mixlens.core.settings.preparation import Auditing
from mixlens.recipes.common import ratio
from mixlens.recipes.scm import BINDERS, OXIDES
from mixlens.sheet.units import Dimension, find_unit

PLAUSIBLE_BLAINE = (0.1, 2.5)
PLAUSIBLE_SURFACE = (0.05, 400)


def square_metres_per_gram(area: pd.Series, unit: pd.Series) -> pd.Series:
    """Convert surface areas. No unit means m2/g, and an unknown unit gives a missing value."""
    unit = unit.fillna("m2/g")
    known = {text: find_unit(text) for text in unit.unique()}
    factors = {
        text: u.factor for text, u in known.items() if u and u.dimension == Dimension.SURFACE
    }
    return area * unit.map(factors).astype(float)


def audit(mixes: pd.DataFrame, limits: Auditing, log: Findings) -> None:
    stated = mixes["replacement_pct"]
    by_mass = 100 * ratio(mixes["scm"], mixes["cement"] + mixes["scm"])
    log.note(
        Action.FLAGGED,
        Finding.REPLACEMENT_DISAGREES,
        (mixes["scm"] > 0) & ((stated - by_mass).abs().round(9) > limits.replacement_gap),
        "replacement_pct",
        "{:g}% is stated, and the masses give {:.2f}%",
        stated,
        by_mass,
    )
    dosage = 100 * ratio(mixes["superplasticizer"], mixes["cement"] + mixes["scm"])
    detail = "{:g} is {:.3g}% of the binder"
    arguments = "superplasticizer", detail, mixes["superplasticizer"], dosage
    log.note(Action.FLAGGED, "implausible dosage", dosage > 5, *arguments)
    for binder in map(str.lower, BINDERS):
        _check_analysis(mixes, binder, log)


def _check_analysis(mixes: pd.DataFrame, binder: str, log: Findings) -> None:
    silica = mixes[f"{binder}_sio2"]
    total = mixes[[f"{binder}_{oxide.lower()}" for oxide in OXIDES]].sum(axis=1).round(6)
    log.note(Action.FLAGGED, "oxides sum past 100", total > 100, str(silica.name), "{:g}%", total)
    fractions = (silica > 0) & (total <= 1.05)
    detail = "the oxides sum to {:g}: fractions for percentages?"
    log.note(Action.FLAGGED, Finding.UNIT_SLIP, fractions, str(silica.name), detail, total)

    column = f"{binder}_ssa"
    area = square_metres_per_gram(mixes[column], mixes[f"{column}_unit"])
    method = mixes[f"{column}_method"].fillna("Blaine" if binder == "cement" else "")
    blaine = method.str.contains("blaine", case=False)
    plausible = area.between(*PLAUSIBLE_SURFACE).mask(blaine, area.between(*PLAUSIBLE_BLAINE))
    detail = "{:.4g} m2/g is unusual for the method: are m2/g, m2/kg and cm2/g mixed up?"
    log.note(Action.FLAGGED, Finding.UNIT_SLIP, area.notna() & ~plausible, column, detail, area)
