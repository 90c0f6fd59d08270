"""Mixes in the three forms in which a trained model knows them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import pandas as pd

from mixlens.core.settings.preparation import Preparation
from mixlens.data import mixes as steps
from mixlens.recipes.layout import Layout
from mixlens.sheet.units import name_key

Spellings = dict[str, dict[str, str]]


@dataclass(frozen=True)
class Description:
    """Imputed `mixes` in the recipe's columns, their `features`, and their `masses` in kg/m³."""

    mixes: pd.DataFrame
    features: pd.DataFrame
    masses: pd.DataFrame

    @classmethod
    def of(cls, mixes: pd.DataFrame, layout: Layout, preparation: Preparation) -> Self:
        features = steps.fuse(mixes, layout, preparation)
        return cls(mixes, features, steps.masses(mixes, layout, preparation))

    def __len__(self) -> int:
        return len(self.mixes)

    def take(self, rows: "pd.Index | pd.Series") -> Self:
        return type(self)(self.mixes.loc[rows], self.features.loc[rows], self.masses.loc[rows])

    def respelt(self, spellings: Spellings) -> Self:
        changed = {}
        for name, usual in spellings.items():
            given = self.features[name].dropna().unique()
            spelling = {level: usual.get(name_key(level), level) for level in given}
            if any(typed != meant for typed, meant in spelling.items()):
                changed[name] = self.features[name].map(spelling).astype("str")
        return replace(self, features=self.features.assign(**changed))


def spellings_in(tables: Iterable[pd.DataFrame]) -> Spellings:
    """Return how these features spell each source, and each level of a category."""
    spellings: Spellings = {}
    for table in tables:
        for name, texts in table.select_dtypes(exclude="number").items():
            levels = {name_key(level): level for level in texts.dropna().unique()}
            spellings.setdefault(str(name), {}).update(levels)
    return spellings
