"""A study's features with their folds, and the splits that models are scored on."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from mixlens.core.runs import Validation
from mixlens.core.schema import Schema


class Split(NamedTuple):
    validation: str
    fold: int
    train: pd.DataFrame
    held_out: pd.DataFrame


@dataclass(frozen=True)
class Dataset:
    """Both tables are indexed by spreadsheet row."""

    features: pd.DataFrame
    folds: pd.DataFrame
    schema: Schema

    @property
    def target(self) -> pd.Series:
        return self.features[self.schema.target.name]

    @property
    def training(self) -> pd.DataFrame:
        return self.features[self.folds["role"] != "test"]

    @property
    def has_sources(self) -> bool:
        return bool((self.folds["source_fold"] >= 0).all())

    def cv_splits(self) -> Iterator[Split]:
        yield from self._by(Validation.CV, self.training, self.folds["fold"])

    def source_splits(self) -> Iterator[Split]:
        yield from self._by(Validation.NEW_SOURCE, self.features, self.folds["source_fold"])

    def splits(self, new_source: bool = True) -> Iterator[Split]:
        yield from self.cv_splits()
        if (test := self.folds["role"] == "test").any():
            yield Split("test", -1, self.training, self.features[test])
        if new_source:
            yield from self.source_splits()

    @staticmethod
    def _by(validation: str, rows: pd.DataFrame, folds: pd.Series) -> Iterator[Split]:
        folds = folds[rows.index]
        for fold in sorted(set(folds) - {-1}):
            yield Split(validation, fold, rows[folds != fold], rows[folds == fold])
