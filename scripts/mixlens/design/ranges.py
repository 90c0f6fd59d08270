"""How far each material of a starting mix may go, when several change at once."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from mixlens.core.settings.material import BINDER_ROLES, MaterialRole
from mixlens.design.blend import Blend
from mixlens.design.requirements import Goal
from mixlens.design.space import FIBERS, Space, in_users_words, needs_a_fiber
from mixlens.design.subjects import BINDER, WATER_BINDER, Subjects
from mixlens.errors import InputError
from mixlens.mix.fibers import STEEL, material_of
from mixlens.mix.physical import Basis
from mixlens.recipes.columns import MASS_BASIS
from mixlens.trained.new_mixes import NewMixes

RARE_SHARE = 0.02
"""So much of the data at either end of a range is left to its outliers and slips."""
INCIDENTAL = 0.05
"""A material that changes by less was only making room for another."""
AIR = 0.02
FINELY_WEIGHED_KG = 20
FIRST_SAMPLE = 1000
OPTIONAL_ROLES = (MaterialRole.SCM, MaterialRole.FILLER, MaterialRole.ADMIXTURE, MaterialRole.FIBER)


@dataclass(frozen=True)
class Leeway:
    """What may change in a starting mix. The materials that are `kept` may rise, but not fall."""

    varied: tuple[str, ...]
    kept: tuple[str, ...]
    trials: pd.DataFrame
    to_cast: bool
    """A mix to cast may go to the data's extremes. A design follows only where a trial has been."""


def weighed_columns(start: pd.DataFrame, subjects: Subjects) -> dict[str, str]:
    """Return the material whose amount each column of the mix states."""
    materials = subjects.predictor.materials
    columns = {
        name: name
        for name in subjects.tested_masses
        if name in start and materials[name].role != MaterialRole.FIBER
    }
    for fiber in FIBERS if columns else ():
        if fiber.volume in start and start[fiber.volume].iloc[0] > 0:
            columns[fiber.volume] = material_of(start[fiber.kind].iloc[0], materials) or STEEL
    return columns


def blend_space(new: NewMixes, subjects: Subjects, goal: Goal, leeway: Leeway) -> Space:
    weighed, varied = weighed_columns(new.imputed, subjects), leeway.varied
    in_kg = [column for column, material in weighed.items() if column == material]
    start = _start_per_m3(new, subjects, in_kg)
    if missing := [c for c in varied if c.endswith("fiber_volume_pct") and c not in weighed]:
        raise InputError(new.sheet.path, needs_a_fiber(missing[0]))
    columns = tuple(dict.fromkeys([*(c for c in weighed if start[c].iloc[0] > 0), *varied]))
    space = Space(new, start, varied, columns=columns, kept=leeway.kept)
    amounts = space.amounts(start)[0]
    asked = _blend(space, subjects, weighed, amounts)
    limits = _limits(goal, space, subjects, weighed)
    _check_possible(asked, limits, space, goal)
    at_least, at_most = np.where(np.isin(columns, leeway.kept), amounts, limits[0]), limits[1]

    known = np.vstack([amounts, space.amounts(_per_m3(leeway.trials, in_kg, subjects))])
    ranges = [_tested_range(c, weighed.get(c), subjects) for c in columns]
    (least, low, high, most), moves = np.array(ranges).T, asked.varied
    if leeway.to_cast:
        low, high = least, most
    # The user's own mixes and limits may lie where few others do, though not outside all the data.
    own = np.where(known > 0, known, low)
    low = np.maximum(np.minimum.reduce([low, *own, at_most]), least)
    high = np.minimum(np.maximum.reduce([high, *own, at_least]), most)
    tested = {c: (low[i], high[i]) for i, c in enumerate(columns) if moves[i] and most[i]}

    reach = np.array([_usual_change(c, weighed.get(c), subjects) for c in columns])
    nearest, farthest = known.min(axis=0) - reach, known.max(axis=0) + reach
    low, high = np.clip([np.minimum(nearest, at_most), np.maximum(farthest, at_least)], low, high)
    trusted = {c: (nearest[i], farthest[i]) for i, c in enumerate(columns) if c in tested}

    may_go = (asked.optional & (nearest <= 0)) | (amounts == 0) | (most == 0) | (at_most <= 0)
    blend = replace(
        asked,
        low=np.where(moves, np.clip(at_least, low, high), amounts),
        high=np.where(moves, np.clip(at_most, low, high), amounts),
        optional=moves & (at_least <= 0) & may_go,
        water_binder=_water_binder(goal),
    )
    unknown = [subjects[weighed.get(c, c)].in_words for c in varied if c not in tested]
    notes = [f"The model has no data for {name}, so the designs leave it out." for name in unknown]
    if not weighed:
        notes.append("This study knows no column as a material, so the volume is not balanced.")
    space = replace(space, blend=blend, tested=tested, trusted=trusted, notes=tuple(notes))
    return replace(space, mixes=space.made_of(_first_sample(blend, amounts, space, subjects)))


