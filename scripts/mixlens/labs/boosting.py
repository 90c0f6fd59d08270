"""Fit the trees. They are safe far from the data but coarse near it; the process is the reverse."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeRegressor

from .encoding import Points
from .forecast import Floats
from .trees import SmoothTrees, tree_inputs

SHARE = 0.4
#: The sum of the trees' learning rates, so that fewer trees learn about as much.
LEARNING = 8.0
DEPTH = 4
LEAF_ROWS = 5
COLUMN_SHARE = 0.4
ROW_SHARE = 0.6
MAX_ROWS = 1500
MAX_LEVELS = 20
#: The width over which an edge is blurred, in its input's standard deviations.
BLUR = 0.15

Box = dict[int, tuple[float, float]]


def boost(points: Points, y: Floats, directions: list[int], trees: int, seed: int) -> SmoothTrees:
    """`directions` has the sign that each lawful input's effect must have."""
    levels = [
        pd.Series(codes).value_counts().index[:MAX_LEVELS].tolist() for codes in points.codes.T
    ]
    inputs = tree_inputs(points, levels).astype(np.float32)
    constraints = np.pad(np.array(directions, dtype=int), (0, inputs.shape[1] - len(directions)))
    # A ratio is guessed for each unit of reach, so a row without a dose says next to nothing.
    reach = np.maximum(points.reach, 1e-3)
    left, rate = y / reach, LEARNING / trees
    generator, size = np.random.RandomState(seed), min(int(np.ceil(ROW_SHARE * len(y))), MAX_ROWS)
    leaves = []
    for number in range(trees):
        rows = generator.permutation(len(y))[:size]
        tree = DecisionTreeRegressor(
            splitter="random" if number % 2 else "best",
            max_depth=DEPTH,
            min_samples_leaf=LEAF_ROWS,
            max_features=COLUMN_SHARE,
            monotonic_cst=constraints,
            random_state=generator,
        ).fit(inputs[rows], left[rows], reach[rows] ** 2, check_input=False)
        left -= rate * tree.predict(inputs, check_input=False)
        leaves += [(box, rate * value) for box, value in _leaves(tree.tree_, 0, {})]
    return _as_arrays(leaves, levels, np.maximum(BLUR * inputs.std(axis=0, dtype=float), 1e-6))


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
