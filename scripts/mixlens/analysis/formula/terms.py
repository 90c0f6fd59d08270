"""The variables of a formula, and the simple terms that can be made of them."""

import keyword
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import pandas as pd

from mixlens.analysis.inputs import absences
from mixlens.core.expressions import FUNCTIONS
from mixlens.core.schema import NOT_STATED, Feature, Law

MOST_LEVELS = 12
GROUPS_AT_AN_END = 3
GROUPS_PER_END = 6
RESERVED = (*keyword.kwlist, *FUNCTIONS, "min", "max", "row", "measured", "predicted")
SIGNS: dict[Law | None, int] = {Law.RISES: 1, Law.AGE: 1, Law.FALLS: -1}
LATEX = {
    "@": "@",
    "@**2": "@^2",
    "sqrt(@)": r"\sqrt{@}",
    "log(@)": r"\ln(@)",
    "1/sqrt(@)": r"1/\sqrt{@}",
}
"""The shapes of a term, in which @ stands for the variable."""


@dataclass(frozen=True)
class Variable:
    """A number beyond its range counts as the nearest end. A `level` is 1 or 0."""

    name: str
    feature: Feature
    level: str = ""
    low: float = 0
    high: float = 1

    def values(self, inputs: pd.DataFrame) -> pd.Series:
        values = inputs[self.feature.name]
        if self.level:
            return (values == self.level).astype(float)
        return values.clip(self.low, self.high)

    @property
    def meaning(self) -> str:
        about = self.feature.about or self.feature.name
        if self.level:
            level = self.feature.level_labels.get(self.level, self.level)
            return f"{self.name} is 1 if {about} is {level}, else 0"
        span = f"from {self.low:g} to {self.high:g} {self.feature.unit}".strip()
        return f"{self.name} is {about}, {span}"


@dataclass(frozen=True)
class Term:
    """A formula has one term of each `subject`, so that a `sign` fixes the input's direction."""

    text: str
    latex: str
    subject: str
    sign: int = 0
    physical: bool = False


CONSTANT = Term("1", "1", "")


def variables_of(
    inputs: pd.DataFrame, features: list[Feature], groups: pd.Series
) -> list[Variable]:
    """Give each number the range that several groups reached, so that none decides a term alone."""
    reach = min(GROUPS_AT_AN_END, 1 + groups.nunique() // GROUPS_PER_END)
    found: dict[str, Variable] = {}

    def add(variable: Variable) -> None:
        name = "_".join(re.findall("[A-Za-z0-9]+", f"{variable.name} {variable.level}"))
        if not name.isidentifier() or name in found or name in RESERVED:
            name = f"x{len(found)}_{name}"
        found[name] = replace(variable, name=name)

    for feature in features:
        values = inputs[feature.name]
        if feature.categorical:
            for level in _levels(inputs, feature.name, features, groups):
                add(Variable(feature.name, feature, level))
            continue
        low = values.groupby(groups).min().nsmallest(reach).max()
        high = values.groupby(groups).max().nlargest(reach).min()
        if feature.law == Law.DOSE:
            low, high = 0, values.max()
        low, high = (float(f"{end:.3g}") for end in (low, high))
        if low < high:
            add(Variable(feature.name, feature, "", low, high))
    return list(found.values())


def terms_of(variables: list[Variable]) -> tuple[list[Term], list[Term]]:
    """Return the terms with one of which a formula starts, and those that it may add.

    Where the target is a ratio to a control, every term has the dose in it, and so is 0 without.
    """
    dose = next((v for v in variables if v.feature.law == Law.DOSE), None)
    if dose is None:
        return [CONSTANT], [term for variable in variables for term in _shapes(variable)]
    curve = [_term(shape, dose, subject=shape) for shape in ("@", "@**2")]
    return curve, [_dosed(curve[0], other) for other in variables if other != dose]


def _levels(
    inputs: pd.DataFrame, category: str, features: list[Feature], groups: pd.Series
) -> list[str]:
    amounts = absences(inputs, category, features).values()
    if any(feature.law for feature in features if feature.name in amounts):
        return []  # A step between "no fibre" and "straight" could undo the fibre's own law.
    users = groups.groupby(inputs[category]).nunique().drop(NOT_STATED, errors="ignore")
    return list(users[users > 1].nlargest(MOST_LEVELS).index)


def _dosed(dose: Term, variable: Variable) -> Term:
    """Let a variable change what each unit of the dose does. A material's type is expected to."""
    term = _term("@", variable)
    text, latex = f"{dose.text}*{term.text}", rf"{dose.latex} \cdot {term.latex}"
    return Term(text, latex, term.subject, term.sign, physical=bool(variable.level))


def _shapes(variable: Variable) -> Iterator[Term]:
    if variable.feature.law == Law.AGE and variable.low > 0:
        yield _term("log(@)", variable)
        yield _term("1/sqrt(@)", variable, direction=-1)
        return
    yield _term("@", variable)
    if not variable.level and variable.low >= 0:
        yield _term("sqrt(@)", variable)
    if variable.low > 0:
        yield _term("log(@)", variable)


def _term(shape: str, variable: Variable, subject: str = "", direction: int = 1) -> Term:
    upright = r"\mathrm{" + variable.name.replace("_", r"\_") + "}"
    law = variable.feature.law
    return Term(
        shape.replace("@", variable.name),
        LATEX[shape].replace("@", upright),
        subject or variable.name,
        direction * SIGNS.get(law, 0),
        physical=law is not None,
    )
