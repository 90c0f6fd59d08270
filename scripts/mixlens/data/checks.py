"""The one set of checks, for a study's rows, mixes to predict, trial mixes and designs."""

import pandas as pd

from mixlens.core.findings import Action, Finding, Findings
from mixlens.core.schema import Column
from mixlens.core.settings.preparation import Auditing, Preparation
from mixlens.data import mixes as steps
from mixlens.data.slips import USUAL_GAP, check_against, check_range, factors_for
from mixlens.mix import physical
from mixlens.mix.materials import MaterialRole, materials_of
from mixlens.recipes.common import ratio
from mixlens.recipes.layout import Layout, study_recipe

AS_TYPED = Auditing(replacement_gap=2)
"""A user may round a replacement level where a paper's table would not."""
COLUMN_MARGIN, FEATURE_MARGIN = 1.5, 2
"""A value this many times beyond its plausible range is a slip. A ratio has two ways to vary."""
RESULT_GAP = 3
SWAP_MARGIN = 1.25
MOST_PER_BINDER = {MaterialRole.AGGREGATE: 40, MaterialRole.ADMIXTURE: 0.25}
ABOUT_A_CUBIC_METRE = (0.88, 1.1)
"""Entrained air, which no column shows, may fill a tenth."""
MOSTLY = 0.8
WIDE_RANGE = 1e4
"""Ages and strain rates span so many decades that no factor tells a slip."""


def check_mixes(
    mixes: pd.DataFrame,
    layout: Layout,
    preparation: Preparation,
    log: Findings,
    reference: pd.DataFrame | None = None,
    limits: Auditing = AS_TYPED,
) -> None:
    """Flag what is wrong or odd in completed mixes. Read `log.slips` and `log.unusual`.

    Values are compared with those of `reference`, such as a model's training mixes, or else
    with one another. Nothing is changed or left out.
    """
    found = Findings()
    for column in layout.columns:
        if column.plausible and column.name in mixes:
            check_range(mixes[column.name], column.plausible, column.unit, COLUMN_MARGIN, found)
    if not layout.engineered:
        study_recipe(preparation).rules.audit(mixes, limits, found)
    others = mixes if reference is None else reference
    # One slip makes many ratios absurd, so each later check sees only rows that have none.
    _check_units(_without_slips(mixes, found), layout, others, found)
    _check_features(_without_slips(mixes, found), layout, preparation, found)
    _check_masses(_without_slips(mixes, found), layout, preparation, others, found)
    log.add(*found.records)


def _without_slips(mixes: pd.DataFrame, log: Findings) -> pd.DataFrame:
    return mixes[~mixes.index.isin([slip.row for slip in log.slips])]


def _check_units(mixes: pd.DataFrame, layout: Layout, others: pd.DataFrame, log: Findings) -> None:
    for column in layout.columns:
        if not _is_comparable(column, mixes, others):
            continue
        values, usual = mixes[column.name], others[column.name]
        if column.kind == "mass" and not column.unit:  # Batches differ in size.
            share = ratio(values, mixes["cement"]).rename(column.name)
            check_against(share, ratio(usual, others["cement"]), log, what=" of the cement")
        elif column.name in layout.measured:
            gap = RESULT_GAP if factors_for(column.unit) else USUAL_GAP
            check_against(values, usual, log, factors_for(column.unit), gap)
        else:
            check_against(values, usual, log, {} if column.plausible else factors_for(column.unit))


def _is_comparable(column: Column, *tables: pd.DataFrame) -> bool:
    low, high = column.plausible or (0, 0)
    if column.unit_column or (low > 0 and high > WIDE_RANGE * low):
        return False
    return all(column.name in table and table[column.name].dtype.kind == "f" for table in tables)


def _check_features(
    mixes: pd.DataFrame, layout: Layout, preparation: Preparation, log: Findings
) -> None:
    bounded = {f.name: f.plausible for f in study_recipe(preparation).inputs if f.plausible}
    if not bounded or mixes.empty:
        return
    imputed = steps.impute(mixes, layout, preparation, Findings())
    if not imputed.empty:
        features = steps.fuse(imputed, layout, preparation)
        for name, plausible in bounded.items():
            check_range(features[name], plausible, "", FEATURE_MARGIN, log)


def _check_masses(
    mixes: pd.DataFrame,
    layout: Layout,
    preparation: Preparation,
    others: pd.DataFrame,
    log: Findings,
) -> None:
    """Judge the masses as they were entered, before a batch is scaled to a cubic metre."""
    if mixes.empty or (masses := steps.masses(mixes, layout, preparation, scaled=False)).empty:
        return
    materials = materials_of(preparation)
    binder = physical.binder(masses, materials)
    _check_swap(mixes[mixes["water"] > binder], others, log)
    for role, most in MOST_PER_BINDER.items():
        share = ratio(physical.total(masses, materials, role), binder)
        detail = "weighs {:.3g} times as much as the binder"
        log.note(Action.FLAGGED, Finding.IMPOSSIBLE, share > most, str(role), detail, share)
    volume = physical.volume_m3(masses, materials)
    meant_as_one = volume.between(*physical.PER_CUBIC_METRE)
    # Among mixes per cubic metre, one that looks like a batch more likely lacks an ingredient.
    meant_as_one |= volume.notna() & (meant_as_one.mean() > MOSTLY)
    far = meant_as_one & ~volume.between(*ABOUT_A_CUBIC_METRE)
    log.note(
        Action.FLAGGED, Finding.NOT_A_CUBIC_METRE, far, "", "the masses fill {:.3f} m³", volume
    )


def _check_swap(too_wet: pd.DataFrame, others: pd.DataFrame, log: Findings) -> None:
    cement, water = too_wet["cement"], too_wet["water"]
    usual = others[["cement", "water"]].quantile([0.02, 0.98])
    swapped = cement.between(*usual["water"]) & water.between(*usual["cement"])
    swapped &= water > SWAP_MARGIN * usual["water"].max()
    detail = "{:.4g} beside {:.4g} of cement: are the two swapped?"
    log.note(Action.FLAGGED, Finding.IMPOSSIBLE, swapped, "water", detail, water, cement)
