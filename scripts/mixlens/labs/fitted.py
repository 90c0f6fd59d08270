"""What a fit may spend, and what it leaves."""

from dataclasses import dataclass
from typing import NamedTuple

from .encoding import InputEncoder
from .forecast import Floats, TargetScale
from .posterior import Posterior
from .trees import SmoothTrees


class Effort(NamedTuple):
    """The limits that bound the cost of a fit."""

    kernel_rows: int
    iterations: int
    anchors: int
    trees: int


FULL, QUICK = Effort(700, 25, 600, 100), Effort(400, 20, 350, 40)


@dataclass(frozen=True)
class Fitted:
    """Everything that a prediction depends on."""

    encoder: InputEncoder
    scale: TargetScale
    posterior: Posterior
    #: The table's labs, in the order of their numbers.
    sources: list[str]
    #: The posterior's rows as they were measured, on the model's scale.
    y: Floats
    #: Only a table of several labs has them.
    trees: SmoothTrees | None
