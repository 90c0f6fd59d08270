"""Each mix's companion control, and the best of several burning conditions."""

import pandas as pd

from mixlens.core.findings import Action, Finding, Findings
from mixlens.core.settings.preparation import Pairing
from mixlens.recipes.common import ratio
from mixlens.recipes.scm import OXIDES

SAME_WATER_BINDER = 0.005
CONTROL_MIX = ["cement", "water", "fine_aggregate", "coarse_aggregate", "superplasticizer"]
CONTROL_MIX += [f"cement_{oxide.lower()}" for oxide in OXIDES] + ["cement_ssa"]


def pair_with_controls(mixes: pd.DataFrame, pairing: Pairing, log: Findings) -> pd.DataFrame:
    """Return the mixes that have a control, with its strength."""
    mixes = mixes.assign(binder=mixes["cement"] + mixes["scm"])
    mixes["water_binder"] = ratio(mixes["water"], mixes["binder"])
    is_control = mixes["replacement_pct"] == 0
    log.note(
        Action.LEFT_OUT, Finding.CONTROL_MIX, is_control, "scm", "controls are not training rows"
    )
    controls = (
        mixes[is_control]
        .groupby(["source", "series", *CONTROL_MIX], dropna=False, as_index=False)
        .agg({"strength_mpa": "mean", "binder": "first", "water_binder": "first"})
    )
    unpaired = mixes[~is_control & mixes["control_strength_mpa"].isna()]
    options = unpaired.reset_index().merge(controls, on=["source", "series"], suffixes=("", "_0"))
    offered = options.groupby("row")["row"].transform("size")
    gap = (options["water_binder"] - options["water_binder_0"]).abs().round(9)
    suitable = options[(offered == 1) | (options["series"].isna() & (gap <= SAME_WATER_BINDER))]
    pairs = suitable.drop_duplicates("row", keep=False).set_index("row")

    has_options = unpaired.index.to_series().isin(options["row"])
    undecided = has_options & ~unpaired.index.isin(pairs.index)
    log.note(Action.LEFT_OUT, "no control", ~has_options, "control_strength_mpa")
    log.note(
        Action.LEFT_OUT, "several different controls", undecided, "series", "give each a series"
    )
    flag_unlike_controls(pairs, pairing, log)
    strength = mixes["control_strength_mpa"].fillna(pairs["strength_mpa_0"])
    return log.kept(mixes.assign(control_strength_mpa=strength)).drop(
        columns=["binder", "water_binder"]
    )


def flag_unlike_controls(pairs: pd.DataFrame, pairing: Pairing, log: Findings) -> None:
    """Compare `binder` and `water_binder` with the control's, whose names end in `_0`."""
    for finding, column, name, allowed in (
        ("water/binder unlike the control's", "water", "water_binder", pairing.water_binder_gap),
        ("binder unlike the control's", "cement", "binder", pairing.binder_gap * pairs["binder_0"]),
    ):
        own, control = pairs[name], pairs[f"{name}_0"]
        unlike = ((own - control).abs() - allowed).round(9) > 0
        log.note(Action.FLAGGED, finding, unlike, column, "{:.3g} against {:.3g}", own, control)


def keep_best_burning(mixes: pd.DataFrame, log: Findings) -> pd.DataFrame:
    burnt = mixes.assign(
        ratio=mixes["strength_mpa"] / mixes["control_strength_mpa"],
        level=(mixes["replacement_pct"] * 2).round() / 2,
    ).dropna(subset="burning_condition")
    for _, ash in burnt.groupby(["source", "scm_type"], dropna=False):
        condition, column = ash["burning_condition"], "burning_condition"
        if condition.nunique() == 1:
            continue
        means = ash.pivot_table("ratio", "level", column)
        rivals = means.loc[means.count(axis=1).idxmax()].dropna().index
        compared = condition.isin(rivals) & (len(rivals) > 1)
        best = means[rivals].dropna().mean().idxmax()
        beaten, detail = compared & (condition != best), f"{best} is kept"
        log.note(Action.LEFT_OUT, "not the best burning condition", beaten, column, detail)
        log.note(
            Action.FLAGGED, "burning conditions share no level", ~compared, column, "it is kept"
        )
    return log.kept(mixes)
