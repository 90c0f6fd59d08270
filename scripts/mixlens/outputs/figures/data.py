"""Figures about the data and the method."""

import textwrap

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch

from mixlens.core.runs import Role
from mixlens.core.schema import Law, Schema
from mixlens.core.settings.fitting import Tuning
from mixlens.data.dataset import Dataset
from mixlens.outputs.catalogue import output
from mixlens.outputs.figures.style import BLUE, GREY, PALETTE, feature_labels, name_rows, panels
from mixlens.outputs.words import counted


@output("Data")
def flow_chart(rows: pd.DataFrame, data: Dataset, models: list[str], tuning: Tuning) -> Figure:
    """The stages of the study, with its own counts."""
    count, schema = rows.set_index("fate")["rows"], data.schema
    role, is_weighted = data.folds["role"].value_counts(), schema.balance_by is not None
    has_controls = any(feature.law is Law.DOSE for feature in schema.inputs)
    strata = schema[schema.balance_by].about if schema.balance_by else "the result"
    held_out = f"{data.features['source'].nunique()} labs" if data.has_sources else "Whole mixes"
    folds, source_folds = (data.folds[name].max() + 1 for name in ("fold", "source_fold"))
    stages: dict[str, list[str | bool]] = {
        "Data": [
            f"{count['read']:,} rows read and audited",
            "Mixes paired with their controls"
            if has_controls
            else "Fixed rules fill and convert values",
            f"{count['used']:,} rows used, fused into {len(schema.inputs)} inputs",
        ],
        "Folds": [
            f"{role[Role.CV]:,} rows in {folds} folds, stratified by {strata}",
            Role.TEST in role and f"{role[Role.TEST]:,} rows kept for the test",
            Role.TRAIN_ONLY in role and f"{role[Role.TRAIN_ONLY]:,} rows of rare types only train",
            f"{held_out} held out in {source_folds} folds",
        ],
        "Models": [
            "Imputation and encoding inside each fold",
            counted(len(models), "model")
            + (", with and without weights" if is_weighted else ", untuned"),
            tuning.search != "none" and f"Bayesian search, {tuning.evaluations} candidates each",
            "Scored by R², RMSE and MAE",
        ],
        "Answers": [
            "Drivers, SHAP values and thresholds",
            has_controls and "Replacement limits from observations",
            "Error in a new lab, and with trial mixes"
            if data.has_sources
            else "Error on a new mix",
            "An explicit formula",
        ],
    }
    columns = [[name, *filter(None, steps)] for name, steps in stages.items()]
    depth = max(map(len, columns))
    figure, (axes,) = panels(height=0.6 * depth)
    axes.set(xlim=(-0.5, len(columns) - 0.5), ylim=(depth - 0.45, -0.45))
    axes.axis("off")
    for x, column in enumerate(columns):
        for y, text in enumerate(column):
            box = axes.add_patch(FancyBboxPatch((x - 0.4, y - 0.38), 0.8, 0.76, "round,pad=0.02"))
            box.set(facecolor=(PALETTE[x], 0.12 if y else 0.45), edgecolor=PALETTE[x])
            weight = "normal" if y else "bold"
            axes.text(x, y, textwrap.fill(str(text), 23), ha="center", va="center", weight=weight)
        if x:
            arrow = {"arrowstyle": "-|>", "color": GREY}
            axes.annotate("", (x - 0.41, 0), (x - 0.59, 0), arrowprops=arrow)
    return figure


@output("Data", "scm")
def missingness(features: pd.DataFrame, schema: Schema) -> Figure:
    """The share of rows in which each input is missing, before imputation."""
    inputs = features[features["role"] != "target"]
    absent = inputs["role"] == "absent"
    figure, (axes,) = panels(height=0.6 + 0.17 * len(inputs))
    bars = axes.barh(
        range(len(inputs)), inputs["missing_pct"], color=[GREY if a else BLUE for a in absent]
    )
    axes.bar_label(
        bars, inputs["missing_pct"].map("{:.0f}".format).mask(absent, "absent"), padding=2
    )
    name_rows(axes, feature_labels(inputs["feature"], schema))
    axes.set(xlabel="Rows missing (%)", xlim=(0, 110), xticks=range(0, 101, 20))
    return figure
