"""Arithmetic on columns, such as ``water / (cement + `fly ash`)``. It cannot run other code."""

import ast
import operator
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

MAX_LENGTH = 500
FUNCTIONS = ("abs", "exp", "log", "log10", "sqrt")
OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
}


class Expression:
    """A checked expression. `columns` lists the names that it reads."""

    def __init__(self, text: str) -> None:
        self.columns: list[str] = []
        self._quoted: dict[str, str] = {}
        if len(text) > MAX_LENGTH:
            raise ValueError(f"an expression may have at most {MAX_LENGTH} characters")
        plain = re.sub("`([^`]+)`", self._quote, text).replace("^", "**").strip()
        try:
            self._evaluate = self._compile(ast.parse(plain, mode="eval").body)
        except (SyntaxError, RecursionError, OverflowError):
            raise ValueError(
                f"'{text}' is not arithmetic. Use + - * / ^, numbers, column names "
                f"(in `backticks` if they hold spaces or signs) and {', '.join(FUNCTIONS)}"
            ) from None

    def __call__(self, table: "pd.DataFrame") -> "pd.Series":
        """Evaluate row by row. A result that is not finite is missing."""
        import numpy as np  # Not at the top: checking a config should not wait for numpy.

        with np.errstate(all="ignore"):
            values = self._evaluate(table, np)
        return values.where(np.isfinite(values))

    def _quote(self, match: re.Match[str]) -> str:
        name = f"_quoted_{len(self._quoted)}"
        self._quoted[name] = match[1]
        return name

    def _compile(self, node: ast.expr) -> Callable[[Any, Any], Any]:
        match node:
            case ast.Constant(value=int() | float() as value):
                number = float(value)
                return lambda table, np: np.float64(number)
            case ast.Name(id=name):
                column = self._quoted.get(name, name)
                self.columns.append(column)
                return lambda table, np: table[column]
            case ast.UnaryOp(op=sign, operand=operand) if type(sign) in OPERATORS:
                inner = self._compile(operand)
                return lambda table, np: OPERATORS[type(sign)](inner(table, np))
            case ast.BinOp(left=left, op=op, right=right) if type(op) in OPERATORS:
                first, second = self._compile(left), self._compile(right)
                return lambda table, np: OPERATORS[type(op)](first(table, np), second(table, np))
            case ast.Call(func=ast.Name(id=name), args=[one], keywords=[]) if name in FUNCTIONS:
                argument = self._compile(one)
                return lambda table, np: getattr(np, name)(argument(table, np))
        raise SyntaxError
