"""Support vector regression with a radial kernel."""

from typing import Any

import numpy as np
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVR
from sklearn.utils import gen_batches

from mixlens.models import Model, Range

BATCH_ROWS = 200


class MatrixSVR(SVR):  # type: ignore[misc]
    """libsvm predicts one pair of rows at a time, and SHAP asks for billions of pairs."""

    def predict(self, x: Any) -> Any:
        if self.kernel != "rbf" or not len(self.support_):
            return super().predict(x)
        sums = [
            rbf_kernel(x[rows], self.support_vectors_, self._gamma) @ self.dual_coef_[0]
            for rows in gen_batches(len(x), BATCH_ROWS)
        ]
        return np.concatenate(sums) + self.intercept_


MODEL = Model(
    "SVR",
    MatrixSVR,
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
