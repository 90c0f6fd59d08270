"""A neural network with one hidden layer of ReLU units."""

from sklearn.neural_network import MLPRegressor

from mixlens.models import Model, Range

MODEL = Model(
    "ANN",
    MLPRegressor,
    fixed={"alpha": 0.1, "learning_rate_init": 0.01, "max_iter": 1000},
    space={
        "hidden_layer_sizes": Range(50, 200),
        "alpha": Range(1e-4, 0.1, log=True),
        "learning_rate_init": Range(1e-4, 0.1, log=True),
        "tol": Range(1e-5, 1e-2, log=True),
        "max_iter": Range(200, 2000),
    },
    effort=lambda params: params["max_iter"] / 400,
    patient={"max_iter": 2000, "learning_rate_init": 0.003, "tol": 1e-5},
    scaled=True,
)
