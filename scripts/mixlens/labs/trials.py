"""Choose which of a held-out source's mixes play the part of an engineer's trial mixes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .forecast import Positions
from .regressor import rows_by_source


@dataclass(frozen=True)
class Draw:
    """One choice of trial mixes in one source, as positions in the whole table."""

    source: str
    number: int
    #: The rows of each trial mix, in the order of casting.
    mixes: list[Positions]
    #: The same for any count of trial mixes.
    scored: Positions

    def trials(self, count: int) -> Positions:
        return np.concatenate([self.scored[:0], *self.mixes[:count]])


def draw_trials(
    X: pd.DataFrame, mixes: ArrayLike, sources: ArrayLike, size: int, draws: int, seed: int
) -> list[Draw]:
    """Draw `size` distinct mixes, `draws` times, from each source that has a mix to spare.

    A trial mix gives one result for each age or other condition that it was tested under. None
    of its rows is scored: predicting a mix that has just been tested would flatter the method.
    """
    tests = X.groupby(list(X.columns), dropna=False, sort=False).ngroup().to_numpy()
    mix_of, generator = pd.factorize(np.asarray(mixes))[0], np.random.default_rng(seed)
    drawn = []
    for source, rows in rows_by_source(sources).items():
        distinct = np.unique(mix_of[rows])
        for number in range(draws if len(distinct) > size else 0):
            chosen, shuffled = generator.permutation(distinct)[:size], generator.permutation(rows)
            tried = [shuffled[mix_of[shuffled] == mix] for mix in chosen]
            tried = [own[np.unique(tests[own], return_index=True)[1]] for own in tried]
            drawn.append(Draw(source, number, tried, rows[~np.isin(mix_of[rows], chosen)]))
    return drawn
