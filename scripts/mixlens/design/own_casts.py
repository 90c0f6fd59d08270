"""The replay's rival: a search that learns from a lab's own casts alone, as SLAMD does."""

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from scipy.special import ndtr

from mixlens.labs.forecast import Floats

RANDOM_CASTS = 4
LENGTH_SCALES = np.geomspace(0.25, 8, 6)
NOISE = 0.05


class OwnCasts:
    """Expected improvement, by a Gaussian process on the inputs that vary among the mixes."""

    def __init__(self, inputs: pd.DataFrame) -> None:
        numbers = pd.get_dummies(inputs).astype(float)
        points = ((numbers - numbers.mean()) / numbers.std()).loc[:, numbers.nunique() > 1]
        points = points.fillna(0).to_numpy() / np.sqrt(max(points.shape[1], 1))
        reach = np.sqrt(3) * cdist(points, points) / LENGTH_SCALES[:, None, None]
        self._kernels = (1 + reach) * np.exp(-reach)

    def next_cast(self, cast: list[int], measured: Floats) -> int:
        y = (measured - measured.mean()) / (measured.std() or 1)
        among_casts = self._kernels[:, cast][:, :, cast] + NOISE * np.eye(len(cast))
        inverses = np.linalg.inv(among_casts)
        misfit = len(y) * np.log(inverses @ y @ y + 1e-12) + np.linalg.slogdet(among_casts)[1]
        likeliest = misfit.argmin()
        cross, inverse = self._kernels[likeliest, cast], inverses[likeliest]
        amplitude = (inverse @ y @ y) / len(y) or 1
        spread = np.sqrt(amplitude * (1 - (inverse @ cross * cross).sum(axis=0)))
        z = (y @ inverse @ cross - y.max()) / spread
        gain = spread * (z * ndtr(z) + np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi))
        gain[cast] = -np.inf
        return int(gain.argmax())
