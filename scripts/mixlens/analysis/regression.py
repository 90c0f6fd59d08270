"""Least squares that can leave out whole labs at no further cost."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

MOST_BLOCKS = 60

Floats = NDArray[np.float64]
Positions = NDArray[np.intp]


def blocks_of(groups: pd.Series) -> Positions:
    """Number the blocks that are left out in turn. Each is one group, or several if many."""
    return np.asarray(pd.factorize(groups)[0] % MOST_BLOCKS)


class Products:
    """Each block's sums of products of some columns, of which the last is the response."""

    def __init__(self, columns: Floats, blocks: Positions) -> None:
        parts = (columns[blocks == block] for block in range(blocks.max() + 1))
        self.each = np.array([part.T @ part for part in parts])
        self.total = self.each.sum(axis=0)

    def fit(self, used: list[int], ridge: Floats | float = 0) -> tuple[Floats, Floats]:
        """Return the coefficients of the `used` columns, and those with each block left out."""
        total, each = self.total[used][:, [*used, -1]], self._select(used, [*used, -1])
        sums = np.concatenate([total[None], total - each])
        # A trace of ridge keeps a column that only one block varies from being singular.
        penalty = np.diag(ridge + 1e-10 * (np.diag(total) + 1e-10))
        solved = np.linalg.solve(sums[..., :-1] + penalty, sums[..., -1:])[..., 0]
        return solved[0], solved[1:]

    def errors(self, used: list[int], coefficients: Floats) -> Floats:
        """Return each block's squared error under its own row of coefficients."""
        weights = np.column_stack([coefficients, -np.ones(len(coefficients))])
        sums = self._select([*used, -1], [*used, -1])
        return np.asarray(np.einsum("bi,bij,bj->b", weights, sums, weights))

    def _select(self, rows: list[int], columns: list[int]) -> Floats:
        return self.each[:, np.array(rows, dtype=int)[:, None], columns]
