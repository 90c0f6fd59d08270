"""Predictions with intervals for new mixes. The commands and the app all call this."""

from mixlens.predict.columns import ESTIMATES
from mixlens.predict.predictor import Predictor, trained_studies
from mixlens.predict.user_lab import UserLab

__all__ = ["ESTIMATES", "Predictor", "UserLab", "trained_studies"]
