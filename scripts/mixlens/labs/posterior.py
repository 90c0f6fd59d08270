"""What the table teaches about the curve that all labs share.

The curve is summarised at a limited number of anchor rows, so the cost grows only in step with
the table. What the anchors miss of a lab's rows counts as that lab's own (the PITC approximation
of Quinonero-Candela and Rasmussen). If every row is an anchor, the process is exact.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy.linalg import cho_solve, cholesky, lapack, solve_triangular

from .encoding import Points
from .forecast import Floats, Positions
from .kernel import Cross, Kernel

BLOCK_ROWS = 100
#: A row whose variance the anchors explain but for this share would add only rounding errors.
ANCHOR_TOLERANCE = 1e-5


@dataclass(frozen=True)
class Belief:
    """A Gaussian posterior, as what it changes in the prior through some anchor points.

    With `k` the prior covariance of a mix with the anchors, the mean moves by `k @ weights`, and
    the variance falls by `k @ explained @ k`.
    """

    anchors: Points
    weights: Floats
    explained: Floats


@dataclass(frozen=True)
class Posterior:
    """Holds the rows, sorted by lab and mix, and works out the rest when it is first asked."""

    kernel: Kernel
    points: Points
    anchor_rows: Positions
    #: The targets, less what keeping the slopes positive adds to the linear model.
    working: Floats

    @classmethod
    def fit(cls, kernel: Kernel, points: Points, y: Floats, anchor_rows: Positions) -> "Posterior":
        posterior = cls(kernel, points, anchor_rows, y.copy())
        blocks = posterior._blocks()
        covariance = _covariance(blocks)
        for _ in range(kernel.rounds if points.basis.shape[1] > 1 else 0):
            weights = posterior._whitener.T @ posterior._mean(blocks, covariance)
            for block in blocks:
                # Kept from round to round, the `Cross` would take five times the blocks' memory.
                learned = Cross(kernel.shared, block.points, posterior._anchors).coefficients(
                    weights
                )
                bend = kernel.bend(block.points, kernel.prior_coefficients() + learned)
                posterior.working[block.rows] = y[block.rows] - bend
        vars(posterior)["_moments"] = posterior._mean(blocks, covariance), covariance  # cached
        return posterior

    def rows_of(self, lab: int) -> slice:
        return slice(*self.points.lab.searchsorted([lab, lab + 1]))

    @cached_property
    def belief(self) -> Belief:
        mean, covariance = self._moments
        whitener = self._whitener
        explained = whitener.T @ (np.eye(len(mean)) - covariance) @ whitener
        return Belief(self._anchors, whitener.T @ mean, explained)

    def belief_without(self, lab: int) -> Belief:
        """What the other labs teach, so that this lab's rows can be added as its trials."""
        (mean, covariance), block = self._moments, self._block(self.rows_of(lab))
        spread = block.features @ covariance
        rest = np.eye(len(spread)) - spread @ block.features.T
        spread = spread @ self._whitener
        gain = np.linalg.solve(rest, spread).T
        weights = self.belief.weights - gain @ (self._results(block) - block.features @ mean)
        return Belief(self._anchors, weights, self.belief.explained - gain @ spread)

    def level_effect(self, category: int, level: int) -> float:
        """What a level of a category adds to its rows, against a level that was never seen."""
        rows = self.points[np.flatnonzero(self.points.codes[:, category] == level)]
        is_category = np.arange(rows.codes.shape[1]) == category
        unseen = replace(rows, codes=np.where(is_category, -1, rows.codes))
        crosses = (Cross(self.kernel.shared, own, self._anchors) for own in (rows, unseen))
        with_level, without = (cross.coefficients(self.belief.weights) for cross in crosses)
        return float(np.mean(with_level[:, 0] - without[:, 0]))

    @cached_property
    def _anchors(self) -> Points:
        return self.points[self.anchor_rows]

    @cached_property
    def _whitener(self) -> Floats:
        """Turns the shared curve at the anchors into independent standard normal values."""
        covariance = Cross(self.kernel.shared, self._anchors, self._anchors).covariance()
        covariance[np.diag_indices_from(covariance)] += self.kernel.jitter
        return np.asarray(lapack.dtrtri(cholesky(covariance, lower=True), lower=True)[0])

    @cached_property
    def _moments(self) -> tuple[Floats, Floats]:
        """The posterior mean and covariance of those values."""
        blocks = self._blocks()
        covariance = _covariance(blocks)
        return self._mean(blocks, covariance), covariance

    def _blocks(self) -> list["_Block"]:
        return [self._block(rows) for rows in whole_groups(self.points.groups)]

    def _block(self, rows: slice) -> "_Block":
        kernel, points = self.kernel, self.points[rows]
        features = Cross(kernel.shared, points, self._anchors).covariance() @ self._whitener.T
        missed = Cross(kernel.shared, points, points).covariance() - features @ features.T
        private = missed * (points.groups[:, None] == points.groups) + kernel.scatter(points)
        if points.has_labs:
            private += kernel.within_lab(points, points).covariance()
        factor = cholesky(private, lower=True)
        return _Block(rows, points, factor, solve_triangular(factor, features, lower=True))

    def _results(self, block: "_Block") -> Floats:
        expected = block.points.basis @ self.kernel.prior_coefficients()
        surprise = self.working[block.rows] - expected
        return np.asarray(solve_triangular(block.factor, surprise, lower=True))

    def _mean(self, blocks: list["_Block"], covariance: Floats) -> Floats:
        pull = np.sum([self._results(block) @ block.features for block in blocks], axis=0)
        return np.asarray(covariance @ pull)


@dataclass(frozen=True)
class _Block:
    """Some whole labs. `features` are whitened by `factor`, the root of their private part."""

    rows: slice
    points: Points
    factor: Floats
    features: Floats


def _covariance(blocks: list[_Block]) -> Floats:
    features = np.vstack([block.features for block in blocks])
    identity = np.eye(features.shape[1])
    factor = cholesky(identity + features.T @ features, lower=True)
    return np.asarray(cho_solve((factor, True), identity))


def choose_anchors(kernel: Kernel, points: Points, limit: int) -> Positions:
    """Take, one by one, the row that those taken so far explain least."""
    covariance = Cross(kernel.shared, points, points).covariance()
    deviations = np.sqrt(covariance.diagonal() + kernel.jitter)
    correlation = covariance / np.outer(deviations, deviations)
    _, pivots, rank, _ = lapack.dpstrf(correlation, tol=ANCHOR_TOLERANCE, lower=True)
    return np.asarray(pivots[: np.clip(rank, 1, limit)] - 1, dtype=np.intp)


def whole_groups(groups: Positions) -> list[slice]:
    """Cut sorted `groups` into blocks of a size that is quick to work with."""
    starts = np.r_[0, np.flatnonzero(np.diff(groups)) + 1]
    cuts = starts[np.unique(starts // BLOCK_ROWS, return_index=True)[1]]
    return [slice(start, end) for start, end in pairwise([*cuts.tolist(), len(groups)])]
