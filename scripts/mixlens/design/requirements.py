"""What a mix must achieve, and what it should have least or most of."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mixlens.errors import InputError
from mixlens.labs.forecast import Floats

CONFIDENCE = 0.9
MAIN_RESULT = "strength"
"""Names a study's first or only property, whatever the study calls it."""

_NUMBER = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?"
_SUBJECT = rf"(?P<subject>[^<>=≥≤@]+?)\s*(?:@\s*(?P<age>{_NUMBER})\s*(?:d|days?)?)?"
_LIMIT = rf"\s*(?P<sign>>=|<=|≥|≤)\s*(?P<value>{_NUMBER})\s*(?P<unit>[^\d\s.,<>=][^<>=]*)?"
_EXAMPLES = "compressive>=60, compressive@7>=40, cement<=350 or w/b<=0.45"


@dataclass(frozen=True)
class Requirement:
    """Limits on a property, a material or a total. Without an age, that of the mix holds.

    >>> Requirement.parse("compressive@7 >= 40")
    Requirement(subject='compressive', at_least=40.0, at_most=inf, age_days=7.0, unit='')
    """

    subject: str
    at_least: float = -math.inf
    at_most: float = math.inf
    age_days: float | None = None
    unit: str = ""
    """The unit that the user wrote, if any."""

    def __post_init__(self) -> None:
        if not any(map(math.isfinite, self.limits)) or any(map(math.isnan, self.limits)):
            raise InputError("requirements", f"{self.subject} needs a number as its limit.")
        if self.at_least > self.at_most:
            problem = f"{self.name} cannot be at least {self.at_least:g} and at most"
            raise InputError("requirements", f"{problem} {self.at_most:g}: they contradict.")
        _check_age(self.subject, self.age_days)

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read `subject>=value`, `subject@days<=value`, or a bare number for the main result."""
        if is_bare(text):
            return cls(MAIN_RESULT, float(text))
        match = re.fullmatch(_SUBJECT + _LIMIT, text.strip(), re.IGNORECASE)
        if not match:
            problem = f"cannot read '{text}'. Write it like {_EXAMPLES}"
            raise InputError("requirements", f"{problem}, and in a shell put it in quotes.")
        value = float(match["value"])
        limits = (value, math.inf) if match["sign"] in (">=", "≥") else (-math.inf, value)
        return cls(match["subject"], *limits, _age(match), match["unit"] or "")

    @property
    def limits(self) -> tuple[float, float]:
        return self.at_least, self.at_most

    @property
    def name(self) -> str:
        return _at_age(self.subject, self.age_days)

    def missed_by(self, values: Floats) -> Floats:
        """Return how far each value lies beyond a limit, as a share of it. A gap misses wholly."""
        size = max(abs(limit) for limit in self.limits if math.isfinite(limit)) or 1
        beyond = np.maximum(self.at_least - values, values - self.at_most) / size
        return np.nan_to_num(np.maximum(beyond.round(9), 0), nan=1)

    def __str__(self) -> str:
        sides = zip((">=", "<="), self.limits, strict=True)
        return " and ".join(f"{self.name}{sign}{v:g}" for sign, v in sides if math.isfinite(v))


@dataclass(frozen=True)
class Objective:
    """The quantity to have least, or most, of."""

    subject: str
    maximize: bool = False
    age_days: float | None = None

    def __post_init__(self) -> None:
        _check_age(self.subject, self.age_days)

    @classmethod
    def parse(cls, text: str, maximize: bool = False) -> Self:
        match = re.fullmatch(_SUBJECT, text.strip(), re.IGNORECASE)
        if not match:
            problem = f"cannot read '{text}'. Name one thing, such as co2, cement or compressive@7."
            raise InputError("objective", problem)
        return cls(match["subject"], maximize, _age(match))

    @property
    def sign(self) -> int:
        """Turns the quantity into a loss, of which less is better."""
        return -1 if self.maximize else 1

    def __str__(self) -> str:
        return f"{'most' if self.maximize else 'least'} {_at_age(self.subject, self.age_days)}"


@dataclass(frozen=True)
class Goal:
    """Requirements that must all be met with a chance of `confidence`, and what to optimise.

    With no `objective`, the study's usual one holds. With no `confidence`, each requirement must
    hold for the whole prediction interval.
    """

    requirements: tuple[Requirement, ...] = ()
    objective: Objective | None = None
    confidence: float | None = CONFIDENCE

    def __post_init__(self) -> None:
        if self.confidence is not None and not 0 < self.confidence < 1:
            problem = f"give a chance between 0 and 1, such as 0.9, not {self.confidence:g}."
            raise InputError("confidence", problem)
        object.__setattr__(self, "requirements", _merged(self.requirements))

    @classmethod
    def parse(
        cls,
        require: Iterable[str | float] | str | float = (),
        minimize: str | None = None,
        maximize: str | None = None,
        confidence: float | None = None,
    ) -> Self:
        """Read a goal as the command line states it.

        >>> goal = Goal.parse(["flow>=200", "flow<=260"], minimize="co2")
        >>> print(*goal.requirements, goal.objective, goal.confidence, sep="; ")
        flow>=200 and flow<=260; least co2; 0.9
        """
        if minimize and maximize:
            problem = "minimize one thing or maximize one, and state the other as a requirement."
            raise InputError("objective", problem)
        listed = [require] if isinstance(require, str | float | int) else require
        texts, aim = [str(text) for text in listed], minimize or maximize
        if confidence is None and not any(map(is_bare, texts)):
            confidence = CONFIDENCE
        objective = Objective.parse(aim, maximize=not minimize) if aim else None
        return cls(tuple(map(Requirement.parse, texts)), objective, confidence)


def is_bare(text: str) -> bool:
    return bool(re.fullmatch(_NUMBER, text.strip(), re.IGNORECASE))


def _merged(requirements: Iterable[Requirement]) -> tuple[Requirement, ...]:
    """Join the limits on one quantity: they are one event, and may contradict each other."""
    merged: dict[tuple[str, float | None, str], Requirement] = {}
    for new in requirements:
        key = new.subject, new.age_days, new.unit
        old = merged.get(key, new)
        at_least, at_most = max(old.at_least, new.at_least), min(old.at_most, new.at_most)
        merged[key] = replace(new, at_least=at_least, at_most=at_most)
    return tuple(merged.values())


def _age(match: re.Match[str]) -> float | None:
    return float(match["age"]) if match["age"] else None


def _at_age(subject: str, age_days: float | None) -> str:
    return subject if age_days is None else f"{subject}@{age_days:g}"


def _check_age(subject: str, age_days: float | None) -> None:
    if age_days is not None and not 0 < age_days < math.inf:
        raise InputError(_at_age(subject, age_days), "the age must be above 0 days.")
