"""How much cement each SCM can replace."""

import pandas as pd

from mixlens.analysis.screening import FEW_SOURCES
from mixlens.outputs.report.answers import Answer
from mixlens.outputs.report.content import Part
from mixlens.outputs.words import capitalised, counted, cut_short, in_sentence, level_label, listed
from mixlens.recipes.scm import TYPE

MOST_NAMED = 8


def limits(part: Part) -> Answer | None:
    table = part.table("screening")
    if table.empty:
        return None
    names = {code: in_sentence(level_label(part.schema[TYPE], code)) for code in table["scm_type"]}
    kept = part.table("screening_levels")["reducing_below"].iloc[0]
    found = [f"{names[scm['scm_type']]} {_brief_limit(scm)}" for _, scm in table.iterrows()]
    short = (
        f"Mean strength stays at {kept:.0%} of the control's, or more, up to these shares of the "
        f"binder (with 95% intervals): {listed(cut_short(found, MOST_NAMED))}. These screen "
        "materials, and are no design limits."
    )
    evidence = [
        "A replacement limit is the share of the binder that an SCM (a supplementary cementitious "
        f"material) can take before the mean strength first falls below {kept:.0%} of the "
        "control's. It comes from the measured results alone, and from no model.",
        "Use the pooled limit, which averages neighbouring levels. The paper's rule takes each "
        "level on its own, so one odd mix can end the range; it is given for comparison with that "
        "paper. Neither is a design limit: they say nothing of durability or your own material.",
        *(_line(scm, names[scm["scm_type"]]) for _, scm in table.iterrows()),
    ]
    return Answer("Screening", "How much cement can be replaced?", short, evidence)


def _line(scm: pd.Series, name: str) -> str:
    code = scm["scm_type"]
    title = (
        capitalised(name) if name.casefold() == code.casefold() else f"{capitalised(name)} ({code})"
    )
    if title.isupper():
        title += " (the table does not spell it out)"
    text = f"{title}: {_limit(scm, 'pooled_')}"
    low, high = scm[["pooled_limit_low", "pooled_limit_high"]]
    if pd.notna(high):
        text += f" (95% interval {low:.1f} to {high:.1f})"
    text += f", from {counted(scm['mixes'], 'mix', 'mixes')}"
    if scm["sources"]:
        text += f" in {counted(scm['sources'], 'lab')}"
    return f"{text}. By the paper's rule: {_limit(scm, '')}. {scm['note']}".rstrip()


def _brief_limit(scm: pd.Series) -> str:
    text = "none" if pd.isna(scm["pooled_limit_pct"]) else _limit(scm, "pooled_")
    low, high = scm[["pooled_limit_low", "pooled_limit_high"]]
    if 0 < scm["sources"] <= FEW_SOURCES:
        return f"{text} (only {counted(scm['sources'], 'lab')})"
    return f"{text} ({low:.0f} to {high:.0f})" if pd.notna(high) and high - low >= 1 else text


def _limit(scm: pd.Series, prefix: str) -> str:
    limit, reached = scm[[f"{prefix}limit_pct", f"{prefix}limit_reached"]]
    if pd.isna(limit):
        why = "the first level reduces strength" if reached else "every level rounds to zero"
        return f"none, as {why}"
    return f"{limit:.1f}%" if reached else f"at least {limit:.1f}%"
