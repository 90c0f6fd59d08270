"""Simulated UHPC mixes, with the paper's ranges and gaps, known effects and an offset per lab."""

import numpy as np
import pandas as pd

from mixlens.core.settings.preparation import Imputation
from mixlens.recipes.uhpc import RECIPE

LAB_SIZES = (10, 9, 5, 9, 12, 12, 12, 12, 13, 12, 12, 10, 10, 10, 10, 10, 10)
LAB_WITHOUT_RATES, LAB_WITHOUT_DOSAGE, LAB_WITHOUT_SHAPE, LAB_WITH_LIQUID = range(4)
LABS_WITH_LOADING_RATE = range(4, 11)
SECTIONS = [(13, 30), (20, 30), (25, 30), (25, 40), (40, 40), (50, 50), (50, 100)]
LAB_OFFSET_MPA, NOISE_MPA = 0.5, 0.35
FIBERS: dict[str, tuple[float, list[tuple[float, float]]]] = {
    "Straight steel": (0.0, [(13, 0.2), (19.5, 0.2), (6, 0.16)]),
    "Hooked-end steel": (0.4, [(30, 0.38), (25, 0.3)]),
    "Twisted steel": (0.7, [(25, 0.2), (18, 0.3)]),
}
PLANTED: dict[str, tuple[list[float], list[float]]] = {
    "FRI": ([0, 200, 487.5], [0, 8.5, 9.5]),
    "W/C": ([0.19, 0.30, 0.42], [4.5, 0, 0]),
    "SR": ([-6, -3, -1], [0, 0, 4]),
    "Section": ([390, 1000, 5000], [2.2, 0, 0]),
}
"""Each effect in MPa, as the corners of a broken line. Strain rate acts by its logarithm."""


def simulate(seed: int = 0, scale: int = 1) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    rows = []
    for lab, size in enumerate(LAB_SIZES * scale):
        offset = random.normal(0, LAB_OFFSET_MPA)
        matrix = _matrix(random)
        for number in range(size):
            labels = {"source": f"Simulated lab {lab + 1:02}", "mix": f"M{number + 1}"}
            rows.append(labels | _mix(random, lab % len(LAB_SIZES), matrix, offset))
    return pd.DataFrame(rows, columns=[c.name for c in RECIPE.columns]).dropna(how="all", axis=1)


def _matrix(random: np.random.Generator) -> dict[str, float]:
    """Return one lab's dry materials, as ratios to cement."""
    reactive = str(random.choice(["slag", "fly_ash", "glass_powder"]))
    inert = str(random.choice(["silica_powder", "quartz_powder", "limestone_powder"]))
    return {
        "sand": random.triangular(0.3, 1.2, 3.1),
        "silica_fume": random.triangular(0.125, 0.25, 0.5),
        reactive: random.uniform(0, 1) * (random.random() < 0.4),
        inert: random.uniform(0, 0.94) * (random.random() < 0.5),
    }


def _mix(
    random: np.random.Generator, lab: int, matrix: dict[str, float], offset: float
) -> dict[str, object]:
    water, dosage = random.uniform(0.19, 0.42), random.uniform(0.005, 0.032)
    cement = round(2350 / (1 + water + sum(matrix.values())))
    fiber = list(FIBERS)[0 if lab == LAB_WITHOUT_SHAPE else random.choice(3, p=[0.6, 0.25, 0.15])]
    shape_effect, sizes = FIBERS[fiber]
    length, diameter = sizes[random.integers(len(sizes))]
    volume = float(
        random.choice([0.5, 1, 1.5, 2, 2.5, 3, 3.9], p=[0.1, 0.15, 0.2, 0.2, 0.15, 0.12, 0.08])
    )
    if lab != LAB_WITHOUT_SHAPE and random.random() < 0.08:
        volume = shape_effect = 0
    width, height = SECTIONS[random.integers(len(SECTIONS))]
    rate = float(random.choice([1e-5, 3e-5, 1e-4, 3e-4, 1e-3, 3e-3, 1e-2, 3e-2, 1e-1]))
    if lab == LAB_WITHOUT_RATES:
        rate = Imputation().strain_rate
    inputs = {
        "FRI": volume * length / diameter,
        "W/C": water,
        "SR": np.log10(rate),
        "Section": width * height,
    }
    strength = 5.2 + shape_effect + offset + random.normal(0, NOISE_MPA) - 0.2 * matrix["sand"]
    strength += sum(np.interp(inputs[name], *corners) for name, corners in PLANTED.items())

    mix: dict[str, object] = {name: round(share * cement) for name, share in matrix.items()}
    mix |= {"cement": cement, "water": round(water * cement), "strength_mpa": round(strength, 2)}
    mix |= {"section_width_mm": width, "section_height_mm": height, "fiber_volume_pct": volume}
    if volume:
        mix["fiber_type"] = "Steel" if lab == LAB_WITHOUT_SHAPE else fiber
        mix |= {"fiber_length_mm": length, "fiber_diameter_mm": diameter}
    if lab == LAB_WITH_LIQUID:
        mix["superplasticizer"] = round(max(dosage, 0.012) * cement / Imputation().solids_share, 1)
    elif lab != LAB_WITHOUT_DOSAGE:
        mix |= {"superplasticizer": round(dosage * cement, 1), "superplasticizer_state": "solid"}
    if lab in LABS_WITH_LOADING_RATE:
        mix |= {"loading_rate_mm_min": round(rate * 100 * 60, 4), "gauge_length_mm": 100}
    elif lab != LAB_WITHOUT_RATES:
        mix["strain_rate"] = rate
    return mix
