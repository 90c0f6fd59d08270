"""From a user's mixes and goal to a question that can be searched, or to a refusal."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from mixlens.core.settings.material import Figure
from mixlens.design.candidates import candidate_space
from mixlens.design.requirements import Goal, Objective, Requirement
from mixlens.design.space import Space, described
from mixlens.design.subjects import AGE, CO2, COST, Subjects, check_ages_agree
from mixlens.errors import InputError
from mixlens.labs.forecast import Floats
from mixlens.labs.lab import LabView
from mixlens.mix import physical
from mixlens.predict import UserLab
from mixlens.recipes.columns import USUAL_AGE_DAYS
from mixlens.sheet.units import name_key
from mixlens.trained.description import Description
from mixlens.trained.new_mixes import MixTable
from mixlens.trained.outlook import Outlook

FIGURES: dict[str, Figure] = {CO2: "co2_kg_per_kg", COST: "price_per_kg"}
DOUBT_PER_STEP = 0.5
"""How far off the predicted step from the closest trial's result may be, as a share of it."""


@dataclass(frozen=True)
class Test:
    """A property at an age. Without one, at the age that each mix states."""

    property: str
    age_days: float | None = None

    def of(self, mixes: Description) -> Description:
        age = {} if self.age_days is None else {AGE: self.age_days}
        return replace(
            mixes, mixes=mixes.mixes.assign(**age), features=mixes.features.assign(**age)
        )


