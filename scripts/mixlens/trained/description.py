"""Mixes in the three forms in which a trained model knows them."""

from dataclasses import dataclass
from typing import Self

import pandas as pd

from mixlens.core.settings.preparation import Preparation
from mixlens.data import mixes as steps
from mixlens.recipes.layout import Layout
from mixlens.sheet.units import name_key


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

    def spelt_as(self, training: pd.DataFrame) -> Self:
        """Spell each category's levels, and the sources, as these features do."""
        features = self.features.copy()
        for name in training.select_dtypes(exclude="number").columns.intersection(features.columns):
            usual = {name_key(level): level for level in training[name].dropna().unique()}
            given = features[name].dropna().unique()
            spelling = {level: usual.get(name_key(level), level) for level in given}
            features[name] = features[name].map(spelling).astype("str")
        return type(self)(self.mixes, features, self.masses)
