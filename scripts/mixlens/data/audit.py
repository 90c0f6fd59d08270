"""Faults that a hand-compiled sheet may hold. Nothing here fits a model or changes a value."""

import pandas as pd

from mixlens.core.findings import Action, Findings
from mixlens.core.settings.preparation import Auditing, Preparation
from mixlens.data.age_checks import check_ages
from mixlens.data.checks import check_mixes
from mixlens.data.dataset import Dataset
from mixlens.data.leaks import check_input
from mixlens.data.mixes import complete
from mixlens.data.repeats import exact_repeats, first_alike, likely_repeats
from mixlens.recipes.layout import Layout, layouts


def audit(
    read: pd.DataFrame, data: Dataset, preparation: Preparation, limits: Auditing
) -> pd.DataFrame:
    """Check every tested row of the sheet, in use or not, and the features of those in use."""
    log, engineered = Findings(), data.schema.engineered
    layout = next(form for form in layouts(preparation) if form.engineered == engineered)
    mixes = complete(read, layout, Findings(), in_blocks=False)
    tested = mixes[layout.is_tested(mixes)]
    for name in read.columns.drop("source"):
        if read[name].isna().all():
            log.flag_column("empty column", name)
        elif read[name].nunique(dropna=False) == 1:
            log.flag_column("constant column", name, f"always {read[name].iloc[0]}")
    _check_repeats(tested, layout, log)
    check_mixes(tested, layout, preparation, log, limits=limits)
    check_ages(tested, layout, preparation, log)
    own_inputs = {*preparation.features, *preparation.derived, *preparation.extra_inputs}
    inputs, target = data.features[data.schema.all_names], data.target
    for name in filter(own_inputs.__contains__, inputs):
        check_input(inputs[name], target, log)
    _check_equal_inputs(inputs, target, limits, log)
    for rule, mask in outliers(target, limits).items():
        log.note(Action.FLAGGED, f"outlier by {rule}", mask, str(target.name), "{:.4g}", target)
    return log.table(read)


def outliers(values: pd.Series, limits: Auditing) -> dict[str, pd.Series]:
    low, high = values.quantile([0.25, 0.75])
    reach = limits.iqr_factor * (high - low)
    return {
        "IQR": ~values.between(low - reach, high + reach),
        "z-score": (values - values.mean()).abs() > limits.z_score * values.std(ddof=0),
    }


def _check_repeats(tested: pd.DataFrame, layout: Layout, log: Findings) -> None:
    source, column = tested["source"].fillna("no source"), layout.measured[0]
    exact, likely = exact_repeats(tested, layout), likely_repeats(tested, layout)
    for finding, twin, mask in (
        ("repeat within a source", exact, (exact != tested.index) & (exact.map(source) == source)),
        ("same test in another source", likely, likely.map(source) != source),
    ):
        log.note(Action.FLAGGED, finding, mask, column, "row {} ({})", twin, twin.map(source))


def _check_equal_inputs(
    inputs: pd.DataFrame, target: pd.Series, limits: Auditing, log: Findings
) -> None:
    first = first_alike(inputs)
    low, high = (target.groupby(first).transform(end) for end in ("min", "max"))
    log.note(
        Action.FLAGGED,
        "equal inputs, far-apart results",
        high - low > (limits.far_apart_ratio - 1) * low.abs(),
        str(target.name),
        "mixes like row {} give {:.4g} to {:.4g}",
        first,
        low,
        high,
    )
