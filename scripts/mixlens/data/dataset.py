"""A study's features with their folds, and the splits that models are scored on."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import pandas as pd

from mixlens.core.runs import Role, Validation
from mixlens.core.schema import Schema


def fold_column(repeat: int) -> str:
    return f"fold_{repeat}" if repeat else "fold"


class Split(NamedTuple):
    validation: Validation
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
        return self.features[self.folds["role"] != Role.TEST]

    @property
    def has_sources(self) -> bool:
        """Whether there are enough sources to hold some out."""
        return not self.folds["group"].equals(self.folds.get("mix"))

    @property
    def holdout(self) -> Validation:
        return Validation.NEW_SOURCE if self.has_sources else Validation.NEW_MIX

    @property
    def repeats(self) -> int:
        return next(repeat for repeat in count(1) if fold_column(repeat) not in self.folds)

    @property
    def shared_mix_share(self) -> float:
        """The share of the rows held out by the folds and the test set whose mix is in training."""
        mix = self.folds["mix"]
        shared = [
            mix[split.held_out.index].isin(mix[split.train.index])
            for split in self.splits(new_source=False)
        ]
        return float(pd.concat(shared).mean())

    def cv_splits(self, repeat: int = 0) -> Iterator[Split]:
        """Each repeat's folds are numbered on from the one before."""
        folds = self.folds[fold_column(repeat)]
        numbered = folds.mask(folds >= 0, folds + repeat * (folds.max() + 1))
        yield from self._by(Validation.CV, self.training, numbered)

    def holdout_splits(self) -> Iterator[Split]:
        yield from self._by(self.holdout, self.features, self.folds["source_fold"])

    def splits(self, new_source: bool = True) -> Iterator[Split]:
        for repeat in range(self.repeats):
            yield from self.cv_splits(repeat)
        if (test := self.folds["role"] == Role.TEST).any():
            yield Split(Validation.TEST, -1, self.training, self.features[test])
        if new_source:
            yield from self.holdout_splits()

    @staticmethod
    def _by(validation: Validation, rows: pd.DataFrame, folds: pd.Series) -> Iterator[Split]:
        folds = folds[rows.index]
        for fold in sorted(set(folds) - {-1}):
            yield Split(validation, fold, rows[folds != fold], rows[folds == fold])
