"""The inputs as differences from each lab's own mean, which no offset between labs can reach."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from mixlens.analysis.inputs import absences
from mixlens.analysis.regression import Floats
from mixlens.core.expressions import Expression
from mixlens.core.schema import NOT_STATED, Feature, Law

USUAL_RANGE = (0.05, 0.95)
BENDS = (1 / 3, 2 / 3)
MOST_LEVELS = 12


@dataclass(frozen=True)
class Contrast:
    """A number that runs from 0 at `low` to 1 at `high`, or 1 for one `level` of a category."""

    feature: Feature
    position: pd.Series
    level: str = ""
    low: float = np.nan
    high: float = np.nan

    @property
    def bends(self) -> list[pd.Series]:
        """Hinges, with which the input's effect can be a curve."""
        inner = np.unique(self.position.dropna())[1:-1]
        knots = pd.Series(inner).quantile(BENDS, "nearest").dropna().unique()
        return [(self.position - knot).clip(lower=0) for knot in knots]

    def leaves_fixed(self, other: "Contrast") -> bool:
        """Say if the other can stay as it is while this one changes."""
        one, two = self.feature, other.feature
        if two.measures and not two.categorical:
            return False  # With water / binder fixed too, a fixed water / cement would bar slag.
        return not (one.name == two.name or one.name in _parts(two) or two.name in _parts(one))


def contrasts(rows: pd.DataFrame, features: list[Feature]) -> Iterator[Contrast]:
    for feature in features:
        values = rows[feature.name]
        if feature.categorical:
            values = values.mask(values.isin([NOT_STATED, *absences(rows, feature.name, features)]))
        if values.nunique() < 2:
            continue
        if feature.categorical:
            for level in values.value_counts().index[:MOST_LEVELS]:
                yield Contrast(feature, (values == level).astype(float).mask(values.isna()), level)
            continue
        low, high = values.quantile(USUAL_RANGE, "nearest")
        if low == high:
            low, high = values.min(), values.max()
        scale = np.log if is_logarithmic(feature, values) else np.positive
        position = (scale(values) - scale(low)) / (scale(high) - scale(low))
        # A slip of a hundredfold must not decide a slope.
        yield Contrast(feature, position.clip(-1, 2), "", low, high)


def is_logarithmic(feature: Feature, values: pd.Series) -> bool:
    return bool((feature.log_axis or feature.law == Law.AGE) and values.min() > 0)


def centred(columns: list[pd.Series], labs: pd.Series) -> Floats:
    """Subtract each lab's mean. A gap counts as that mean, and so says nothing."""
    table = pd.DataFrame(np.column_stack(columns), index=labs.index)
    return np.asarray((table - table.groupby(labs).transform("mean")).fillna(0))


@cache
def _parts(feature: Feature) -> list[str]:
    """An oxide sum is computed from its oxides, and they in turn go with the type of ash."""
    computed_from = Expression(feature.recompute).columns if feature.recompute else []
    return [
        feature.measures,
        *computed_from,
        *(name for names in feature.fill_by for name in names),
    ]
