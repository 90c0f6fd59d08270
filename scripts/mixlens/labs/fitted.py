"""What a fit may spend, and what it leaves."""

from dataclasses import dataclass
from typing import NamedTuple

from .encoding import InputEncoder
from .forecast import Floats, TargetScale
from .guess import FirstGuess
from .posterior import Posterior


class Effort(NamedTuple):
    """The limits that bound the cost of a fit."""

    kernel_rows: int
    iterations: int
    anchors: int
    trees: int


FULL, QUICK = Effort(700, 25, 600, 100), Effort(250, 12, 250, 40)


@dataclass(frozen=True)
class Fitted:
    """Everything that a prediction depends on."""

    encoder: InputEncoder
    guess: FirstGuess
    scale: TargetScale
    posterior: Posterior
    #: The table's labs, in the order of their numbers.
    sources: list[str]
    #: The posterior's rows as they were measured, on the model's scale.
    y: Floats
