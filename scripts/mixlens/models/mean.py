"""The baseline that any model must beat: the mean of the training rows."""

from sklearn.dummy import DummyRegressor

from mixlens.models import Model

MODEL = Model("Mean", DummyRegressor, seeded=False)
