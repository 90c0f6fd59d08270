"""What a job needs to know about the models that it fits."""

from dataclasses import dataclass, field
from typing import Literal

from mixlens.models import Params, get_model


@dataclass(frozen=True)
class Choice:
    """A model at its recipe's untuned setting, with the study's own parameters on top."""

    name: str
    setting: Literal["default", "fixed"] = "default"
    overrides: Params = field(default_factory=dict)

    @property
    def params(self) -> Params:
        fixed = get_model(self.name).fixed if self.setting == "fixed" else {}
        return fixed | self.overrides
