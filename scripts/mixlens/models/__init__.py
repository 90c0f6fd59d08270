"""The models. Each module in this folder defines one `MODEL`, which takes the module's name."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, cast

NAMES = sorted(path.stem for path in Path(__file__).parent.glob("[!_]*.py"))
RECOMMENDED, BASELINE = "recommended", "mean"

Params = dict[str, Any]


class Range(NamedTuple):
    """Values to search. They are whole numbers if `low` is an int."""

    low: float
    high: float
    log: bool = False

    def between(self, low: float, high: float) -> "Range":
        kind = type(self.low)
        return Range(kind(low), kind(high), self.log)


class Ensemble(NamedTuple):
    """A parameter that counts trees, and a way to predict with the first so many of them."""

    size: str
    predict: Callable[[Any, Any, Sequence[int]], Iterable[Any]]
    parts_are_exact: bool = True
    """False if the library adapts its defaults to the size, so that a winner must be rescored."""


@dataclass(frozen=True)
class Model:
    """A scikit-learn regressor, and what the engine must know to use it.

    `base` always applies and `fixed` is for recipes that do not tune. `effort` is a fit's cost,
    where 1 is as much as a search should usually spend. It comes from the parameters (or arrays
    of them) alone, so that no search depends on the clock.
    """

    label: str
    regressor: type
    base: Params = field(default_factory=dict)
    fixed: Params = field(default_factory=dict)
    space: Mapping[str, Range] = field(default_factory=dict)
    effort: Callable[[Params], Any] = lambda params: 0
    ensemble: Ensemble | None = None
    patient: Params = field(default_factory=dict)
    """Values for slow, long training, which a search tries once, on its leader."""
    scaled: bool = False
    takes_gaps: bool = False
    takes_categories: bool = False
    knows_labs: bool = False
    seeded: bool = True

    def build(self, params: Params, seed: int) -> Any:
        return self.regressor(
            **({"random_state": seed} if self.seeded else {}) | self.base | params
        )


def get_model(name: str) -> Model:
    return cast("Model", import_module(f"{__name__}.{name}").MODEL)
