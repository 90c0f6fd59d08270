"""A fitted model with its calibration, as the stage files hold it."""

from dataclasses import dataclass

from .calibration import Calibration
from .fitted import Fitted
from .regressor import LabRegressor


@dataclass(frozen=True)
class CalibratedModel:
    fitted: Fitted
    calibration: Calibration

    @property
    def regressor(self) -> LabRegressor:
        return LabRegressor.of(self.fitted)


@dataclass(frozen=True)
class FoldModel(CalibratedModel):
    """Neither the model nor its calibration has seen a row of `fold`."""

    fold: int