def _start_per_m3(new: NewMixes, subjects: Subjects, in_kg: list[str]) -> pd.DataFrame:
    per_m3 = subjects.masses(new.imputed)[in_kg]
    if unstated := [column for column in in_kg if per_m3[column].isna().any()]:
        problem = f"give the mass of {', '.join(unstated)}: a design must fill a cubic metre."
        raise InputError(new.sheet.path, problem)
    start = in_users_words(new.imputed, new)
    start = start.assign(**per_m3.round(1).mask(per_m3 < FINELY_WEIGHED_KG, per_m3.round(3)))
    start[[fiber.mass for fiber in FIBERS if fiber.mass in start]] = np.nan  # The volume says it.
    if in_kg:
        start[MASS_BASIS.name] = Basis.PER_CUBIC_METRE.value
    return start


def _first_sample(blend: Blend, start: np.ndarray, space: Space, subjects: Subjects) -> np.ndarray:
    generator = np.random.default_rng(0)
    near = blend.near(start[None], FIRST_SAMPLE // 2, 0.2, generator)
    sample = np.vstack(
        [blend.made_real(start[None]), near, blend.anywhere(FIRST_SAMPLE // 2, generator)]
    )
    if not len(sample):
        problem = f"no amounts of {', '.join(space.varied)} that the data cover fill a cubic metre"
        predictor = subjects.predictor
        why = predictor.main.domain.why_outside(predictor.describe(space.new.imputed)).iloc[0]
        cure = f"The mix is outside the data: {why}" if why else "Vary more of the masses"
        raise InputError(space.new.sheet.path, f"{problem}. {cure}.")
    return sample


def _blend(space: Space, subjects: Subjects, weighed: dict[str, str], start: np.ndarray) -> Blend:
    """Return the blend as the user asked for it, before the data and the goal narrow it."""
    materials = subjects.predictor.materials
    roles = pd.Series([materials[weighed[c]].role if c in weighed else None for c in space.columns])
    moves = np.isin(space.columns, space.varied)
    m3_per_unit = np.array(
        [
            _kg_per_unit(c, weighed, subjects) / materials[weighed[c]].density_kg_m3
            if c in weighed
            else 0
            for c in space.columns
        ]
    )
    volume = filled = float(start @ m3_per_unit)
    if (m3_per_unit[moves] > 0).any():
        # Aggregate makes up a cubic metre. Without it, binder should not take the place of air.
        tops_up = (roles[moves] == MaterialRole.AGGREGATE).any()
        volume = 1 if tops_up or abs(filled - 1) > AIR else filled
    return Blend(
        m3_per_unit,
        low=np.where(moves, 0, start),
        high=np.where(moves, np.inf, start),
        optional=moves & roles.isin(OPTIONAL_ROLES).to_numpy(),
        is_water=(roles == MaterialRole.WATER).to_numpy(),
        is_binder=roles.isin(BINDER_ROLES).to_numpy(),
        volume=volume,
    )


def _kg_per_unit(column: str, weighed: dict[str, str], subjects: Subjects) -> float:
    material = weighed[column]
    return 1 if material == column else subjects.predictor.materials[material].density_kg_m3 / 100


def _per_m3(mixes: pd.DataFrame, in_kg: list[str], subjects: Subjects) -> pd.DataFrame:
    return mixes.assign(**subjects.masses(mixes)[in_kg])


def _in_the_data(column: str, material: str | None, subjects: Subjects) -> pd.Series:
    if material is None:
        return subjects.predictor.mixes[column].dropna()
    return subjects.tested_masses[material] / _kg_per_unit(column, {column: material}, subjects)


def _tested_range(column: str, material: str | None, subjects: Subjects) -> np.ndarray:
    """Return the least, the usual ends and the most of the data's mixes that hold the material."""
    seen = _in_the_data(column, material, subjects)
    seen = seen[seen > 0] if material else seen
    return np.quantile(seen, [0, RARE_SHARE, 1 - RARE_SHARE, 1]) if len(seen) else np.zeros(4)


def _usual_change(column: str, material: str | None, subjects: Subjects) -> float:
    """Return the range over which a lab that varied this usually did so.

    Beyond it, an effect is known only by comparing labs, which differ in much else.
    """
    by_lab = _in_the_data(column, material, subjects).groupby(subjects.predictor.mixes["source"])
    ranges = by_lab.max() - by_lab.min()
    varied = ranges[ranges > INCIDENTAL * by_lab.max().abs()]
    return float(varied.median()) if len(varied) else np.inf


def _limits(goal: Goal, space: Space, subjects: Subjects, weighed: dict[str, str]) -> np.ndarray:
    """Return the least and the most that the requirements allow of each column."""
    limits = np.array([[-np.inf], [np.inf]]).repeat(len(space.columns), axis=1)
    for position, column in enumerate(space.columns):
        for requirement in goal.requirements:
            if requirement.subject in (column, weighed.get(column)):
                by_mass = requirement.subject != column
                low, high = np.divide(
                    requirement.limits, _kg_per_unit(column, weighed, subjects) if by_mass else 1
                )
                limits[:, position] = max(low, limits[0, position]), min(high, limits[1, position])
    return limits


def _water_binder(goal: Goal) -> tuple[float, float]:
    asked = [r.limits for r in goal.requirements if r.subject == WATER_BINDER]
    return asked[0] if asked else (0, np.inf)


def _check_possible(asked: Blend, limits: np.ndarray, space: Space, goal: Goal) -> None:
    """Refuse limits on amounts that no cubic metre can meet, whatever the data and the model."""
    exact = [r for r in goal.requirements if r.subject in (*space.columns, BINDER, WATER_BINDER)]
    if not exact:
        return
    from scipy.optimize import LinearConstraint, milp  # Slow to import, and seldom needed.

    water, binder = asked.is_water.astype(float), asked.is_binder.astype(float)
    rules = [
        LinearConstraint(asked.m3_per_unit, asked.volume - 1e-6, asked.volume + 1e-6),
        LinearConstraint(np.eye(len(water)), *limits),
        *(LinearConstraint(binder, *r.limits) for r in exact if r.subject == BINDER),
    ]
    for side, ratio in zip((1, -1), _water_binder(goal), strict=True):
        if np.isfinite(ratio):
            rules.append(LinearConstraint(side * (water - ratio * binder), lb=0))
    if not milp(np.zeros(len(water)), constraints=rules, bounds=(asked.low, asked.high)).success:
        held = [column for column in space.columns if column not in space.varied]
        keeping = f", with {', '.join(held)} as in the starting mix" if held else ""
        problem = f"no cubic metre can have {', '.join(map(str, exact))}{keeping}"
        raise InputError("requirements", f"they contradict: {problem}.")
