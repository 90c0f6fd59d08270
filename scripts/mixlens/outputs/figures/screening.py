"""Figures of the strength ratio against the replacement level."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mixlens.analysis.screening import FEW_SOURCES
from mixlens.data.dataset import Dataset
from mixlens.outputs.catalogue import NothingToShowError, output
from mixlens.outputs.figures.style import (
    BLUE,
    GREY,
    LIGHT,
    ORANGE,
    SKY,
    panels,
    shared_legend,
    short,
)
from mixlens.recipes.scm import LEVEL, RATIO, TYPE

MOST_TYPES = 24


@output("Screening", "scm")
def screening_limits(screening: pd.DataFrame) -> Figure:
    """The highest tested level that keeps the control's strength, against the interpolated limit.
    Lines are 95% intervals from resampling sources."""
    note = "≥: strength never dropped in the tested range. *: rests on one or two sources."
    figure, axes = panels(2, 2, 1.1 + 0.22 * len(screening), note=note, sharey=True, sharex=True)
    y = np.arange(len(screening))
    for panel, prefix, name in zip(
        axes, ("pooled_", ""), ("Pooled levels", "The paper's rule"), strict=True
    ):
        limit, high = screening[f"{prefix}limit_pct"], screening[f"{prefix}limit_high"]
        panel.barh(
            y,
            screening[f"{prefix}highest_tested_pct"],
            0.6,
            color=SKY,
            label="Highest tested level",
        )
        panel.hlines(y, screening[f"{prefix}limit_low"], high, color=GREY, linewidth=0.8)
        panel.plot(limit, y, "D", color=BLUE, label="Interpolated limit")
        for row, (_, scm) in enumerate(screening.iterrows()):
            end = np.nanmax([0, limit.iloc[row], high.iloc[row]])
            panel.annotate(
                _limit(scm, prefix), (end, row), (5, 0), textcoords="offset points", va="center"
            )
        panel.set(title=name, xlabel="Replacement level (%)")
        panel.margins(x=0.22)
    few = np.where(screening["sources"].between(1, FEW_SOURCES), "*", "")
    axes[0].set_yticks(y, screening["scm_type"].map(short) + few)
    axes[0].set(ylim=(len(y) - 0.4, -0.6), xlim=(0, None))
    shared_legend(figure, axes)
    return figure


@output("Screening", "scm")
def response_high(data: Dataset, screening: pd.DataFrame, screening_levels: pd.DataFrame) -> Figure:
    """Observed strength ratios of the SCMs with a high replacement potential."""
    return _responses("high", data, screening, screening_levels)


@output("Screening", "scm")
def response_moderate(
    data: Dataset, screening: pd.DataFrame, screening_levels: pd.DataFrame
) -> Figure:
    """Observed strength ratios of the SCMs with a moderate replacement potential."""
    return _responses("moderate", data, screening, screening_levels)


@output("Screening", "scm")
def response_low(data: Dataset, screening: pd.DataFrame, screening_levels: pd.DataFrame) -> Figure:
    """Observed strength ratios of the SCMs that keep strength only at low levels."""
    return _responses("low", data, screening, screening_levels)


@output("Screening", "scm")
def response_none(data: Dataset, screening: pd.DataFrame, screening_levels: pd.DataFrame) -> Figure:
    """Observed strength ratios of the SCMs that reduce strength from their first level on."""
    return _responses("none", data, screening, screening_levels)


def _limit(scm: pd.Series, prefix: str) -> str:
    limit = scm[f"{prefix}limit_pct"]
    return (
        "none" if np.isnan(limit) else f"{'' if scm[f'{prefix}limit_reached'] else '≥'}{limit:.1f}%"
    )


def _responses(group: str, data: Dataset, screening: pd.DataFrame, levels: pd.DataFrame) -> Figure:
    members = screening[screening["pooled_group"] == group].head(MOST_TYPES)
    if members.empty:
        raise NothingToShowError(f"No SCM falls in the group '{group}' on pooled levels.")
    note = "Grouped on pooled levels. Along the top: the mixes, over the sources, at each level."
    figure, axes = panels(len(members), 2, 2.2, note=note)
    for panel, (_, scm) in zip(axes, members.iterrows(), strict=True):
        mixes = data.features[data.features[TYPE] == scm["scm_type"]]
        panel.axhspan(
            *levels[["reducing_below", "increasing_above"]].iloc[0],
            color="#EAEAEA",
            label="Equivalent",
        )
        panel.scatter(mixes[LEVEL], mixes[RATIO], s=7, color=LIGHT, linewidths=0, label="Mix")
        _curves(panel, scm, levels[levels["scm_type"] == scm["scm_type"]])
        sources = f", {scm['sources']} source{'s' * (scm['sources'] > 1)}" if scm["sources"] else ""
        limits = f"{_limit(scm, 'pooled_')} (paper's rule: {_limit(scm, '')})"
        panel.set_title(f"{short(scm['scm_type'], 16)}: {limits}{sources}")
        panel.set(xlabel="Replacement level (%)", ylabel="Strength / control")
    shared_legend(figure, axes, 5)
    return figure


def _curves(axes: Axes, scm: pd.Series, levels: pd.DataFrame) -> None:
    pooled, paper = (levels[levels["rule"] == rule] for rule in ("pooled", "paper"))
    axes.plot(
        paper["level"],
        paper["mean_ratio"],
        ".-",
        color=ORANGE,
        linewidth=0.7,
        label="Paper's levels",
    )
    axes.plot(pooled["level"], pooled["mean_ratio"], "o-", color=BLUE, label="Pooled levels")
    if not np.isnan(scm["pooled_limit_pct"]):
        axes.axvline(
            scm["pooled_limit_pct"],
            ymax=0.84,
            color=BLUE,
            linestyle="--",
            linewidth=0.8,
            label="Pooled limit",
        )
    low, high = axes.get_ylim()
    axes.set_ylim(low, high + 0.2 * (high - low))
    for level, mixes, sources in pooled[["level", "mixes", "sources"]].itertuples(index=False):
        counts = axes.text(level, 0.99, f"{mixes}\n{sources}", transform=axes.get_xaxis_transform())
        counts.set(ha="center", va="top", size="x-small", color=GREY)
