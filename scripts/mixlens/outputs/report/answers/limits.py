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
    levels = part.table("screening_levels")
    kept = levels["reducing_below"].iloc[0]
    for column, rule in (("pooled_lowest", "pooled"), ("lowest", "paper")):
        lowest = levels[levels["rule"] == rule].groupby("scm_type")["level"].min()
        table = table.assign(**{column: table["scm_type"].map(lowest)})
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
        "“Under” means that strength had already dropped at the lowest level tested, and “at "
        "least” that it had not yet dropped at the highest.",
        *(_line(scm, names[scm["scm_type"]]) for _, scm in table.iterrows()),
    ]
    return Answer("Screening", "How much cement can be replaced?", short, evidence)


def _line(scm: pd.Series, name: str) -> str:
    code, title = scm["scm_type"], capitalised(name)
    if name.casefold() != code.casefold():
        title += f" ({code})"
    elif title.isupper():
        title += " (the table does not spell it out)"
    text = f"{title}: {_limit(scm, 'pooled_')}"
    if ends := _interval(scm, decimals=1):
        text += f" (95% interval {ends})"
    text += f", from {counted(scm['mixes'], 'mix', 'mixes')}"
    if scm["sources"]:
        text += f" in {counted(scm['sources'], 'lab')}"
    return f"{text}. By the paper's rule: {_limit(scm, '')}. {scm['note']}".rstrip()


def _brief_limit(scm: pd.Series) -> str:
    text, doubt = _limit(scm, "pooled_"), _interval(scm, decimals=0)
    if 0 < scm["sources"] <= FEW_SOURCES:
        doubt = f"only {counted(scm['sources'], 'lab')}"
    return f"{text} ({doubt})" if doubt else text


def _limit(scm: pd.Series, prefix: str) -> str:
    """A limit outside the tested levels is known from one side only."""
    limit, reached, lowest = scm[[prefix + n for n in ("limit_pct", "limit_reached", "lowest")]]
    if pd.isna(limit):
        return f"under {lowest:.1f}%" if reached else "unknown"
    return f"{limit:.1f}%" if reached else f"at least {limit:.1f}%"


def _interval(scm: pd.Series, decimals: int) -> str:
    """Resamples cannot pass the tested levels, so an end that only says so is not given."""
    limit, low, high = scm[["pooled_limit_pct", "pooled_limit_low", "pooled_limit_high"]]
    if not high - low >= 1:
        return ""
    if pd.isna(limit):
        return f"up to {high:.{decimals}f}"
    if not scm["pooled_limit_reached"]:
        return f"from {low:.{decimals}f}"
    return f"{low:.{decimals}f} to {high:.{decimals}f}"
