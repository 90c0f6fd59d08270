"""Which rows are tests of one mix: its replicates, and its other ages, cures and specimens."""

import re

import numpy as np
import pandas as pd

from mixlens.core.schema import Feature, Law, Schema
from mixlens.data.repeats import first_alike
from mixlens.sheet.units import plain

USUAL_AGES = {1, 2, 3, 5, 7, 14, 21, 28, 56, 60, 84, 90, 91, 112, 120, 180, 270, 360, 365, 730}
_AGE = re.compile(r"\b(age|days?|d|weeks?|months?|hours?|hrs?|time|duration|cycles?)\b")
_CONDITION = re.compile(r"\b(cur(e|ed|ing)|temp\w*|specimen|sample|humidity|rh|exposure|rate)\b")
ENOUGH_MIXES = 5
BATCHING_TOLERANCE = 0.05


def mix_identity(
    features: pd.DataFrame, schema: Schema, own: list[str], names: pd.Series | None
) -> pd.Series:
    """Return, for each row, the first row of its mix. `own` are the inputs that a user named.

    A recipe's inputs are proportions of the physical mix, so they decide. Rows that share a name
    are one mix as well, if those proportions differ no more than two batches do. A user's own
    inputs may differ freely then, since each may be a reading of one specimen.
    """
    inputs = (*schema.inputs, *schema.extras)
    ageless = [f for f in inputs if not _is_age(f, features[f.name], own)]
    composition = [f.name for f in ageless if not _is_condition(f, own)]
    known = [name for name in composition if name not in own]
    first = _first_rows(features, known or composition)
    if names is not None:
        by_name = first_alike(features[["source"]].assign(name=names))
        same = names.notna() & _nearly_equal(features[known], by_name)
        named = _joined(first, by_name.where(same, features.index.to_series()))
        first = named if named.nunique() >= ENOUGH_MIXES else first
    if first.nunique() < ENOUGH_MIXES:  # The study is of curing, say, and not of composition.
        first = _first_rows(features, [feature.name for feature in ageless])
    return first


def _is_age(feature: Feature, values: pd.Series, own: list[str]) -> bool:
    if feature.law == Law.AGE or feature.name not in own:
        return feature.law == Law.AGE
    stated = set(values.dropna())
    return bool(_AGE.search(_words(feature))) or (28 in stated and stated <= USUAL_AGES)


def _is_condition(feature: Feature, own: list[str]) -> bool:
    return feature.condition or (feature.name in own and bool(_CONDITION.search(_words(feature))))


def _words(feature: Feature) -> str:
    """A lone letter in a ratio, as in L/d, is no word."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", feature.name)
    return re.sub(r"\b\w ?/ ?\w\b", "", plain(spaced))


def _first_rows(features: pd.DataFrame, names: list[str]) -> pd.Series:
    return first_alike(features[names] if names else pd.DataFrame({"one": 0}, features.index))


def _nearly_equal(proportions: pd.DataFrame, first: pd.Series) -> pd.Series:
    numbers = proportions.select_dtypes(float)
    close = np.isclose(numbers, numbers.loc[first], rtol=BATCHING_TOLERANCE, equal_nan=True)
    return pd.Series(close.all(axis=1), first.index)


def _joined(first: pd.Series, by_name: pd.Series) -> pd.Series:
    """Merge two groupings, until rows that are together in either are together."""
    place = pd.Series(range(len(first)), first.index)
    while True:
        lowest = place.groupby(first).transform("min").groupby(by_name).transform("min")
        if lowest.equals(place):
            return pd.Series(first.index[place], first.index)
        place = lowest
