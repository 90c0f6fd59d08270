"""The two fibres of a mix, however the sheet gives them."""

import numpy as np
import pandas as pd

from mixlens.core.findings import Action, Findings
from mixlens.core.schema import NOT_STATED
from mixlens.mix.fibers import STEEL, Fiber, classify, material_of
from mixlens.mix.materials import MaterialRole, Materials
from mixlens.recipes.columns import FIRST_FIBER, SECOND_FIBER, FiberColumns
from mixlens.recipes.common import map_texts, ratio

FIBERS = (FIRST_FIBER, SECOND_FIBER)


def masses(mixes: pd.DataFrame, materials: Materials) -> pd.DataFrame:
    """Return the kg/m³ of the fibres that are given per cubic metre or by volume."""
    names = materials.named(MaterialRole.FIBER)
    densities = [materials[name].density_kg_m3 for name in names]
    volumes = np.nan_to_num(mixes[[f"{name}_pct" for name in names]].to_numpy(float))
    has_own_column = (volumes > 0) | (mixes[names].to_numpy(float) > 0)
    for fiber in FIBERS:
        material = _material(mixes, fiber, materials)
        typed = _spread(_volume(mixes, fiber, material, materials), material, names)
        volumes += np.where(has_own_column, 0, typed)
    return pd.DataFrame(volumes / 100 * densities, mixes.index, names)


def resolve(mixes: pd.DataFrame, materials: Materials, log: Findings) -> pd.DataFrame:
    """Give each of the two fibres a type and a volume. Masses must be in kg/m³ already."""
    mixes = mixes.copy()
    for fiber in FIBERS:
        material = _material(mixes, fiber, materials)
        mixes[fiber.volume] = _volume(mixes, fiber, material, materials)
        mixes[fiber.mass] = np.nan
    for name in materials.named(MaterialRole.FIBER):
        if mixes[name].count() or mixes[f"{name}_pct"].count():
            by_mass = 100 * mixes[name] / materials[name].density_kg_m3
            _place(mixes, name, mixes[f"{name}_pct"].fillna(by_mass), materials, log)
            mixes[[name, f"{name}_pct"]] = np.nan
    for fiber in FIBERS:
        _settle(mixes, fiber, materials, log)
    return mixes


def features(mixes: pd.DataFrame, materials: Materials) -> dict[str, pd.Series]:
    """A fibre's index is its volume in percent, times its length over its diameter."""
    names = materials.named(MaterialRole.FIBER)
    volumes, indices = np.zeros((2, len(mixes), len(names)))
    deformed = pd.Series(0.0, mixes.index)
    for fiber in FIBERS:
        material, volume = _material(mixes, fiber, materials), mixes[fiber.volume]
        index = (volume * ratio(mixes[fiber.length], mixes[fiber.diameter])).mask(volume == 0, 0)
        volumes += _spread(volume, material, names)
        indices += _spread(index, material, names)
        shape = map_texts(mixes[fiber.kind], classify)
        deformed += index.where(shape.isin([Fiber.HOOKED, Fiber.TWISTED]), 0)
    columns = {"deformed_fiber_index": deformed}
    for position, name in enumerate(names):
        columns[f"{name}_pct"] = pd.Series(volumes[:, position], mixes.index)
        columns[f"{name}_index"] = pd.Series(indices[:, position], mixes.index)
    return columns


def _spread(amounts: pd.Series, material: pd.Series, names: list[str]) -> np.ndarray:
    """Put each row's amount in its material's column, and 0 in the others."""
    is_own = pd.Index(names).get_indexer(pd.Index(material))[:, None] == np.arange(len(names))
    return np.where(is_own, amounts.to_numpy(float)[:, None], 0)


def _material(mixes: pd.DataFrame, fiber: FiberColumns, materials: Materials) -> pd.Series:
    """A fibre that has an amount and no type is steel."""
    kind = mixes[fiber.kind]
    material = map_texts(kind, lambda text: material_of(text, materials))
    return material.mask(kind.isna() & ((mixes[fiber.volume] > 0) | (mixes[fiber.mass] > 0)), STEEL)


def _volume(
    mixes: pd.DataFrame,
    fiber: FiberColumns,
    material: pd.Series,
    materials: Materials,
) -> pd.Series:
    if mixes[fiber.mass].isna().all():
        return mixes[fiber.volume]
    density = material.fillna(STEEL).map({n: m.density_kg_m3 for n, m in materials.items()})
    return mixes[fiber.volume].fillna(100 * mixes[fiber.mass] / density)


def _place(
    mixes: pd.DataFrame, name: str, volume: pd.Series, materials: Materials, log: Findings
) -> None:
    """Move a fibre that has a column of its own to the first of the two places that suits it."""
    waiting = volume.notna()
    for fiber in FIBERS:
        material = _material(mixes, fiber, materials)
        same = waiting & (material == name)
        differs = same & (volume > 0) & ((mixes[fiber.volume] / volume - 1).abs() > 0.1)
        log.note(Action.LEFT_OUT, "two amounts for one fibre", differs, name)
        mixes[fiber.volume] = mixes[fiber.volume].mask(same, mixes[fiber.volume].fillna(volume))
        waiting &= ~same
    waiting &= volume > 0
    for fiber in FIBERS:
        free = waiting & mixes[fiber.kind].isna() & ~(mixes[fiber.volume] > 0)
        mixes[fiber.kind] = mixes[fiber.kind].mask(free, materials[name].label)
        mixes[fiber.volume] = mixes[fiber.volume].mask(free, volume)
        waiting &= ~free
    log.note(Action.LEFT_OUT, "more than two fibres", waiting, name)


def _settle(mixes: pd.DataFrame, fiber: FiberColumns, materials: Materials, log: Findings) -> None:
    kind, volume = mixes[fiber.kind], mixes[fiber.volume]
    material = _material(mixes, fiber, materials)
    hybrid = material.isna() & (map_texts(kind, classify) == Fiber.HYBRID) & (volume != 0)
    advice = "{}. Give the second one under `second_fiber`"
    log.note(Action.LEFT_OUT, "two fibres in one cell", hybrid, fiber.kind, advice, kind)
    stray = material.isna() & (volume > 0)
    log.note(Action.LEFT_OUT, "fibre amount without a fibre", stray, fiber.kind, "{}", kind)
    untyped = (volume > 0) & (kind.isna() | (kind == NOT_STATED))
    log.note(Action.FILLED, "fibre type not stated", untyped, fiber.kind, "taken as steel")
    mixes[fiber.kind] = kind.mask(untyped, materials[STEEL].label)
    mixes[fiber.volume] = volume.mask(material.isna(), 0)
