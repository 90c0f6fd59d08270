"""Which mixes a user's sheet stands for: those that it lists, or variations of its one mix."""

import pandas as pd

from mixlens.core.settings.material import MaterialRole
from mixlens.design.ranges import Leeway, blend_space, weighed_columns
from mixlens.design.requirements import Goal
from mixlens.design.space import Space
from mixlens.design.subjects import Subjects
from mixlens.design.sweep import sweep_space
from mixlens.errors import InputError
from mixlens.trained.new_mixes import NewMixes, located

MOST_LISTED = 20_000


def candidate_space(
    new: NewMixes,
    subjects: Subjects,
    goal: Goal,
    vary: list[str],
    trials: pd.DataFrame,
    to_cast: bool,
) -> Space:
    if new.layout.engineered != subjects.predictor.layout.engineered:
        names = ", ".join(subjects.variables)
        raise InputError(new.sheet.path, f"give it the columns of the study's table: {names}.")
    asked = tuple(subjects.find(name, "vary") for name in vary)
    if len(new.mixes) > 1:
        return _listed(new, asked)
    if reasons := _unsound(new):  # Every design would inherit a slip in the starting mix.
        raise InputError(new.sheet.path, *reasons)
    varied = _varied(new, subjects, goal, asked)
    if len(varied) == 1:
        return sweep_space(new, subjects, varied[0])
    if subjects.predictor.recipe.relative_to:
        problem = "vary one column at a time: this study compares a mix with its one control."
        raise InputError("vary", problem)
    wetting = [] if asked else _keeping_it_workable(subjects, goal)
    kept = tuple(name for name in varied if name in wetting)
    return blend_space(new, subjects, goal, Leeway(varied, kept, trials, to_cast))


def _unsound(new: NewMixes) -> list[str]:
    scope = [f"row {row} is out of scope ({why})." for row, why in new.out_of_scope.items()]
    return [*scope, *map(located, new.doubts)]


def _listed(new: NewMixes, varied: tuple[str, ...]) -> Space:
    if varied:
        problem = f"to vary {', '.join(varied)}, give one mix to start from, not {len(new.mixes)}."
        raise InputError(new.sheet.path, problem)
    if len(new.mixes) > MOST_LISTED:
        problem = (
            f"there are {len(new.mixes):,} mixes to choose among. Give {MOST_LISTED:,} at most."
        )
        raise InputError(new.sheet.path, problem)
    reasons = _unsound(new)
    sound = new.imputed.drop(index=[doubt.row for doubt in new.doubts], errors="ignore")
    if sound.empty:
        raise InputError(new.sheet.path, *reasons)
    notes = tuple(f"Not considered: {why}" for why in reasons)
    mixes = new.mixes.loc[sound.index]
    if "mix" in mixes:
        mixes["mix"] = mixes["mix"].fillna("Row " + mixes.index.to_series().astype("str"))
    return Space(new, mixes, notes=notes)


def _varied(
    new: NewMixes, subjects: Subjects, goal: Goal, asked: tuple[str, ...]
) -> tuple[str, ...]:
    # A fibre is a material by its name, but a mix states it by its volume.
    columns = {name: column for column, name in weighed_columns(new.imputed, subjects).items()}
    varied = tuple(dict.fromkeys(subjects.variable(columns.get(name, name)) for name in asked))
    return varied or _usually_varied(new, subjects, goal)


def _usually_varied(new: NewMixes, subjects: Subjects, goal: Goal) -> tuple[str, ...]:
    aim = goal.objective.subject if goal.objective else None
    if subjects.lever or not subjects.totals:
        on_its_own = aim in subjects.variables and not subjects.predictor.recipe.relative_to
        column = aim if on_its_own else subjects.lever
        return (column,) if column else tuple(subjects.variables)
    wanted = {r.subject for r in goal.requirements if r.at_least > 0}
    if goal.objective and goal.objective.maximize:
        wanted.add(goal.objective.subject)
    start = new.imputed.iloc[0]
    return tuple(
        column if start[column] > 0 else subjects.variable(column)
        for column, material in weighed_columns(new.imputed, subjects).items()
        if start[column] > 0 or material in wanted
    )


def _keeping_it_workable(subjects: Subjects, goal: Goal) -> list[str]:
    """Water and admixtures cost strength or CO2, so a search that ignores the slump strips them.

    The water may fall if the model can show what that does to the slump.
    """
    named = {one.subject for one in (*goal.requirements, goal.objective) if one}
    if named & {*subjects.workability}:
        return []
    roles = [MaterialRole.ADMIXTURE, *([] if subjects.workability else [MaterialRole.WATER])]
    wetting = subjects.predictor.materials.named(*roles)
    return [name for name in wetting if name in subjects.variables and name not in named]
