"""Which rows train, and which are held out: by the papers' rules, and by whole sources or mixes."""

import math
from collections.abc import Mapping

import numpy as np
import pandas as pd

from mixlens.core.runs import Role
from mixlens.core.schema import Schema
from mixlens.core.settings.preparation import Splitting
from mixlens.data.dataset import fold_column
from mixlens.data.properties import PropertyRows

MIN_ROWS_PER_FOLD = 2
MIN_ROWS = 15
MIN_MIXES = 3
MIX_FOLDS = 5
"""The number of folds of whole mixes, if `source_folds` is 0."""


def assign_folds(
    properties: Mapping[str, PropertyRows], split: Splitting, seed: int
) -> dict[str, pd.DataFrame]:
    """Return each row's `fold` and `role`, its `mix`, and its `group` and `source_fold`.

    A source has the same `source_fold` for every property. A property with too few sources holds
    out mixes instead, and its `group` is then the mix.
    """
    random = np.random.default_rng(seed)
    mixes = {name: _mixes(rows, split) for name, rows in properties.items()}
    folds = {name: _deal(rows, mixes[name], split, random) for name, rows in properties.items()}
    groups = {
        name: rows.groups if _has_sources(rows, split) else mixes[name]
        for name, rows in properties.items()
    }
    fold_of: dict[str, int] = {}
    for name in sorted(groups, key=lambda name: groups[name].nunique()):  # The scarcest first.
        placed = fold_of if _has_sources(properties[name], split) else {}
        _place(groups[name], placed, split.source_folds or MIX_FOLDS, random)
        folds[name] = folds[name].assign(
            group=groups[name], source_fold=groups[name].map(placed), mix=mixes[name]
        )
    for repeat in range(1, split.repeats):
        for name, table in folds.items():
            table[fold_column(repeat)] = _deal_again(properties[name], table, split, random)
    return folds


def why_no_folds(rows: PropertyRows, split: Splitting) -> list[str]:
    count = len(rows.features)
    scored = int(_is_scored(rows.features, rows.schema, split).sum())
    training = scored - _test_count(scored, split)
    if count < MIN_ROWS:
        return [f"too few rows: {count} are in use, and a study needs {MIN_ROWS}."]
    if training < MIN_ROWS_PER_FOLD * split.folds:
        hint = " or `split.min_type_rows`" if rows.schema.balance_by else ""
        return [
            f"too few rows for {split.folds} folds: {training} can be scored, and each fold needs "
            f"{MIN_ROWS_PER_FOLD}. Add rows, or lower `split.folds`{hint}."
        ]
    if (mixes := _mixes(rows, split).nunique()) < MIN_MIXES:
        return [
            f"too few mixes: the rows are ages or replicates of {mixes}, and testing on whole "
            f"mixes needs {MIN_MIXES}. To hold out single rows, set `split.whole_mixes: false`."
        ]
    return []


def _has_sources(rows: PropertyRows, split: Splitting) -> bool:
    return rows.groups.nunique() >= split.source_folds > 0


def _mixes(rows: PropertyRows, split: Splitting) -> pd.Series:
    """Name each mix by its first row. Another lab's batch of the same recipe is another mix."""
    first = rows.mix
    if first.nunique() < MIN_MIXES and not split.whole_mixes:
        first = first.index.to_series()
    if _has_sources(rows, split):
        return rows.groups + ", as row " + first.astype("str")
    return "row " + first.astype("str")


def _is_scored(features: pd.DataFrame, schema: Schema, split: Splitting) -> pd.Series:
    if schema.balance_by is None:
        return pd.Series(True, index=features.index)
    types = features[schema.balance_by]
    return types.map(types.value_counts()) >= split.min_type_rows


def _test_count(count: int, split: Splitting) -> int:
    return math.ceil(round(count * split.test_share, 9))


def _deal(
    rows: PropertyRows, mixes: pd.Series, split: Splitting, random: np.random.Generator
) -> pd.DataFrame:
    scored = rows.features[_is_scored(rows.features, rows.schema, split)]
    cards, deck = _shuffled(scored, rows.schema, mixes, split, random)
    tests = _test_count(len(deck), split)
    test = deck[((np.arange(tests) + 0.5) * len(deck) / max(tests, 1)).astype(int)]
    fold = _in_turn(cards, deck.drop(test), split).reindex(rows.features.index, fill_value=-1)
    role = pd.Series(Role.TRAIN_ONLY.value, fold.index).mask(fold >= 0, Role.CV.value)
    role[cards.index[cards.isin(test)]] = Role.TEST.value
    return pd.DataFrame({"fold": fold, "role": role})


def _deal_again(
    rows: PropertyRows, folds: pd.DataFrame, split: Splitting, random: np.random.Generator
) -> pd.Series:
    """The test rows stay as they are."""
    scored = rows.features[folds["role"] == Role.CV]
    cards, deck = _shuffled(scored, rows.schema, folds["mix"], split, random)
    return _in_turn(cards, deck, split).reindex(folds.index, fill_value=-1)


def _shuffled(
    scored: pd.DataFrame,
    schema: Schema,
    mixes: pd.Series,
    split: Splitting,
    random: np.random.Generator,
) -> tuple[pd.Series, pd.Index]:
    """Return each row's card (its mix, or else itself), and the deck of those cards.

    Dealing from a deck sorted by stratum gives every part its share of each, to within a card.
    """
    cards = mixes[scored.index] if split.whole_mixes else scored.index.to_series()
    by_card = scored.groupby(cards.to_numpy(), sort=False)
    if schema.balance_by:
        strata = by_card[schema.balance_by].first()
    else:
        rank = by_card[schema.target.name].mean().rank(method="first") - 1
        strata = rank * split.strata // len(rank)
    return cards, strata.sample(frac=1, random_state=random).sort_values(kind="stable").index


def _in_turn(cards: pd.Series, deck: pd.Index, split: Splitting) -> pd.Series:
    fold_of = pd.Series(np.arange(len(deck)) % split.folds, deck)
    return cards.map(fold_of).fillna(-1).astype(int)


def _place(
    groups: pd.Series, fold_of: dict[str, int], count: int, random: np.random.Generator
) -> None:
    """Give each group that has no fold yet, in random order, to the fold with the fewest rows."""
    load = np.bincount(groups.map(fold_of).dropna().astype(int), minlength=count)
    for group, size in groups.value_counts(sort=False).sample(frac=1, random_state=random).items():
        if group not in fold_of:
            fold_of[str(group)] = fold = int(load.argmin())
            load[fold] += size
