"""Support vector regression with a radial kernel."""

from sklearn.svm import SVR

from mixlens.models import Model, Range

MODEL = Model(
    "SVR",
    SVR,
    fixed={"C": 1.0, "epsilon": 0.02},
    space={
        "C": Range(0.1, 100.0, log=True),
        "gamma": Range(1e-3, 1.0, log=True),
        "epsilon": Range(0.01, 1.0, log=True),
        "tol": Range(1e-5, 1e-2, log=True),
        "max_iter": Range(1000, 10000),
    },
    scaled=True,
    seeded=False,
)
