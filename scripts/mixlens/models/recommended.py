"""The model that knows that rows come from labs."""

from mixlens.labs.regressor import LabRegressor
from mixlens.models import Model

MODEL = Model("Recommended", LabRegressor, knows_labs=True, seeded=False)
