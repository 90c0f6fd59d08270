"""Figures of the strength ratio against the replacement level."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mixlens.analysis.screening import FEW_SOURCES
from mixlens.core.schema import Schema
from mixlens.data.dataset import Dataset
from mixlens.outputs.catalogue import NothingToShowError, output
from mixlens.outputs.figures.style import (
    BLUE,
    DOUBLE_COLUMN,
    GREY,
    LIGHT,
    ORANGE,
    PALE,
    SINGLE_COLUMN,
    SKY,
    name_rows,
    panels,
    shared_legend,
    short,
)
from mixlens.outputs.words import capitalised, counted, level_label
from mixlens.recipes.scm import LEVEL, RATIO, TYPE

MOST_TYPES = 24


@output("Screening", "scm")
def screening_limits(screening: pd.DataFrame, schema: Schema) -> Figure:
    """How much cement each SCM can replace. A bar ends at the last level whose mean strength keeps
    up with the control's, and the limit lies between that and the next. Lines are 95% intervals
    from resampling labs. Use the pooled limit; neither is a design limit."""
    note = (
        "≥: strength never dropped in the tested range. None: it had dropped at the lowest level "
        "tested. *: rests on one or two labs."
    )
    figure, axes = panels(2, 2, 1.0 + 0.32 * len(screening), note=note, sharey=True, sharex=True)
    y = np.arange(len(screening))
    for panel, prefix, name in zip(
        axes, ("pooled_", ""), ("Pooled levels", "The paper's rule"), strict=True
    ):
        limit, high = screening[f"{prefix}limit_pct"], screening[f"{prefix}limit_high"]
        kept = screening[f"{prefix}highest_tested_pct"]
        panel.barh(y, screening["tested_to_pct"], 0.36, color=PALE, label="Range tested")
        panel.barh(y, kept, 0.36, color=SKY, label="Levels that keep strength")
        panel.hlines(y, screening[f"{prefix}limit_low"], high, color=GREY, linewidth=0.8)
        panel.plot(limit, y, "D", color=BLUE, label="Limit")
        for row, (_, scm) in enumerate(screening.iterrows()):
            place = (np.nan_to_num(limit.iloc[row]), row)
            panel.annotate(
                _limit(scm, prefix), place, (1, 5), textcoords="offset points", size="small"
            )
        panel.set(title=name, xlabel="Replacement level (%)")
    few = np.where(screening["sources"].between(1, FEW_SOURCES), "*", "")
    name_rows(axes[0], screening["scm_type"].map(partial(_name, schema)) + few)
    axes[0].set(xlim=(0, None), ylim=(len(y) - 0.5, -0.8))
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


def _name(schema: Schema, scm_type: str) -> str:
    return short(capitalised(level_label(schema[TYPE], scm_type)), 30)


def _limit(scm: pd.Series, prefix: str) -> str:
    limit = scm[f"{prefix}limit_pct"]
    return (
        "none" if np.isnan(limit) else f"{'' if scm[f'{prefix}limit_reached'] else '≥'}{limit:.1f}%"
    )


def _responses(group: str, data: Dataset, screening: pd.DataFrame, levels: pd.DataFrame) -> Figure:
    members = screening[screening["pooled_group"] == group].head(MOST_TYPES)
    if members.empty:
        raise NothingToShowError(f"No SCM falls in the group '{group}' on pooled levels.")
    note = "Grouped on pooled levels. Along the top: the mixes, over the labs, at each level."
    width = DOUBLE_COLUMN if len(members) > 1 else SINGLE_COLUMN
    figure, axes = panels(len(members), 2, 2.3, width, note=note)
    for panel, (_, scm) in zip(axes, members.iterrows(), strict=True):
        mixes = data.features[data.features[TYPE] == scm["scm_type"]]
        panel.axhspan(
            *levels[["reducing_below", "increasing_above"]].iloc[0],
            color=PALE,
            label="Equivalent",
        )
        panel.scatter(mixes[LEVEL], mixes[RATIO], s=7, color=LIGHT, linewidths=0, label="Mix")
        _curves(panel, scm, levels[levels["scm_type"] == scm["scm_type"]])
        labs = f", {counted(scm['sources'], 'lab')}" if scm["sources"] else ""
        limits = f"Limit {_limit(scm, 'pooled_')} (paper's rule: {_limit(scm, '')})"
        panel.set_title(f"{_name(data.schema, scm['scm_type'])}{labs}\n{limits}")
        panel.set(xlabel="Replacement level (%)", ylabel="Strength / control")
    shared_legend(figure, axes, 5 if len(members) > 1 else 2)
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
