"""A study's own formulas, such as a design code's, scored on the same folds as the models."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.optimize import least_squares

from mixlens.analysis.regression import Floats, blocks_of
from mixlens.core.expressions import Expression
from mixlens.core.runs import Setting, Variant
from mixlens.core.settings.analysis import OwnFormula
from mixlens.data.dataset import Dataset
from mixlens.errors import unknown
from mixlens.fitting.preprocessing import MedianImputer
from mixlens.fitting.scores import between, jackknife_margin
from mixlens.fitting.validation import held_out_rows

ROWS_NAMED = 5


class FormulaError(Exception):
    """A study's formula does not suit its table. The message says why."""


def score_own(name: str, formula: OwnFormula, data: Dataset) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return a formula's held-out predictions, and its constants as fitted to all rows."""
    fitter = _Fitter(formula, data)
    runs = []
    for split in data.splits():
        imputer = MedianImputer(fitter.schema).fit(split.train)
        constants = fitter.fit(imputer.transform(split.train))
        predicted = fitter.predict(imputer.transform(split.held_out), constants)
        runs.append(held_out_rows(split, data.schema, predicted))
    has_extras = not set(fitter.schema.input_names) <= set(data.schema.input_names)
    variant = Variant.INFORMED if has_extras else Variant.MAIN
    run = {"model": name, "label": name, "setting": Setting.FORMULA, "variant": variant}

    inputs = MedianImputer(fitter.schema).fit_transform(data.features)
    blocks = blocks_of(data.folds["group"])
    left_out = np.array([fitter.fit(inputs[blocks != block]) for block in np.unique(blocks)])
    fitted = zip(formula.fit, fitter.fit(inputs), jackknife_margin(left_out), strict=True)
    constants_table = pd.DataFrame(
        {"model": name, "constant": constant, "term": ""} | between("value", value, margin)
        for constant, value, margin in fitted
    )
    return pd.concat(runs).assign(**run), constants_table


class _Fitter:
    def __init__(self, formula: OwnFormula, data: Dataset) -> None:
        self.expression, self.starts = Expression(formula.expression), formula.fit
        self.target, schema = data.target, data.schema
        features = (*schema.inputs, *schema.extras, *schema.helpers)
        numbers = {
            f.name: f for f in features if not f.categorical and data.features[f.name].count()
        }
        if taken := [constant for constant in formula.fit if constant in numbers]:
            raise FormulaError(f"'{taken[0]}' is an input, so a constant needs another name.")
        used = [name for name in dict.fromkeys(self.expression.columns) if name not in formula.fit]
        if problems := list(unknown("input", used, list(numbers))):
            raise FormulaError(
                f"{' '.join(problems)} A constant belongs under `fit`, and a name with a space or "
                f"a sign in `backticks`. The inputs are {', '.join(numbers)}."
            )
        self.schema = replace(schema, inputs=tuple(numbers[name] for name in used), extras=())

    def fit(self, inputs: pd.DataFrame) -> Floats:
        starts = np.array(list(self.starts.values()), dtype=float)
        if not self.starts:
            return starts
        self.predict(inputs, starts)  # The fit can step back from a gap, but not begin at one.
        measured = self.target[inputs.index].to_numpy()
        found = least_squares(lambda c: self._values(inputs, c) - measured, starts, x_scale="jac")
        return np.asarray(found.x)

    def predict(self, inputs: pd.DataFrame, constants: Floats) -> Floats:
        values = self._values(inputs, constants)
        if len(bad := inputs.index[np.isnan(values)]):
            rows = ", ".join(map(str, bad[:ROWS_NAMED]))
            raise FormulaError(
                f"it has no value in row {rows}{' and others' if len(bad) > ROWS_NAMED else ''}. "
                "Look for a division by zero, or a logarithm of zero."
            )
        return values

    def _values(self, inputs: pd.DataFrame, constants: Floats) -> Floats:
        table = inputs.assign(**dict(zip(self.starts, constants, strict=True)))
        return np.asarray(self.expression(table), dtype=float)
