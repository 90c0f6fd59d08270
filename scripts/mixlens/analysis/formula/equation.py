"""A formula as it is printed. What it predicts is worked out from that same text."""

import ast
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mixlens.analysis.formula.terms import CONSTANT, Term, Variable
from mixlens.analysis.regression import Floats
from mixlens.core.expressions import Expression
from mixlens.core.schema import Law

DIGITS = 4


@dataclass(frozen=True)
class Equation:
    """A sum of terms or, if `multiplies`, its exponential. It is kept within `sane`."""

    terms: tuple[Term, ...]
    constants: tuple[float, ...]
    known: tuple[Variable, ...]
    multiplies: bool
    sane: tuple[float, float]

    @property
    def variables(self) -> list[Variable]:
        names = Expression(self._sum).columns
        return [variable for variable in self.known if variable.name in names]

    @property
    def size(self) -> int:
        """The count of its numbers, variables and operations."""
        parts = ast.Constant | ast.Name | ast.BinOp
        return sum(isinstance(node, parts) for node in ast.walk(ast.parse(self._sum)))

    @property
    def text(self) -> str:
        text = f"exp({self._sum})" if self.multiplies else self._sum
        for function, bound in self._guards():
            text = f"{function}({bound:g}, {text})"
        # A spreadsheet would take a leading minus for the start of its own kind of formula.
        return f"({text})" if text.startswith("-") else text

    @property
    def latex(self) -> str:
        text = self._join([term.latex for term in self.terms], r" \cdot ")
        text = rf"\exp({text})" if self.multiplies else text
        for function, bound in self._guards():
            text = rf"\{function}({bound:g}, {text})"
        return f"${text}$"

    def table(self, inputs: pd.DataFrame) -> pd.DataFrame:
        return pd.DataFrame({v.name: v.values(inputs) for v in self.variables}, index=inputs.index)

    def predict(self, inputs: pd.DataFrame) -> Floats:
        total = term_values(self.terms, self.table(inputs)) @ np.array(self.constants)
        return np.asarray(np.clip(self._link(total), *self.sane))

    @property
    def _sum(self) -> str:
        return self._join([term.text for term in self.terms], "*")

    def _join(self, terms: list[str], times: str) -> str:
        parts = []
        for constant, term in zip(self.constants, terms, strict=True):
            digits = np.format_float_positional(constant, trim="-")
            parts.append(digits + (term[1:] if term.startswith("1") else times + term))
        return " + ".join(parts).replace("+ -", "- ")

    def _link(self, total: Floats) -> Floats:
        return np.exp(total) if self.multiplies else total

    def _guards(self) -> list[tuple[str, float]]:
        """Return the bounds that some mix within the variables' ranges could pass."""
        # A term is monotonic in the dose and in one other variable, so its extremes are corners.
        corners = {
            v.name: np.resize(np.repeat([v.low, v.high], 1 if v.feature.law == Law.DOSE else 2), 4)
            for v in self.variables
        }
        parts = term_values(self.terms, pd.DataFrame(corners, index=range(4))) * self.constants
        lowest, highest = self._link(np.array([parts.min(axis=0).sum(), parts.max(axis=0).sum()]))
        floor, ceiling = self.sane
        passed = [("max", floor, lowest < floor), ("min", ceiling, highest > ceiling)]
        return [(function, bound) for function, bound, needed in passed if needed]


def term_values(terms: tuple[Term, ...], table: pd.DataFrame) -> Floats:
    values = np.ones((len(table), len(terms)))
    for number, term in enumerate(terms):
        if term != CONSTANT:
            values[:, number] = Expression(term.text)(table)
    return values


def rounded(value: float, digits: int = DIGITS) -> float:
    return float(f"{value:.{digits}g}")
