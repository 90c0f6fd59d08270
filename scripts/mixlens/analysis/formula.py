"""An explicit formula by symbolic regression, in the inputs' own units."""

import keyword
import re
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
import sympy
from numpy.typing import NDArray
from pyoperon.sklearn import SymbolicRegressor

from mixlens.core.schema import Schema
from mixlens.core.settings.analysis import FormulaSearch
from mixlens.data.dataset import Dataset
from mixlens.fitting.preprocessing import MedianImputer
from mixlens.fitting.scores import summarise

OPERATORS = "add,sub,mul,tanh,constant,variable"
"""Each is defined everywhere, so no formula has a pole between two mixes."""
DIGITS = 4
POPULATION = 300
MAX_ROWS = 1000
MAX_LEVELS = 6
NEARLY_BEST = 1.05
PROBES = 500
RESERVED = (*keyword.kwlist, "tanh", "row", "measured", "predicted")


@dataclass(frozen=True)
class Formula:
    size: int
    expression: sympy.Expr
    training_rmse: float


class FormulaSearcher:
    """After `fit`, `front_` runs from the shortest formula to the most accurate."""

    def __init__(self, schema: Schema, settings: FormulaSearch, seed: int) -> None:
        self.schema, self.settings, self.seed = schema, settings, seed

    def fit(self, rows: pd.DataFrame) -> Self:
        self.imputer_ = MedianImputer(self.schema).fit(rows)
        self.variables_ = _name_variables(self.imputer_.transform(rows), self.schema)
        rows = rows.sample(min(len(rows), MAX_ROWS), random_state=self.seed)
        table, y = self.variables(rows), rows[self.schema.target.name].to_numpy()
        scale = table.abs().mean().replace(0, 1)
        search = SymbolicRegressor(
            allowed_symbols=OPERATORS,
            objectives=["r2", "length"],
            max_length=self.settings.max_size,
            initialization_max_length=min(10, self.settings.max_size),
            population_size=POPULATION,
            generations=self.settings.generations,
            optimizer_iterations=3,
            random_state=self.seed + 1,  # Zero would ask for a random seed.
        ).fit((table / scale).to_numpy(copy=True), y.copy())
        unscaled = {f"X{i}": sympy.Symbol(name) / scale[name] for i, name in enumerate(table, 1)}
        self.front_ = [Formula(1, sympy.Float(y.mean(), DIGITS), float(y.std()))]
        probes = _probes(table, self.seed)
        for found in sorted(
            search.pareto_front_, key=lambda f: (f["length"], f["mean_squared_error"])
        ):
            if np.isfinite(found["mean_squared_error"]):
                expression = _rounded(sympy.sympify(found["model"], unscaled))
                # A formula can fit every row and still be absurd between them.
                if np.abs(evaluate(expression, probes) - y.mean()).max() <= 2 * np.ptp(y):
                    self._offer(expression, table, y)
        return self

    @property
    def chosen(self) -> Formula:
        """The shortest formula that is nearly as good as any on the training rows."""
        good_enough = NEARLY_BEST * self.front_[-1].training_rmse
        return next(formula for formula in self.front_ if formula.training_rmse <= good_enough)

    def variables(self, rows: pd.DataFrame) -> pd.DataFrame:
        inputs = self.imputer_.transform(rows)
        return pd.DataFrame({name: v.values(inputs) for name, v in self.variables_.items()})

    def _offer(self, expression: sympy.Expr, table: pd.DataFrame, y: NDArray[np.float64]) -> None:
        rmse = float(np.sqrt(np.mean((evaluate(expression, table) - y) ** 2)))
        size = sum(1 for _ in sympy.preorder_traversal(expression))
        if all(rmse < rival.training_rmse for rival in self.front_ if rival.size <= size):
            kept = [f for f in self.front_ if f.size < size or f.training_rmse < rmse]
            self.front_ = sorted([*kept, Formula(size, expression, rmse)], key=lambda f: f.size)


@dataclass(frozen=True)
class Variable:
    """A number beyond its `span` counts as the nearest end, since polynomials extrapolate badly."""

    label: str
    meaning: str
    level: str | None = None
    span: tuple[float, float] = (0, 1)
    logarithmic: bool = False

    def values(self, inputs: pd.DataFrame) -> pd.Series:
        values = inputs[self.label]
        if self.level is not None:
            return (values == self.level).astype(float)
        values = values.clip(*self.span)
        return np.log10(values) if self.logarithmic else values


