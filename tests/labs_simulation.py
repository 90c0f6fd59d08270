"""Simulated labs whose effects are known, for the tests of findings and formulas."""

import numpy as np
import pandas as pd

from mixlens.core.schema import Feature, Schema
from mixlens.data.dataset import Dataset


def labs(seed=0, count=16, mixes=8):
    """`real` adds 4 per unit. `marker` follows each lab's offset and does nothing, `bystander`
    is changed along with `real` and does nothing, and `fickle` helps half the labs only."""
    random = np.random.default_rng(seed)
    lab = np.repeat(np.arange(count), random.integers(mixes // 2, 2 * mixes, count))
    offset, rows = random.normal(0, 3, count), len(lab)
    real, fickle = random.random((2, rows))
    table = {
        "source": [f"lab {number}" for number in lab],
        "real": real,
        "marker": (offset + random.normal(0, 0.5, count))[lab],
        "bystander": real + random.normal(0, 0.2, rows),
        "fickle": fickle,
        "y": 30 + offset[lab] + 4 * real + 2 * (-1) ** lab * fickle + random.normal(0, 0.5, rows),
    }
    return pd.DataFrame(table).rename_axis("row")


def as_dataset(table, extras=(), **features):
    """Deal rows into five folds, and labs too. Without sources, each row is a mix of its own."""
    if "source" not in table:
        table = table.assign(source=None)
    rows = np.arange(len(table))
    mix = pd.Series(rows.astype(str), table.index)
    group = mix if table["source"].hasnans else table["source"]
    folds = {"fold": rows % 5, "role": "cv", "mix": mix, "group": group}
    folds["source_fold"] = pd.factorize(group)[0] % 5
    described = {
        name: Feature(name, categorical=table[name].dtype.kind != "f", **features.get(name, {}))
        for name in table.columns.drop(["source", "y"])
    }
    inputs = tuple(feature for name, feature in described.items() if name not in extras)
    schema = Schema(inputs, Feature("y", unit="MPa"), tuple(map(described.get, extras)))
    return Dataset(table, pd.DataFrame(folds, table.index), schema)
