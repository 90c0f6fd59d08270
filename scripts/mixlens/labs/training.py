"""Fit the recommended model: its kernel, the process, and the trees."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from mixlens.core.schema import Law

from .boosting import boost
from .encoding import NEW_LAB, InputEncoder, Points
from .evidence import Evidence
from .fitted import Effort, Fitted
from .forecast import Floats, Positions, TargetScale
from .posterior import Posterior, choose_anchors

#: A larger lab is taken as several, since the cost of a lab is the cube of its rows.
MAX_LAB_ROWS = 800
RUN_ROWS = 20
#: One lab varies its doses in even steps, and a logarithm alone would blur the highest together.
PLAIN_SHARE_IN_ONE_LAB = 0.5


def train(
    X: pd.DataFrame,
    y: Floats,
    labs: dict[str, Positions],
    laws: Mapping[str, Law],
    effort: Effort,
    seed: int,
) -> Fitted:
    """`labs` has the rows of each source, and is empty if they are not known."""
    encoder = InputEncoder.of(X, laws, 0.0 if len(labs) > 1 else PLAIN_SHARE_IN_ONE_LAB)
    generator = np.random.default_rng(seed)
    scale, points = TargetScale.of(y, is_ratio=encoder.dose is not None), encoder.encode(X)
    if len(labs) > 1:  # a lone lab's effects can't be told from the shared curve
        points = replace(points, lab=_number_labs(labs, points.mix, generator))
    order = np.lexsort((points.mix, points.lab))
    points, target = points[order], scale.encode(y[order])

    # Threads would change the rounding, and with it the path of the kernel search.
    with threadpool_limits(1):
        rows = _sample_in_runs(points, generator)
        rows = rows[points.reach[rows] > 0][: effort.kernel_rows]
        counts = [ramps.count for ramps in encoder.ramps]
        evidence = Evidence(points[rows], target[rows], points.lab.max() + 1, counts)
        kernel = evidence.most_probable_kernel(effort.iterations)

        rows = generator.permutation(len(points))[: 2 * effort.anchors]
        anchors = rows[choose_anchors(kernel, points[rows], effort.anchors)]
        posterior = Posterior.fit(kernel, points, target, anchors)

        directions = [ramps.direction for ramps in encoder.ramps]
        trees = boost(posterior, target, directions, effort.trees, seed) if len(labs) > 1 else None
    return Fitted(encoder, scale, posterior, list(labs), target, trees)


def _number_labs(
    members: dict[str, Positions], mixes: Positions, generator: np.random.Generator
) -> Positions:
    """Number the labs in order. The further parts of a very large lab come after them all."""
    labs, spare = np.full(len(mixes), NEW_LAB), len(members)
    turn = generator.permutation(mixes.max() + 1)[mixes]
    for number, rows in enumerate(members.values()):
        first, *rest = np.array_split(rows[turn[rows].argsort()], -(-len(rows) // MAX_LAB_ROWS))
        labs[first] = number
        for part in rest:
            labs[part], spare = spare, spare + 1
    return labs


def _sample_in_runs(points: Points, generator: np.random.Generator) -> Positions:
    """Order the rows in runs of whole mixes from one lab at a time.

    Scattered rows would reveal neither what a lab's rows share nor what a mix's ages do.
    """
    mix_turn = generator.permutation(points.mix.max() + 1)[points.mix]
    shuffled = mix_turn.argsort(kind="stable")
    labs = points.lab[shuffled]
    run = pd.Series(labs).groupby(labs).cumcount().to_numpy() // RUN_ROWS
    lab_turn = generator.permutation(labs.max() + 2)[labs]
    return shuffled[np.lexsort((lab_turn, run))]
