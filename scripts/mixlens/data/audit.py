"""Faults that a hand-compiled sheet may hold. Nothing here fits a model or changes a value."""

import pandas as pd

from mixlens.core.findings import Findings
from mixlens.core.schema import Schema
from mixlens.core.settings.preparation import Auditing, Preparation
from mixlens.data.mixes import complete
from mixlens.data.repeats import first_alike, likely_repeats
from mixlens.recipes.layout import Layout, layouts, study_recipe

SLIPS: dict[str, dict[float, str]] = {
    "%": {100: "a fraction for a percentage"},
    "mm": {1e-3: "micrometres for millimetres", 1e3: "metres for millimetres"},
    "MPa": {1e-3: "kPa for MPa", 0.00689476: "psi for MPa"},
}


def audit(
    read: pd.DataFrame,
    features: pd.DataFrame,
    schema: Schema,
    preparation: Preparation,
    limits: Auditing,
) -> pd.DataFrame:
    """Check every tested row of the sheet, in use or not, and the features of those in use."""
    log = Findings()
    layout = next(form for form in layouts(preparation) if form.engineered == schema.engineered)
    tested = complete(read, layout, Findings()).dropna(subset=list(layout.measured))
    for name in read.columns.drop("source"):
        if read[name].isna().all():
            log.flag_column("empty column", name)
        elif read[name].nunique(dropna=False) == 1:
            log.flag_column("constant column", name, f"always {read[name].iloc[0]}")
    _check_repeats(tested, layout, log)
    check_mixes(tested, layout, preparation, limits, log)
    for feature in schema.inputs:
        if feature.plausible:
            _check_range(features[feature.name], feature.plausible, "", log)
    target = features[schema.target.name]
    _check_equal_inputs(features[schema.all_names], target, limits, log)
    for rule, mask in outliers(target, limits).items():
        log.note("flagged", f"outlier by {rule}", mask, str(target.name), "{:.4g}", target)
    return log.table(read)


def check_mixes(
    mixes: pd.DataFrame, layout: Layout, preparation: Preparation, limits: Auditing, log: Findings
) -> None:
    for column in layout.columns:
        if column.plausible:
            _check_range(mixes[column.name], column.plausible, column.unit, log)
    if not layout.engineered:
        study_recipe(preparation).rules.audit(mixes, limits, log)


def outliers(values: pd.Series, limits: Auditing) -> dict[str, pd.Series]:
    low, high = values.quantile([0.25, 0.75])
    reach = limits.iqr_factor * (high - low)
    return {
        "IQR": ~values.between(low - reach, high + reach),
        "z-score": (values - values.mean()).abs() > limits.z_score * values.std(ddof=0),
    }


def _check_repeats(tested: pd.DataFrame, layout: Layout, log: Findings) -> None:
    source = tested["source"].fillna("no source")
    exact, likely = first_alike(tested[layout.values]), likely_repeats(tested, layout)
    for finding, twin, mask in (
        ("repeat within a source", exact, (exact != tested.index) & (exact.map(source) == source)),
        ("same test in another source", likely, likely.map(source) != source),
    ):
        log.note(
            "flagged", finding, mask, layout.measured[0], "row {} ({})", twin, twin.map(source)
        )


def _check_range(
    values: pd.Series, plausible: tuple[float, float], unit: str, log: Findings
) -> None:
    odd = values.notna() & (values != 0) & ~values.between(*plausible)
    for factor, slip in SLIPS.get(unit, {}).items():
        slipped = odd & (values * factor).between(*plausible)
        log.note(
            "flagged", "likely unit slip", slipped, str(values.name), f"{{:g}}: {slip}?", values
        )
        odd &= ~slipped
    detail = f"{{:.4g}} is outside {plausible[0]:g} to {plausible[1]:g}"
    log.note("flagged", "implausible value", odd, str(values.name), detail, values)


def _check_equal_inputs(
    inputs: pd.DataFrame, target: pd.Series, limits: Auditing, log: Findings
) -> None:
    first = first_alike(inputs)
    low, high = (target.groupby(first).transform(end) for end in ("min", "max"))
    log.note(
        "flagged",
        "equal inputs, far-apart results",
        high - low > (limits.far_apart_ratio - 1) * low.abs(),
        str(target.name),
        "mixes like row {} give {:.4g} to {:.4g}",
        first,
        low,
        high,
    )
