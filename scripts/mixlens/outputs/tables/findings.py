"""Tables that set what the model has learned beside what the labs' own comparisons say."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from mixlens.analysis.explain.thresholds import bends_upward, breakpoints, zero_crossing
from mixlens.analysis.verdicts import FIRM, Verdict
from mixlens.analysis.within.contrasts import is_logarithmic
from mixlens.analysis.within.effects import by_input
from mixlens.analysis.within.location import Locator
from mixlens.core.schema import Law
from mixlens.data.dataset import Dataset
from mixlens.fitting.scores import interval, resampled_means
from mixlens.outputs.catalogue import output

POSITIONS = ["value", "value_low", "value_high"]
THRESHOLD_COLUMNS = (
    *("feature", "kind", "value", "unit", "prediction_above", "value_low", "value_high"),
    *("labs_across", "labs_agree", "located", "why_not"),
)


@output("Explanation")
def drivers(effects: pd.DataFrame, shap: pd.DataFrame, data: Dataset, seed: int) -> pd.DataFrame:
    """Which inputs matter, and whether the labs bear that out. The share is the model's (mean
    absolute SHAP value). The effect is measured within labs, as the input goes from its low to
    its high value, allowing for the other inputs. A category shows its best supported level,
    against its other levels. The 95% intervals come from resampling labs, or else mixes."""
    sizes = shap.pivot(index="row", columns="feature", values="shap").abs().astype(float)
    resampled = resampled_means(sizes, data.folds["group"][sizes.index], seed)
    resampled = 100 * resampled.div(resampled.sum(axis=1), axis=0).fillna(0)
    shares = pd.DataFrame([interval("share", resampled[name]) for name in sizes], sizes.columns)
    shares.insert(0, "share_pct", 100 * sizes.mean() / (sizes.mean().sum() or 1))
    table = (
        by_input(effects)
        .set_index("feature")
        .join(shares, how="outer")
        .rename_axis("feature")
        .reset_index()
    )
    # An input goes untested if it never varies, or if it only says again what another one does.
    varies = table["feature"].map(data.features.nunique() > 1)
    untested = varies.map({True: Verdict.TIED, False: Verdict.TOO_FEW})
    table = table.fillna({"verdict": untested, "level": "", "changed_with": ""})
    table["labs_varied"] = table["labs_varied"].fillna(0).astype(int)
    table.insert(1, "unit", [data.schema[name].unit for name in table["feature"]])
    firm = table["verdict"].isin(FIRM)
    ordered = table.assign(firm=firm).sort_values(
        ["firm", "share_pct", "labs_agree"], ascending=False
    )
    return ordered.drop(columns="firm")


@output("Explanation")
def category_effects(
    effects: pd.DataFrame, shap: pd.DataFrame, data: Dataset, seed: int
) -> pd.DataFrame:
    """Each level of each category: its mean SHAP value in the model, and its effect within labs
    against the other levels. "Between labs" sets the labs that used it against the rest, which
    may differ in other ways too. A level that only says "none" or "not stated" is compared with no
    other. The 95% intervals come from resampling labs, or else mixes."""
    rows = []
    for (feature, level), own in shap[shap["level"] != ""].groupby(["feature", "level"]):
        groups = data.folds["group"][own["row"]]
        means = resampled_means(own[["shap"]].astype(float), groups, seed)["shap"]
        row = {"feature": feature, "level": level, "mean_shap": own["shap"].mean()}
        rows.append(row | (interval("mean_shap", means) if groups.nunique() > 1 else {}))
    columns = ["feature", "level", "mean_shap", "mean_shap_low", "mean_shap_high"]
    within = effects[effects["level"] != ""].drop(columns=["low", "high", "changed_with"])
    table = pd.DataFrame(rows, columns=columns).merge(within, how="outer")
    levels = zip(table["feature"], table["level"], strict=True)
    table.insert(2, "mixes", [(data.features[name] == level).sum() for name, level in levels])
    return table.fillna({"verdict": ""}).sort_values(["feature", "mixes"], ascending=[True, False])


@output("Explanation")
def thresholds(
    curves: pd.DataFrame,
    shap: pd.DataFrame,
    effects: pd.DataFrame,
    adjusted: pd.DataFrame,
    data: Dataset,
    seed: int,
) -> pd.DataFrame:
    """Thresholds of the top inputs: the corners of a broken line fitted to the partial dependence,
    and the value at which the SHAP values change sign. Quote only those that the data locate: the
    labs that tested on both sides agree, and the 95% interval is narrow."""
    evidence = by_input(effects).set_index("feature")
    rows = []
    for name, curve in curves.dropna(subset="value").groupby("feature", sort=False):
        if name not in evidence.index:
            continue  # It takes one value.
        feature = data.schema[str(name)]
        points = shap[shap["feature"] == name].dropna(subset="value").set_index("row")
        mixes = adjusted[adjusted["feature"] == name].set_index("row")
        logarithmic = is_logarithmic(feature, mixes["value"])
        forward, back = (np.log, np.exp) if logarithmic else (np.positive, np.positive)
        curve, points, mixes = (t.assign(x=forward(t["value"])) for t in (curve, points, mixes))
        mixes = mixes.assign(group=data.folds["group"], shap=points["shap"])
        verdict, effect = evidence.loc[name, ["verdict", "effect"]]
        locator = Locator(mixes, verdict, effect, data.has_sources, seed)
        for row in _thresholds_of(curve, points, locator):
            if feature.law is Law.AGE and row["prediction_above"] and row["located"]:
                row |= {"located": False, "why_not": "it only shows which ages were tested"}
            positions = {key: back(row[key]) for key in POSITIONS}
            rows.append(row | positions | {"feature": name, "unit": feature.unit})
    return pd.DataFrame(rows, columns=THRESHOLD_COLUMNS).astype({"located": bool})


def _thresholds_of(
    curve: pd.DataFrame, points: pd.DataFrame, locator: Locator
) -> Iterator[dict[str, Any]]:
    x, effect = curve["x"].to_numpy(), curve["effect"].to_numpy()
    corners = breakpoints(x, effect)
    for corner, upward in zip(corners, bends_upward(x, effect, corners), strict=True):
        found = {"kind": "breakpoint", "value": corner, "prediction_above": ""}
        yield found | locator.corner(corner, [c for c in corners if c != corner], upward)
    if crossing := zero_crossing(points["x"].to_numpy(), points["shap"].to_numpy()):
        value, rising = crossing
        above = "higher" if rising else "lower"
        found = {"kind": "zero crossing", "value": value, "prediction_above": above}
        yield found | locator.crossing(value, rising)
