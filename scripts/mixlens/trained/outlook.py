"""The numeric core of prediction: what a lab, set up once from its trials, can expect."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mixlens.labs.forecast import Floats, Forecast
from mixlens.labs.lab import Lab
from mixlens.trained.description import Description
from mixlens.trained.property_model import PropertyModel


@dataclass(frozen=True)
class Outlook:
    """One property of some mixes, in the unit that is shown.

    A model of a ratio forecasts the ratio, and `factor` is then the control's strength.
    """

    mixes: Description
    model: PropertyModel
    forecast: Forecast
    factor: Floats
    inflation: float
    """What the spread was multiplied by, for how erratic or calm the lab's results were."""

    @property
    def prediction(self) -> Floats:
        return self.factor * self.forecast.prediction

    @property
    def lower(self) -> Floats:
        return self.factor * self._interval[0]

    @property
    def upper(self) -> Floats:
        return self.factor * self._interval[1]

    def chance(self, at_least: float | None = None, at_most: float | None = None) -> Floats:
        low, high = (
            None if bound is None else bound / self.factor for bound in (at_least, at_most)
        )
        return self.model.calibration.chance(self.forecast, low, high)

    @cached_property
    def distance(self) -> Floats:
        """How far each mix lies from the data, where 1 is the edge of the domain."""
        return self.model.domain.distance(self.mixes)

    @cached_property
    def inside(self) -> NDArray[np.bool_]:
        return self.model.domain.within_ranges(self.mixes) & (self.distance <= 1)

    @cached_property
    def _interval(self) -> tuple[Floats, Floats]:
        return self.model.calibration.interval(self.forecast)


class LabModels:
    """Each property's model, given the results of one lab's `trials`."""

    def __init__(self, models: Mapping[str, PropertyModel], trials: Description | None) -> None:
        self._models, self._trials = models, trials
        self._labs: dict[tuple[str, str | None], Lab] = {}

    def lab(self, name: str, source: str | None = None) -> Lab:
        model = self._models[name]
        tested = self._tested(model)
        if len(stated := tested["source"].dropna().unique()):
            source = stated[0] if len(stated) == 1 else None  # The trials say whose lab this is.
        source = source if source in model.regressor.sources else None
        if (name, source) not in self._labs:
            results = tested[model.schema.target.name]
            self._labs[name, source] = model.regressor.lab(tested, results, source)
        return self._labs[name, source]

    def _tested(self, model: PropertyModel) -> pd.DataFrame:
        if self._trials is None:
            return model.features.iloc[:0]
        return self._trials.features.dropna(subset=model.schema.target.name)
