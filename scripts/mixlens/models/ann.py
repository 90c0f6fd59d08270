"""A neural network with one hidden layer of ReLU units."""

from sklearn.neural_network import MLPRegressor

from mixlens.models import Model, Params, Range


def effort(params: Params) -> float:
    # Training stops when it stalls, which a high rate or a loose tolerance brings forward.
    stalls_after = 8 / params["learning_rate_init"] ** 0.6 * (1e-2 / params["tol"]) ** 0.25
    return float(
        min(params["max_iter"], stalls_after) * (2e-4 + 1e-6 * params["hidden_layer_sizes"])
    )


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
    effort=effort,
    scaled=True,
)
