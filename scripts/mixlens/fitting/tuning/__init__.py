"""Bayesian optimisation of a model's parameters on given folds."""