@dataclass(frozen=True)
class Request:
    lab: UserLab
    subjects: Subjects
    goal: Goal
    space: Space

    @classmethod
    def read(
        cls, lab: UserLab, mixes: MixTable, goal: Goal, vary: Iterable[str], to_cast: bool = False
    ) -> Self:
        subjects, new = Subjects(lab.predictor), lab.predictor.read(mixes).checked()
        goal = subjects.resolve(goal)
        ages = new.imputed.get(AGE, pd.Series()).dropna()
        if ages.nunique() == 1:
            goal = _at_own_age(goal, ages.iloc[0])
        check_ages_agree(goal, subjects, ages.iloc[0] if len(ages) else USUAL_AGE_DAYS)
        columns = [vary] if isinstance(vary, str) else list(vary)
        trials = (
            lab.trials.mixes if lab.trials and lab.trials.read.layout == new.layout else new.imputed
        )
        space = candidate_space(new, subjects, goal, columns, trials, to_cast)
        return cls(lab, subjects, goal, space)

    @property
    def objective(self) -> Objective:
        usual = self.subjects.usual_objective(self.space.varied)
        return self.goal.objective or usual or Objective(self.subjects.main, maximize=True)

    @property
    def asked(self) -> list[Requirement | Objective]:
        return [*self.goal.requirements, self.objective]

    @property
    def confidence(self) -> float:
        """Where the goal has none, that of the interval's lower bound."""
        return self.goal.confidence or (1 + self.lab.predictor.level) / 2

    @cached_property
    def tests(self) -> list[Test]:
        """What must be predicted: the properties that the goal names, and always the main one."""
        named = [*filter(None, map(self.test_of, self.asked))]
        return list(dict.fromkeys([self.main_test, *named]))

    @cached_property
    def main_test(self) -> Test:
        """The main property at the mix's own age, unless the goal names it at others alone."""
        named = map(self.test_of, self.asked)
        own = [test for test in named if test and test.property == self.subjects.main]
        latest = max(own, key=lambda test: test.age_days or math.inf, default=None)
        return latest or Test(self.subjects.main)

    @cached_property
    def candidates(self) -> Description:
        return described(self.space.mixes, self.lab.predictor)

    @cached_property
    def tried(self) -> pd.DataFrame:
        """The lab's trial mixes, tested or waiting, each once, at the candidates' age."""
        candidates = self.space.new.imputed
        if not (trials := self.lab.trials):
            return candidates.iloc[:0]
        mixes = pd.concat([trials.mixes, trials.waiting]).reindex(columns=candidates.columns)
        if self.subjects[self.subjects.main].takes_age:
            mixes[AGE] = candidates[AGE].mode().max()
        return mixes.drop_duplicates([column.name for column in self.space.new.layout.inputs])

    def known_labs(self, mixes: pd.DataFrame) -> pd.Series:
        """Return the lab of the table that each mix names as its source, or an empty text."""
        known = {name_key(name): name for name in self.lab.predictor.main.regressor.sources}
        return mixes["source"].map(lambda source: known.get(name_key(str(source)), ""))

    def source(self, mixes: pd.DataFrame) -> str | None:
        labs = self.known_labs(mixes).unique()
        return labs[0] if len(labs) == 1 else None

    def outlook(self, mixes: Description, test: Test) -> Outlook:
        return self.lab.outlook(
            test.of(mixes), self.subjects.key(test.property), self.source(mixes.mixes)
        )

    def wary_outlook(self, mixes: Description, test: Test) -> Outlook:
        """Allow for a free search, which ends where few mixes of the data are.

        There the model understates what a change of mix does. Nor do trials that agree show a calm
        lab, for they were chosen to be alike.
        """
        outlook = self.outlook(mixes, test)
        if self.space.blend is None or not len(tried := self._tried_centres[test]):
            return outlook
        forecast = outlook.forecast
        step = np.abs(forecast.centre[:, None] - tried).min(axis=1)
        spread = np.hypot(forecast.spread / min(outlook.inflation, 1), DOUBT_PER_STEP * step)
        return replace(outlook, forecast=replace(forecast, spread=spread))

    @cached_property
    def _tried_centres(self) -> dict[Test, Floats]:
        """What each test would give of the trial mixes that have a result for its property."""
        if not self.lab.trials:
            return dict.fromkeys(self.tests, np.empty(0))
        trials, centres = self.lab.trials.used, {}
        own_age = self.space.new.imputed.iloc[0].get(AGE)
        for test in self.tests:
            target = self.lab.predictor.model(self.subjects.key(test.property)).schema.target
            tested = trials.take(trials.features[target.name].notna())
            at_age = Test(test.property, test.age_days or own_age)
            centres[test] = self.outlook(tested, at_age).forecast.centre
        return centres

    def view(self, mixes: Description, property_name: str) -> LabView:
        key = self.subjects.key(property_name)
        return self.lab.view(mixes, key, self.source(self.space.mixes))

    def test_of(self, asked: Requirement | Objective) -> Test | None:
        """Return the test that settles it, or None if the mix's masses do."""
        predicted = asked.subject in self.subjects.properties
        return Test(asked.subject, asked.age_days) if predicted else None

    def check_objective(self) -> None:
        """Refuse a goal that needs a figure or a mass which nobody gave. Neither counts as zero."""
        varied = self.space.varied
        if len(varied) > 1 and not (self.goal.objective or self.subjects.usual_objective(varied)):
            problem = f"name a numeric column to vary: one of {', '.join(varied)}."
            raise InputError("vary", f"{problem} To vary several, say what to minimize.")
        materials = self.lab.predictor.materials
        named = {one.subject for one in self.asked}
        for total in sorted(named & FIGURES.keys() & self.subjects.totals.keys()):
            weighed, figure = self.candidates.masses, FIGURES[total]
            if lacking := physical.lacking(weighed, materials, figure):
                problem = f"it needs a {physical.FIGURE_LABELS[figure]} for {', '.join(lacking)}."
                raise InputError(total, f"{problem} Give it in your materials table ({figure}).")
            if unstated := list(weighed.columns[weighed.isna().all()]):
                raise InputError(total, f"it needs the mass of {', '.join(unstated)}.")


def _at_own_age(goal: Goal, age_days: float) -> Goal:
    """Naming the mix's own age says nothing new, and must not make one test count as two."""
    own = (replace(r, age_days=None) if r.age_days == age_days else r for r in goal.requirements)
    return replace(goal, requirements=tuple(own))
