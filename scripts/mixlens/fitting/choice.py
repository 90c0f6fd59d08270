"""What a job needs to know about the models that it fits, and which of them can be the best."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from mixlens.core.runs import Setting
from mixlens.models import BASELINE, RECOMMENDED, Params, get_model


@dataclass(frozen=True)
class Choice:
    """A model at its recipe's untuned setting, with the study's own parameters on top."""

    name: str
    setting: str = Setting.DEFAULT
    overrides: Params = field(default_factory=dict)

    @property
    def params(self) -> Params:
        fixed = get_model(self.name).fixed if self.setting == Setting.FIXED else {}
        return fixed | self.overrides


def contenders(names: Iterable[str]) -> list[str]:
    """Return the models among which "the best" is chosen. The recommended one is set beside it.

    >>> contenders(["brr", "recommended", "xgboost", "mean"]), contenders(["mean", "recommended"])
    (['brr', 'xgboost'], ['recommended'])
    """
    listed = list(names)
    learners = [name for name in listed if name != BASELINE]
    return [name for name in learners if name != RECOMMENDED] or learners or listed