def evaluate(expression: sympy.Expr, table: pd.DataFrame) -> NDArray[np.float64]:
    """Evaluate a formula as it is printed."""
    symbols = sorted(expression.free_symbols, key=str)
    values = sympy.lambdify(symbols, expression)(*(table[str(s)].to_numpy() for s in symbols))
    return np.full(len(table), values, dtype=float)


def find_formula(
    data: Dataset, settings: FormulaSearch, seed: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the front found on all rows, and the chosen formula's variables and predictions.

    A formula's held-out scores are those of the search that made it, rerun inside each fold
    with the same limit on size (or, for the chosen one, with the same rule for choosing).
    """
    final = FormulaSearcher(data.schema, settings, seed).fit(data.features)
    held_out = []
    for validation, fold, train, rows in data.splits():
        inner = FormulaSearcher(data.schema, settings, seed).fit(train)
        table = inner.variables(rows)
        for formula in final.front_:
            within = [rival for rival in inner.front_ if rival.size <= formula.size]
            rival = inner.chosen if formula == final.chosen else within[-1]
            run = {"model": formula.size, "label": "", "setting": "", "variant": ""}
            values = {
                "measured": data.target[rows.index],
                "predicted": evaluate(rival.expression, table),
            }
            held_out.append(pd.DataFrame(run | {"validation": validation, "fold": fold} | values))
    scores = summarise(pd.concat(held_out)).pivot(
        index="model", columns="validation", values=["rmse", "r2"]
    )
    scores.columns = pd.Index([f"{validation}_{score}" for score, validation in scores.columns])
    front = pd.DataFrame(_describe(formula, final) for formula in final.front_).join(
        scores, on="size"
    )
    table = final.variables(data.features)
    used = table[sorted(map(str, final.chosen.expression.free_symbols))]
    return front, used.assign(
        measured=data.target, predicted=evaluate(final.chosen.expression, table)
    )


def _probes(table: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Combine each variable's values and extremes at random with those of the others."""
    random = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            name: np.r_[random.choice(v, PROBES), random.choice([v.min(), v.max()], PROBES)]
            for name, v in table.items()
        }
    )


def _describe(formula: Formula, searcher: FormulaSearcher) -> dict[str, object]:
    symbols = sorted(formula.expression.free_symbols, key=str)
    upright = {s: r"\mathrm{" + str(s).replace("_", r"\_") + "}" for s in symbols}
    text = sympy.sstr(formula.expression, full_prec=False)
    latex = sympy.latex(formula.expression, symbol_names=upright, mul_symbol="dot")
    return {
        "size": formula.size,
        "chosen": formula == searcher.chosen,
        # A spreadsheet would take a leading minus for the start of its own kind of formula.
        "formula": f"({text})" if text.startswith("-") else text,
        "latex": f"${latex}$",
        "where": "; ".join(f"{s} is {searcher.variables_[str(s)].meaning}" for s in symbols),
        "training_rmse": formula.training_rmse,
    }


def _rounded(expression: sympy.Expr) -> sympy.Expr:
    digits = {number: f"{float(number):.{DIGITS}g}" for number in expression.atoms(sympy.Float)}
    return expression.xreplace({number: sympy.Number(text) for number, text in digits.items()})


def _name_variables(rows: pd.DataFrame, schema: Schema) -> dict[str, Variable]:
    variables: dict[str, Variable] = {}

    def add(text: str, variable: Variable) -> None:
        name = "_".join(re.findall("[A-Za-z0-9]+", text))
        if not name.isidentifier() or name in variables or name in RESERVED:
            name = f"x{len(variables)}_{name}"
        variables[name] = variable

    for feature in schema.inputs:
        label, values = feature.name, rows[feature.name]
        if feature.categorical:
            for level in values.value_counts().index[:MAX_LEVELS]:
                add(f"{label}_{level}", Variable(label, f"1 if {label} is {level}, else 0", level))
            continue
        low, high = values.min(), values.max()
        logarithmic = bool(feature.log_axis and low > 0)
        meaning = f"{feature.about or label}, from {low:.3g} to {high:.3g} {feature.unit}".strip()
        add(
            "log_" * logarithmic + label,
            Variable(label, "log10 of " * logarithmic + meaning, None, (low, high), logarithmic),
        )
    return variables
