"""Fit the trees. They are safe far from the data but coarse near it; the process is the reverse."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.tree import DecisionTreeRegressor

from .forecast import Floats
from .posterior import Posterior
from .trees import SmoothTrees, tree_inputs

SHARE = 0.4
#: The sum of the trees' learning rates, so that fewer trees learn about as much.
LEARNING = 8.0
DEPTH = 4
LEAF_ROWS = 5
COLUMN_SHARE = 0.4
ROW_SHARE = 0.6
MAX_ROWS = 1500
#: Of a category's commonest levels: how many count at all, and how many a tree may split on.
MAX_LEVELS, SPLIT_LEVELS = 600, 20
#: The width over which an edge is blurred, in its input's standard deviations.
BLUR = 0.15

Box = dict[int, tuple[float, float]]


def boost(
    posterior: Posterior, y: Floats, directions: list[int], trees: int, seed: int
) -> SmoothTrees:
    """Fit `y` at the posterior's rows. Each lawful input's effect has its sign in `directions`."""
    points = posterior.points
    counts = [pd.Series(codes).value_counts()[:MAX_LEVELS] for codes in points.codes.T]
    levels = [own.index.tolist() for own in counts]
    inputs = tree_inputs(points, levels).astype(np.float32)
    # A ratio is guessed for each unit of reach, so a row without a dose says next to nothing.
    reach = np.maximum(points.reach, 1e-3)
    left, leaves = y / reach, list[tuple[Box, float]]()

    # Trees can't learn a level that has few rows, so they take its effect from the process.
    is_split = np.ones(inputs.shape[1], dtype=bool)
    first = points.places.shape[1] + points.numbers.shape[1]
    for category, own in enumerate(counts):
        for rank, (level, size) in enumerate(own.items()):
            is_split[first + rank] = rank < SPLIT_LEVELS
            if rank >= SPLIT_LEVELS or size < 2 * LEAF_ROWS:
                effect = posterior.level_effect(category, level)
                leaves.append(({first + rank: (0.5, np.inf)}, effect))
                left -= effect * inputs[:, first + rank]
        first += len(own)

    columns = np.flatnonzero(is_split)
    for tree in _grow(inputs[:, columns].copy(), left, reach**2, directions, trees, seed):
        for box, value in _leaves(tree, 0, {}):
            leaves.append(({columns[n]: box[n] for n in box}, LEARNING / trees * value))
    return _as_arrays(leaves, levels, np.maximum(BLUR * inputs.std(axis=0, dtype=float), 1e-6))


def _grow(
    inputs: NDArray[np.float32],
    y: Floats,
    weights: Floats,
    directions: list[int],
    trees: int,
    seed: int,
) -> Iterator[Any]:
    """Each tree fits what the earlier ones left. Every other one splits at random places."""
    constraints = np.pad(np.array(directions, dtype=int), (0, inputs.shape[1] - len(directions)))
    generator, size = np.random.RandomState(seed), min(int(np.ceil(ROW_SHARE * len(y))), MAX_ROWS)
    for number in range(trees):
        rows = generator.permutation(len(y))[:size]
        tree = DecisionTreeRegressor(
            splitter="random" if number % 2 else "best",
            max_depth=DEPTH,
            min_samples_leaf=LEAF_ROWS,
            max_features=COLUMN_SHARE,
            monotonic_cst=constraints,
            random_state=generator,
        ).fit(inputs[rows], y[rows], weights[rows], check_input=False)
        y = y - LEARNING / trees * tree.predict(inputs, check_input=False)
        yield tree.tree_


def _leaves(tree: Any, node: int, box: Box) -> Iterator[tuple[Box, float]]:
    if tree.children_left[node] < 0:
        yield box, tree.value[node].item()
        return
    column, threshold = tree.feature[node], tree.threshold[node]
    low, high = box.get(column, (-np.inf, np.inf))
    yield from _leaves(tree, tree.children_left[node], box | {column: (low, threshold)})
    yield from _leaves(tree, tree.children_right[node], box | {column: (threshold, high)})


def _as_arrays(
    leaves: list[tuple[Box, float]], levels: list[list[int]], widths: Floats
) -> SmoothTrees:
    edges = {(0, -np.inf): 0, (0, np.inf): 1}  # the two ends of a side that bounds nothing
    lower = np.zeros((DEPTH, len(leaves)), dtype=np.intp)
    upper = np.ones_like(lower)
    for number, (box, _) in enumerate(leaves):
        for side, (column, (low, high)) in enumerate(box.items()):
            lower[side, number] = edges.setdefault((column, low), len(edges))
            upper[side, number] = edges.setdefault((column, high), len(edges))
    columns, thresholds = map(np.array, zip(*edges, strict=True))
    values = np.array([value for _, value in leaves])
    return SmoothTrees(SHARE, levels, columns, thresholds, widths[columns], lower, upper, values)
