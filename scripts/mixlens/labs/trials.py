"""Choose which of a held-out source's mixes play the part of an engineer's trial mixes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .encoding import Positions
from .regressor import rows_by_source

TRIAL_COUNTS = (0, 1, 2, 3, 5)


@dataclass(frozen=True)
class Draw:
    """One choice of trials in one source, as positions in the whole table.

    With `count` trial mixes, use `trials[:count]`. The `scored` rows are the same for any count.
    """

    source: str
    number: int
    trials: Positions
    scored: Positions


def draw_trials(
    X: pd.DataFrame, sources: ArrayLike, size: int, draws: int, seed: int
) -> list[Draw]:
    """Draw `size` distinct mixes, `draws` times, from each source that has a mix to spare.

    A trial is one measured row. Its replicates are left unscored: predicting a mix that has just
    been tested would flatter the method.
    """
    mixes = X.groupby(list(X.columns), dropna=False, sort=False).ngroup().to_numpy()
    generator = np.random.default_rng(seed)
    drawn = []
    for source, rows in rows_by_source(sources).items():
        own_mixes = mixes[rows]
        distinct = np.unique(own_mixes)
        if len(distinct) <= size:
            continue
        for number in range(draws):
            chosen = generator.choice(distinct, size, replace=False)
            trials = [generator.choice(rows[own_mixes == mix]) for mix in chosen]
            scored = rows[~np.isin(own_mixes, chosen)]
            drawn.append(Draw(source, number, np.array(trials, dtype=np.intp), scored))
    return drawn
