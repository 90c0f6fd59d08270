"""Simulated ash mixes and their controls, with the paper's ranges and gaps and known effects."""

import numpy as np
import pandas as pd

from mixlens.mix.built_in import ASHES
from mixlens.recipes.scm import RECIPE

SERIES_PER_ASH = (11, 6, 4, 5, 10, 4, 6, 1, 6, 1, 5, 20, 6, 7, 3, 23, 10, 6)
"""134 series of five mixes each, in the order of `ASHES`."""
SERIES_PER_LAB = 2
LEVELS = ((5, 10, 15, 20, 25), (5, 10, 15, 20, 30), (2.5, 5, 7.5, 10, 15), (10, 15, 20, 30, 40))
MISSING = {"oxides": 0.09, "loi": 0.35, "ssa": 0.60}
LAB_OFFSET, NOISE = 0.035, 0.025
RANGES = {"al2o3": (0.02, 34.07), "fe2o3": (0.1, 52.19), "cao": (0.05, 54.89), "loi": (0.04, 31.56)}


def simulate(seed: int = 0, scale: int = 1) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    typical_silica = dict(zip(ASHES, random.uniform(25, 88, len(ASHES)), strict=True))
    ashes = np.repeat(list(ASHES), np.array(SERIES_PER_ASH) * scale)
    rows = []
    for lab, studied in enumerate(random.permutation(ashes).reshape(-1, SERIES_PER_LAB), 1):
        offset = random.normal(0, LAB_OFFSET)
        for series, ash in enumerate(map(str, studied), 1):
            labels = {"source": f"Simulated lab {lab:02}", "series": series, "scm_type": ash}
            rows += [labels | row for row in _series(random, typical_silica[ash], offset)]
    return pd.DataFrame(rows, columns=[c.name for c in RECIPE.columns]).dropna(how="all", axis=1)


def planted_ratio(level: float, silica: float, loi: float, area: float, dosage: float) -> float:
    """Reactive ash gains strength at first, and any ash dilutes the cement."""
    reactivity = (silica - 55) / 30 - (loi - 6) / 18 + 0.15 * np.log10(area) + 0.2 * dosage
    return float(1 + 0.13 * reactivity * np.tanh(level / 10) + 0.003 * level - 3.2e-4 * level**2)


def _series(
    random: np.random.Generator, typical_silica: float, offset: float
) -> list[dict[str, object]]:
    ash = _analysis(random, typical_silica)
    bet = random.random() < 0.4
    area = random.lognormal(np.log(20), 0.8) if bet else random.uniform(0.3, 0.9)
    water_binder = random.uniform(0.32, 0.62)
    binder = round(175 / water_binder + random.normal(0, 15))
    dosage = random.uniform(0.3, 1.8) * (water_binder < 0.47)
    control = round(105 * np.exp(-2.2 * water_binder) * random.lognormal(0, 0.1), 1)
    cement = {"sio2": 21, "al2o3": 5, "fe2o3": 3.2, "cao": 62, "loi": 1.8}
    shared: dict[str, object] = {
        "age_days": 28,
        "water": round(water_binder * binder),
        "fine_aggregate": random.integers(600, 850),
        "coarse_aggregate": random.integers(950, 1200),
        "superplasticizer": round(dosage * binder / 100, 1),
    }
    shared |= {f"cement_{k}": round(v * random.uniform(0.92, 1.06), 2) for k, v in cement.items()}
    if random.random() > MISSING["ssa"]:
        shared |= _surface("cement", random.uniform(0.3, 0.42), bet=False)
    reported: dict[str, object] = {}
    if random.random() > MISSING["oxides"]:
        reported |= {f"scm_{name}": value for name, value in ash.items() if name != "loi"}
    if random.random() > MISSING["loi"]:
        reported["scm_loi"] = ash["loi"]
    if random.random() > MISSING["ssa"]:
        reported |= _surface("scm", area, bet)

    rows = [
        shared | {"mix": "Control", "replacement_pct": 0, "cement": binder, "strength_mpa": control}
    ]
    for level in LEVELS[random.integers(len(LEVELS))]:
        ratio = planted_ratio(level, ash["sio2"], ash["loi"], area, dosage) + offset
        scm = binder * level / 100
        own = {"mix": f"A{level}", "replacement_pct": level, "cement": binder - scm, "scm": scm}
        strength = round(control * (ratio + random.normal(0, NOISE)), 1)
        rows.append(shared | reported | own | {"strength_mpa": strength})
    return rows


def _analysis(random: np.random.Generator, typical_silica: float) -> dict[str, float]:
    silica = float(np.clip(random.normal(typical_silica, 9), 16.72, 94))
    shares = random.dirichlet([1.2, 0.8, 1.5, 1.2, 1.5])[:4] * (99 - silica)
    others = {name: np.clip(s, *RANGES[name]) for name, s in zip(RANGES, shares, strict=True)}
    return {name: round(float(value), 2) for name, value in ({"sio2": silica} | others).items()}


def _surface(binder: str, area: float, bet: bool) -> dict[str, object]:
    stated = (round(area, 1), "m2/g", "BET") if bet else (round(area * 1000), "m2/kg", "Blaine")
    names = (f"{binder}_ssa", f"{binder}_ssa_unit", f"{binder}_ssa_method")
    return dict(zip(names, stated, strict=True))
