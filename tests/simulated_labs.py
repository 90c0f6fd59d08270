"""Made-up labs that follow one known law, for the tests of the recommended model."""

import numpy as np
import pandas as pd

from mixlens.core.schema import Law
from mixlens.labs.assessment import Table

NOISE = 1.0
LAWS = {"w/c": Law.FALLS, "fibre": Law.RISES, "age": Law.AGE}


def law(X):
    strength = 80 - 50 * X["w/c"] + np.log10(X["strain rate"]) + 4 * (X["shape"] == "hooked")
    return (strength + 3 * X["fibre"] + 6 * np.log(X["age"] / 28)).to_numpy()


def simulate(labs, mixes=8, ages=(28,), seed=0):
    """Strengths from the law, plus an offset for each lab that dwarfs the noise."""
    random, count = np.random.default_rng(seed), labs * mixes
    compositions = {
        "w/c": random.uniform(0.2, 0.5, count),
        "fibre": random.choice([0, 1, 2.5], count),
        "strain rate": 10 ** random.uniform(-5, 1, count),
        "shape": random.choice(["straight", "hooked"], count),
    }
    X = pd.DataFrame(compositions).merge(pd.DataFrame({"age": ages}), how="cross")
    mix = np.repeat(np.arange(count), len(ages))
    lab = mix // mixes
    y = law(X) + random.normal(0, 5, labs)[lab] + random.normal(0, NOISE, len(X))
    return Table(X, y, LAWS, np.char.add("lab ", lab.astype(str)), mix, lab % 3, new_labs=True)


def rmse(measured, predicted):
    return np.sqrt(np.mean((measured - predicted) ** 2))
