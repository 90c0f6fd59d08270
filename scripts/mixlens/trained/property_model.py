"""The trained model of one property."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from mixlens.core.schema import Schema
from mixlens.labs.calibrated import CalibratedModel
from mixlens.labs.calibration import Calibration
from mixlens.labs.regressor import LabRegressor
from mixlens.mix.materials import materials_of
from mixlens.recipes.layout import Layout, study_recipe
from mixlens.trained.description import Description
from mixlens.trained.domain import Domain
from mixlens.trained.saved import SavedModel


@dataclass(frozen=True)
class PropertyModel:
    name: str
    saved: SavedModel
    masses: pd.DataFrame
    """The physical mix of all the study's rows."""
    layout: Layout

    @property
    def schema(self) -> Schema:
        return self.saved.properties[self.name].schema

    @property
    def features(self) -> pd.DataFrame:
        return self.saved.properties[self.name].features

    @property
    def calibration(self) -> Calibration:
        return self._model.calibration

    @cached_property
    def regressor(self) -> LabRegressor:
        return self._model.regressor

    @cached_property
    def measured(self) -> str:
        """The sheet's column that holds this property's result."""
        if not self.layout.several:
            return self.layout.measured[0]
        return study_recipe(self.saved.preparation, self.name).measured

    @cached_property
    def training(self) -> Description:
        rows = self.features.index
        return Description(self.saved.mixes.loc[rows], self.features, self.masses.loc[rows])

    @cached_property
    def domain(self) -> Domain:
        preparation = self.saved.preparation
        # The features show a fibre's dose and size only as a product, and a section as an area.
        skipped = {*study_recipe(preparation).not_in_form, *self.features}
        entered = [
            column
            for column in self.layout.inputs
            if column.unit in ("%", "mm") and column.name not in skipped
        ]
        return Domain(self.training, self.schema, entered, materials_of(preparation))

    @property
    def _model(self) -> CalibratedModel:
        return self.saved.properties[self.name].model
