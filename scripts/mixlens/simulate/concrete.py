"""Simulated concretes from labs whose cements, ashes and aggregates really differ.

`true_results` is the law that the study `concrete_demo` should recover. A further lab is
`draw_lab(random)`, and `measure` gives what that lab would read on its machines.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mixlens.mix.materials import Materials
from mixlens.mix.physical import volume_m3

LABS, MIXES_PER_LAB = 20, 10
MASSES = [
    *("cement", "fly_ash", "slag", "silica_fume", "water", "superplasticizer"),
    *("sand", "coarse_aggregate", "recycled_aggregate"),
]
FIBER = {"fiber_type": "Hooked-end steel", "fiber_length_mm": 35.0, "fiber_diameter_mm": 0.55}
SCATTER = {"compressive_mpa": 0.035, "flexural_mpa": 0.05, "slump_mm": 0.08}
"""The standard deviation of a reading's logarithm."""


@dataclass(frozen=True)
class Lab:
    """The defaults are those of the average lab."""

    cement_quality: float = 1.0
    fly_ash_efficiency: float = 0.5
    slag_efficiency: float = 0.85
    water_demand_kg: float = 180.0
    bending: float = 1.0


AVERAGE_LAB = Lab()


def draw_lab(random: np.random.Generator) -> Lab:
    return Lab(
        cement_quality=random.lognormal(0, 0.12),
        fly_ash_efficiency=random.normal(AVERAGE_LAB.fly_ash_efficiency, 0.08),
        slag_efficiency=random.normal(AVERAGE_LAB.slag_efficiency, 0.08),
        water_demand_kg=random.normal(AVERAGE_LAB.water_demand_kg, 8),
        bending=random.lognormal(0, 0.06),
    )


def true_results(mixes: pd.DataFrame, lab: Lab = AVERAGE_LAB) -> pd.DataFrame:
    """Return the results, free of scatter, of mixes in kg/m³ at `age_days` (or else 28).

    Strength follows Abrams' law in the effective water/cement ratio, and gains with age as in
    the fib Model Code, more slowly with fly ash and slag.
    """
    mass = mixes.reindex(columns=[*MASSES, "fiber_volume_pct"]).fillna(0).astype(float)
    age = mixes.reindex(columns=["age_days"])["age_days"].fillna(28).astype(float)
    cement, ash, slag, fume = (mass[name] for name in MASSES[:4])
    binder = cement + ash + slag + fume
    recycled = mass["recycled_aggregate"] / mass[MASSES[-3:]].sum(axis=1)
    fiber = mass["fiber_volume_pct"]

    effective = cement + lab.fly_ash_efficiency * ash + lab.slag_efficiency * slag + 2 * fume
    at_28_days = 150 * np.exp(-2.3 * mass["water"] / effective) * (1 - 0.3 * recycled)
    slowness = 0.2 + (0.6 * ash + 0.35 * slag) / binder
    compressive = lab.cement_quality * at_28_days * np.exp(slowness * (1 - np.sqrt(28 / age)))
    wetness = (mass["water"] - lab.water_demand_kg) / 25 - 0.8 * fiber - 0.8 * recycled
    wetness += (150 * mass["superplasticizer"] + 1.5 * ash - 8 * fume) / binder - 0.4
    return pd.DataFrame(
        {
            "compressive_mpa": compressive,
            "flexural_mpa": lab.bending * 0.68 * np.sqrt(compressive) * (1 + 0.55 * fiber),
            "slump_mm": 20 + 220 / (1 + np.exp(-wetness)),
        }
    )


def measure(mixes: pd.DataFrame, lab: Lab, random: np.random.Generator) -> pd.DataFrame:
    """Return the results that `lab` would report."""
    truth = true_results(mixes, lab)
    readings = truth * random.lognormal(0, [SCATTER[str(name)] for name in truth], truth.shape)
    return readings.round({"compressive_mpa": 1, "flexural_mpa": 2, "slump_mm": 0})


def draw_mixes(random: np.random.Generator, count: int) -> pd.DataFrame:
    """Return one lab's mixes. Each fills a cubic metre with 1.5% of air."""

    def sometimes(chance: float, high: float) -> np.ndarray:
        return random.uniform(high / 6, high, count) * (random.random(count) < chance)

    water = random.uniform(145, 205, count)
    binder = (water / random.uniform(0.32, 0.65, count)).clip(260, 560)
    shares = {"fly_ash": sometimes(0.45, 0.35), "slag": sometimes(0.45, 0.5)}
    shares["silica_fume"] = sometimes(0.25, 0.1)
    paste = {"cement": 1 - sum(shares.values())} | shares
    mixes = pd.DataFrame({name: share * binder for name, share in paste.items()})
    mixes["water"] = water
    mixes["superplasticizer"] = binder * random.uniform(0, 0.014, count)
    fiber = random.choice([0, 0.5, 1, 1.5], count, p=[0.64, 0.12, 0.12, 0.12])

    materials = Materials()
    room = 0.985 - volume_m3(mixes, materials) - fiber / 100
    aggregate = room * materials["sand"].density_kg_m3
    fine, recycled = random.uniform(0.36, 0.48, count), sometimes(0.3, 1)
    mixes["sand"] = aggregate * fine
    mixes["coarse_aggregate"] = aggregate * (1 - fine) * (1 - recycled)
    mixes["recycled_aggregate"] = aggregate * (1 - fine) * recycled
    mixes = mixes.round(dict.fromkeys(MASSES, 0) | {"superplasticizer": 1})
    fibers = pd.DataFrame(FIBER, mixes.index).assign(fiber_volume_pct=fiber)
    return mixes.join(fibers[fiber > 0])


def simulate(seed: int = 0, scale: int = 1) -> pd.DataFrame:
    """Return a row for each mix, with its ages side by side. Not every lab makes every test."""
    random = np.random.default_rng(seed)
    tables = []
    for number in range(LABS * scale):
        lab, mixes = draw_lab(random), draw_mixes(random, MIXES_PER_LAB)
        results = {
            f"compressive_{age}d_mpa": measure(mixes.assign(age_days=age), lab, random).iloc[:, 0]
            for age in ((7, 28, 90), (3, 28), (7, 28))[number % 3]
        }
        others = measure(mixes, lab, random)
        results["slump_mm"] = others["slump_mm"]
        if number % 2 == 0:
            results["flexural_mpa"] = others["flexural_mpa"]
        labels = {
            "source": f"Simulated lab {number + 1:02}",
            "mix": [f"M{i + 1}" for i in mixes.index],
        }
        tables.append(pd.DataFrame(labels).join(mixes).assign(**results))
    table = pd.concat(tables, ignore_index=True)
    last = [*(f"compressive_{age}d_mpa" for age in (3, 7, 28, 90)), "flexural_mpa", "slump_mm"]
    return table[[*table.columns.drop(last), *last]]
