"""Which rows train, and which are held out: by the papers' rules, and by whole sources."""

import math

import numpy as np
import pandas as pd

from mixlens.core.schema import Schema
from mixlens.core.settings.preparation import Splitting

MIN_ROWS_PER_FOLD = 2
MIN_ROWS = 15


def assign_folds(
    features: pd.DataFrame, groups: pd.Series, schema: Schema, split: Splitting, seed: int
) -> pd.DataFrame:
    """Return each row's `fold` and `role`, and its `group` of sources and `source_fold`."""
    random = np.random.default_rng(seed)
    scored = features[_is_scored(features, schema, split)]
    if schema.balance_by:
        strata = scored[schema.balance_by]
    else:
        rank = scored[schema.target.name].rank(method="first") - 1
        strata = rank * split.strata // len(scored)
    # Dealing from a deck sorted by stratum gives every part its share of each, to within a row.
    deck = strata.sample(frac=1, random_state=random).sort_values(kind="stable").index
    tests = _test_rows(len(deck), split)
    test = deck[((np.arange(tests) + 0.5) * len(deck) / max(tests, 1)).astype(int)]
    train = deck.drop(test)

    folds = pd.DataFrame({"fold": -1, "role": "train_only"}, index=features.index)
    folds.loc[train, "fold"] = np.arange(len(train)) % split.folds
    folds.loc[train, "role"] = "cv"
    folds.loc[test, "role"] = "test"
    return folds.assign(group=groups, source_fold=_source_folds(groups, split.source_folds, random))


def why_no_folds(
    features: pd.DataFrame, groups: pd.Series, schema: Schema, split: Splitting
) -> list[str]:
    problems = []
    scored = int(_is_scored(features, schema, split).sum())
    training = scored - _test_rows(scored, split)
    if len(features) < MIN_ROWS:
        problems.append(f"too few rows: {len(features)} are in use, and a study needs {MIN_ROWS}.")
    elif training < MIN_ROWS_PER_FOLD * split.folds:
        hint = " or `split.min_type_rows`" if schema.balance_by else ""
        problems.append(
            f"too few rows for {split.folds} folds: {training} can be scored, and each fold needs "
            f"{MIN_ROWS_PER_FOLD}. Add rows, or lower `split.folds`{hint}."
        )
    if 0 < groups.nunique() < split.source_folds:
        problems.append(
            f"too few sources for {split.source_folds} folds: there are {groups.nunique()}, "
            "counting those that share a repeat as one. Lower `split.source_folds` (to 3 at "
            "least), or set it to 0 to do without new-source scores."
        )
    return problems


def _is_scored(features: pd.DataFrame, schema: Schema, split: Splitting) -> pd.Series:
    if schema.balance_by is None:
        return pd.Series(True, index=features.index)
    types = features[schema.balance_by]
    return types.map(types.value_counts()) >= split.min_type_rows


def _test_rows(rows: int, split: Splitting) -> int:
    return math.ceil(round(rows * split.test_share, 9))


def _source_folds(groups: pd.Series, count: int, random: np.random.Generator) -> pd.Series:
    """Give each group, in random order, to the fold with the fewest rows so far."""
    if count == 0 or groups.isna().all():
        return pd.Series(-1, index=groups.index)
    load = np.zeros(count)
    fold_of = {}
    for group, size in groups.value_counts(sort=False).sample(frac=1, random_state=random).items():
        fold_of[group] = int(load.argmin())
        load[fold_of[group]] += size
    return groups.map(fold_of)
