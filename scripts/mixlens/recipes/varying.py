"""Changing one amount of a mix so that it stays a real one."""

from collections.abc import Callable

import pandas as pd

from mixlens.core.findings import Findings
from mixlens.core.settings.preparation import Preparation
from mixlens.mix.materials import materials_of
from mixlens.mix.physical import volume_m3


def imputed(
    impute: Callable[[pd.DataFrame, Preparation, Findings], pd.DataFrame],
    mixes: pd.DataFrame,
    preparation: Preparation,
) -> pd.DataFrame:
    log = Findings()
    result = impute(mixes, preparation, log)
    if log.left_out:
        raise ValueError(f"the mix is out of scope ({next(iter(log.left_out.values()))})")
    return result


def keep_volume(
    before: pd.DataFrame,
    varied: pd.DataFrame,
    column: str,
    weighed: list[str],
    masses: Callable[[pd.DataFrame, Preparation, bool], pd.DataFrame],
    preparation: Preparation,
) -> pd.DataFrame:
    """Scale the `weighed` columns other than `column`, so each mix fills what it did before."""
    others = [name for name in weighed if name != column]

    def volume(mixes: pd.DataFrame) -> pd.Series:
        return volume_m3(masses(mixes, preparation, False).fillna(0), materials_of(preparation))

    fixed = volume(varied.assign(**dict.fromkeys(others, 0.0)))
    factor = (volume(before) - fixed) / (volume(varied) - fixed)
    kept = varied.copy()
    kept[others] = varied[others].mul(factor.round(12), axis=0)
    if (kept[others] < 0).any(axis=None):
        raise ValueError(f"that much {column} leaves no room for the rest of the mix")
    return kept
