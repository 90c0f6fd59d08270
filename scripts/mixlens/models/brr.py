"""Bayesian ridge regression."""

from sklearn.linear_model import BayesianRidge

from mixlens.models import Model, Range

MODEL = Model(
    "BRR",
    BayesianRidge,
    space=dict.fromkeys(["alpha_1", "alpha_2", "lambda_1", "lambda_2"], Range(1e-8, 1e2, log=True)),
    scaled=True,
    seeded=False,
)
