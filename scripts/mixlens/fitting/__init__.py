"""Fitting, tuning and scoring any model of the registry."""
