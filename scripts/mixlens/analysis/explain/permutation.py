"""SHAP values for any model, from a fixed number of predictions for each row.

shap's own sampler takes no text columns, and compiles itself for seconds in each new process.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd

from mixlens.analysis.regression import Floats

BACKGROUND_ROWS = 32
PREDICTIONS_PER_CALL = 20_000


def predictions_per_row(inputs: int) -> int:
    return 2 * BACKGROUND_ROWS * (inputs + 1)


def permutation_shap(
    predict: Callable[[pd.DataFrame], Floats], rows: pd.DataFrame, training: pd.DataFrame, seed: int
) -> Floats:
    """Walk from each background row to each row, one input at a time, and credit each step.

    Every walk is also taken in reverse order, which is exact for pairwise interactions. The values
    add up to the prediction less the background's mean prediction.
    """
    random = np.random.default_rng(seed)
    background = training.sample(min(BACKGROUND_ROWS, len(training)), random_state=random)
    background, width = pd.concat([background] * 2), rows.shape[1]
    order = np.array([random.permutation(width) for _ in range(len(background) // 2)])
    turn = np.vstack([order, width - 1 - order])  # The step at which each input switches.
    switched = turn[:, None, :] < np.arange(width + 1)[None, :, None]

    def explain(chunk: pd.DataFrame) -> Floats:
        walks = {
            name: np.where(
                switched[None, :, :, position],
                chunk[name].to_numpy()[:, None, None],
                background[name].to_numpy()[None, :, None],
            ).ravel()
            for position, name in enumerate(rows)
        }
        steps = np.diff(predict(pd.DataFrame(walks)).reshape(len(chunk), len(turn), -1))
        return np.asarray(np.take_along_axis(steps, turn[None], axis=2).mean(axis=1))

    size = max(1, PREDICTIONS_PER_CALL // predictions_per_row(width))
    return np.vstack([explain(rows.iloc[i : i + size]) for i in range(0, len(rows), size)])
