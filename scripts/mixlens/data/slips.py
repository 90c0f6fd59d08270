"""Values that cannot be right, and values that are off by the factor between two units."""

import numpy as np
import pandas as pd

from mixlens.core.findings import Action, Finding, Findings
from mixlens.sheet.units import INCH, PSI, find_unit

Factors = dict[float, str]
"""What a value is to be multiplied by, and the slip that this would mend."""

_ANY_UNIT: Factors = {
    1e-3: "1,000 times too large",
    1e3: "1,000 times too small",
    1e-2: "100 times too large",
    1e2: "100 times too small",
}
_BY_UNIT: dict[str, Factors] = {
    "%": {100: "a fraction for a percentage"},
    "mm": {
        1e-3: "micrometres for millimetres",
        1e3: "metres for millimetres",
        INCH: "inches for millimetres",
    },
    "MPa": {
        PSI: "psi for MPa",
        1e-3: "kPa for MPa",
        0.0980665: "kgf/cm² for MPa",
        1e3 * PSI: "ksi for MPa",
    },
}
USUAL_GAP = 8
"""A value this many times beyond all others is no part of their scatter."""
MAIN_SHARE = 0.6
FEWEST_OTHERS = 5


def factors_for(unit: str) -> Factors:
    known = find_unit(unit)
    return next((slips for name, slips in _BY_UNIT.items() if find_unit(name) == known), {})


def check_range(
    values: pd.Series, plausible: tuple[float, float], unit: str, margin: float, log: Findings
) -> None:
    """Flag what is outside `plausible`, and as a slip what is `margin` times beyond it."""
    (low, high), name = plausible, str(values.name)
    odd = values.notna() & (values != 0) & ~values.between(low, high)
    if not odd.any():
        return
    odd &= ~_note_slips(values, odd, plausible, factors_for(unit), "", log)
    absurd = odd & ~values.between(low / margin if low > 0 else low * margin, high * margin)
    odd &= ~absurd
    detail = f"{{:.4g}} is outside {low:g} to {high:g}"
    log.note(Action.FLAGGED, Finding.IMPOSSIBLE, absurd, name, detail, values)
    log.note(Action.FLAGGED, Finding.UNUSUAL, odd, name, detail, values)


def check_against(
    values: pd.Series,
    others: pd.Series,
    log: Findings,
    factors: Factors | None = None,
    least_gap: float = USUAL_GAP,
    what: str = "",
) -> None:
    """Flag values that lie far from the bulk of `others`, but among them in another unit."""
    usual = _bulk(others)
    if len(usual) < FEWEST_OTHERS:
        return
    low, tenth, ninetieth, high = np.quantile(usual, [0, 0.1, 0.9, 1])
    gap = max(least_gap, ninetieth / tenth)
    far = (values > high * gap) | values.between(0, low / gap, inclusive="neither")
    if far.any():
        among = f"{what}, where others have {low:.4g} to {high:.4g}"
        _note_slips(values, far, (low / 1.5, high * 1.5), _merged(factors or {}), among, log)


def _merged(factors: Factors) -> Factors:
    return factors | {factor: slip for factor, slip in _ANY_UNIT.items() if factor not in factors}


def _bulk(values: pd.Series) -> np.ndarray:
    """Return the positive values that no wide gap parts from most of the others, if any."""
    ordered = np.sort(values[values > 0].to_numpy(float))
    groups = np.split(ordered, np.flatnonzero(ordered[1:] > USUAL_GAP * ordered[:-1]) + 1)
    largest = max(groups, key=len)
    return largest if len(largest) >= MAIN_SHARE * len(ordered) else largest[:0]


def _note_slips(
    values: pd.Series,
    suspect: pd.Series,
    usual: tuple[float, float],
    factors: Factors,
    context: str,
    log: Findings,
) -> pd.Series:
    """Note the suspects that a factor would make usual, and return which they are."""
    waiting = suspect.copy()
    for factor, slip in factors.items():
        slipped = waiting & (values * factor).between(*usual)
        detail = f"{{:.4g}}{context}: {slip}?"
        log.note(Action.FLAGGED, Finding.UNIT_SLIP, slipped, str(values.name), detail, values)
        waiting &= ~slipped
    return suspect & ~waiting
