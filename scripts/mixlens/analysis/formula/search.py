"""Forward selection of a formula's terms, each judged on labs that were left out of its fit."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from mixlens.analysis.formula.equation import Equation, rounded, term_values
from mixlens.analysis.formula.terms import terms_of, variables_of
from mixlens.analysis.inputs import distinct_inputs
from mixlens.analysis.regression import Floats, Products, blocks_of
from mixlens.core.schema import Law
from mixlens.core.settings.analysis import FormulaSearch
from mixlens.data.dataset import Dataset
from mixlens.fitting.preprocessing import MedianImputer
from mixlens.fitting.scores import jackknife_margin

OFFSET_VARIANCE = 0.2
"""How labs' offsets vary, in units of the noise. More would trust differences within labs alone."""
STANDARD_ERRORS = 2
"""By how much a term must help. One that physics expects need only help."""
SMALLEST_GAIN = 0.01
"""Of the squared error. Less is not worth a term."""
SMALLEST_SHARE = 0.05
"""Of the median result. A strength of zero has no logarithm."""


@dataclass(frozen=True)
class Step:
    columns: list[int]
    constants: Floats
    left_out: Floats
    errors: Floats


class FormulaSearcher:
    """After `fit`, `front_` runs from one term to the chosen formula.

    Of `data`, it reads the rows that `fit` is given and no others.
    """

    def __init__(self, data: Dataset, settings: FormulaSearch) -> None:
        self.schema = replace(data.schema, inputs=tuple(distinct_inputs(data.schema)), extras=())
        self.groups, self.has_labs, self.settings = data.folds["group"], data.has_sources, settings

    def fit(self, rows: pd.DataFrame) -> Self:
        self._tabulate(rows)
        starts = (self._step([column]) for column in range(self.starts_))
        step = min(starts, key=lambda start: start.errors.sum())
        self.front_ = [self._equation(step)]
        for _ in range(self.settings.generations):
            longer = self._best_addition(step)
            if longer is None or self._equation(longer).size > self.settings.max_size:
                break
            step = longer
            self.front_.append(self._equation(step))
        self.margins_ = jackknife_margin(step.left_out)
        return self

    def inputs(self, rows: pd.DataFrame) -> pd.DataFrame:
        return self.imputer_.transform(rows)

    def _tabulate(self, rows: pd.DataFrame) -> None:
        self.imputer_ = MedianImputer(self.schema).fit(rows)
        inputs, groups = self.inputs(rows), self.groups[rows.index]
        self.variables_ = variables_of(inputs, list(self.schema.inputs), groups)
        laws = {variable.feature.law for variable in self.variables_}
        # Age and replacement scale a strength: the same share, not the same MPa, for every mix.
        self.multiplies_ = bool(laws & {Law.AGE, Law.DOSE})
        starts, others = terms_of(self.variables_)
        self.terms_, self.starts_ = (*starts, *others), len(starts)

        y = rows[self.schema.target.name]
        self.sane_ = _sane_range(pd.Series([*y, 1.0]) if Law.DOSE in laws else y)
        response, sizes = y, np.ones(len(y))
        if self.multiplies_:
            positive = y.clip(lower=SMALLEST_SHARE * y.median())
            # Unweighted, logarithms would let the weakest mixes decide the constants.
            response, sizes = np.log(positive), np.sqrt(positive / y.mean()).to_numpy()
        table = pd.DataFrame({v.name: v.values(inputs) for v in self.variables_}, index=rows.index)
        columns = np.column_stack([term_values(self.terms_, table), response]) * sizes[:, None]
        blocks = blocks_of(groups)
        self.scoring_ = Products(columns, blocks)
        self.fitting_ = (
            Products(_with_offsets(columns, sizes, groups), blocks)
            if self.has_labs
            else self.scoring_
        )
        # Between counting rows and counting labs, so that neither a large lab nor an odd one rules.
        self.weights_ = np.bincount(blocks) ** -0.5

    def _step(self, columns: list[int]) -> Step:
        constants, left_out = self.fitting_.fit(columns)
        errors = self.weights_ * self.scoring_.errors(columns, left_out)
        return Step(columns, constants, left_out, errors)

    def _best_addition(self, step: Step) -> Step | None:
        taken = {self.terms_[column].subject for column in step.columns}
        best, best_gain = None, 0.0
        for column, term in enumerate(self.terms_):
            if term.subject in taken:
                continue
            longer = self._step([*step.columns, column])
            gains = step.errors - longer.errors
            doubt = 0 if term.physical else STANDARD_ERRORS * gains.std() * np.sqrt(len(gains))
            signs = [self.terms_[used].sign for used in longer.columns]
            worthwhile = gains.sum() > SMALLEST_GAIN * step.errors.sum()
            lawful = (longer.constants * signs >= 0).all()
            if worthwhile and lawful and gains.sum() - doubt > best_gain:
                best, best_gain = longer, gains.sum() - doubt
        return best

    def _equation(self, step: Step) -> Equation:
        terms = tuple(self.terms_[column] for column in step.columns)
        constants = tuple(map(rounded, step.constants))
        return Equation(terms, constants, tuple(self.variables_), self.multiplies_, self.sane_)


def _with_offsets(columns: Floats, sizes: Floats, groups: pd.Series) -> Floats:
    """Take from each row enough of its lab's mean that least squares fits random offsets."""
    labs = groups.to_numpy()
    weights = pd.Series(sizes**2).groupby(labs).transform("sum").to_numpy()
    totals = pd.DataFrame(columns * sizes[:, None]).groupby(labs).transform("sum").to_numpy()
    shares = 1 - (1 + OFFSET_VARIANCE * weights) ** -0.5
    return np.asarray(columns - (shares * sizes / weights)[:, None] * totals)


def _sane_range(results: pd.Series) -> tuple[float, float]:
    """Allow half the measured range beyond each end, but no change of sign."""
    low, high = results.min(), results.max()
    slack = (high - low) / 2
    return rounded(max(low - slack, 0) if low >= 0 else low - slack), rounded(high + slack)
