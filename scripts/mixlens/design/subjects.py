"""What a goal may name in one study: its properties, a mix's amounts, and their totals."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations

import pandas as pd

from mixlens.core.schema import Column, Law
from mixlens.core.settings.material import MaterialRole
from mixlens.data.mixes import masses
from mixlens.design.requirements import MAIN_RESULT, Goal, Objective, Requirement
from mixlens.errors import InputError, nearest
from mixlens.mix import physical
from mixlens.mix.materials import Materials
from mixlens.predict import Predictor
from mixlens.sheet.units import find_unit, name_key
from mixlens.trained.description import Description

CO2, COST, BINDER, WATER_BINDER, WATER_CEMENT = "co2", "cost", "binder", "w/b", "w/c"
AGE = "age_days"
PER_M3 = "kg/m³"
WORKABILITY = ("slump", "flow")


@dataclass(frozen=True)
class Subject:
    name: str
    label: str
    unit: str = ""
    takes_age: bool = False
    aliases: tuple[str, ...] = ()

    @property
    def in_words(self) -> str:
        """The label inside a sentence. Abbreviations, such as CO₂, keep their capitals."""
        label = self.label
        return label[0].lower() + label[1:] if label[1:2].islower() else label


TOTALS = (
    Subject(CO2, "CO₂", PER_M3, aliases=("co2_kg_m3", "carbon", "gwp")),
    Subject(COST, "Cost", "per m³", aliases=("cost_per_m3", "price")),
    Subject(BINDER, "Binder", PER_M3),
    Subject(WATER_BINDER, "Water/binder", aliases=("wb", "water_binder", "w/cm")),
    Subject(WATER_CEMENT, "Water/cement", aliases=("wc", "water_cement")),
)


class Subjects:
    """`properties` are predicted. `amounts` and `totals` are known exactly for any mix."""

    def __init__(self, predictor: Predictor) -> None:
        self.predictor = predictor
        self.tested_masses = self.masses(predictor.mixes)
        self.properties = {key or MAIN_RESULT: self._property(key) for key in predictor.properties}
        self.lever = lever_of(predictor)
        self.main = next(iter(self.properties))
        self.workability = [name for name in WORKABILITY if name in self.properties]
        self.totals = {total.name: total for total in TOTALS if self.tested_masses.shape[1]}
        numbers = {
            column.name: Subject(column.name, column.about or column.name, column.unit)
            for column in predictor.layout.inputs
            if predictor.mixes[column.name].dtype.kind == "f"
        }
        weighed = {
            name: Subject(name, material.label, PER_M3, aliases=material.aliases)
            for name, material in predictor.materials.items()
            if name in self.tested_masses
        }
        self.amounts = numbers | weighed
        self._all = self.totals | self.amounts | self.properties

    def __getitem__(self, name: str) -> Subject:
        return self._all[name]

    @property
    def objectives(self) -> dict[str, Subject]:
        return self.totals | {name: self[name] for name in self.variables} | self.properties

    @cached_property
    def variables(self) -> dict[str, Column]:
        """The numeric columns of a mix that differ among the data."""
        mixes = self.predictor.mixes
        return {
            column.name: column
            for column in self.predictor.layout.inputs
            if column.name in self.amounts and mixes[column.name].nunique() > 1
        }

    def usual_objective(self, vary: tuple[str, ...] = ()) -> Objective | None:
        """The cheap end of a paper's one varied column, or else the least CO2."""
        lever = self.predictor.recipe.lever
        columns = vary or tuple(filter(None, [self.lever]))
        if len(columns) == 1 and (lever or not self.totals):
            return Objective(columns[0], maximize=bool(lever and lever.prefer == "most"))
        return Objective(CO2) if self.totals else None

    def key(self, name: str) -> str:
        """Return a property's name among the predictor's."""
        return name if name in self.predictor.properties else ""

    def is_aggregate(self, name: str) -> bool:
        return name in self.predictor.materials.named(MaterialRole.AGGREGATE)

    def masses(self, mixes: pd.DataFrame) -> pd.DataFrame:
        return masses(mixes, self.predictor.layout, self.predictor.preparation)

    def measure(self, mixes: Description) -> pd.DataFrame:
        """Return the mixes' `amounts` and `totals`."""
        weighed, materials = mixes.masses, self.predictor.materials
        totals = {
            CO2: physical.co2_kg_m3,
            COST: physical.cost_per_m3,
            BINDER: physical.binder,
            WATER_BINDER: physical.water_binder,
            WATER_CEMENT: _water_cement,
        }
        known = {name: totals[name](weighed, materials) for name in self.totals}
        entered = mixes.mixes[
            [name for name in self.amounts if name not in weighed and name in mixes.mixes]
        ]
        table = pd.concat([pd.DataFrame(known, weighed.index), entered, weighed], axis=1)
        return table.reindex(columns=[*self.totals | self.amounts], fill_value=0.0)

    def find(self, text: str, asked_in: str) -> str:
        """Return the name of the subject that a user's word means."""
        if text in self._all:
            return text
        for subject in (*self.properties.values(), *self._all.values()):
            if name_key(text) in map(name_key, (subject.name, subject.label, *subject.aliases)):
                return subject.name
        if name_key(text) in self.predictor.recipe.property_names:
            problem = f"the model has no data on {text}. It predicts {', '.join(self.properties)}."
        else:
            known = [*self.properties, *self.totals, *self.variables]
            problem = (
                f"unknown name '{text}'.{nearest(text, known)} Choose from {', '.join(known)}."
            )
        raise InputError(asked_in, problem)

    def variable(self, text: str) -> str:
        """Return the column that a user's word means, if the data let it vary."""
        name = self.find(text, "vary")
        if name in self.variables:
            return name
        if name in self.tested_masses and not (self.tested_masses[name] > 0).any():
            raise InputError("vary", f"the model has no data for {name}, so it cannot be varied.")
        raise InputError(
            "vary", f"name a numeric column to vary: one of {', '.join(self.variables)}."
        )

    def resolve(self, goal: Goal) -> Goal:
        """Return the goal in this study's names, if it makes sense here."""
        requirements = tuple(map(self._requirement, goal.requirements))
        objective = goal.objective
        if objective:
            objective = replace(objective, subject=self.find(objective.subject, "objective"))
            self._check_age(objective.subject, objective.age_days, "objective")
        return Goal(requirements, objective, goal.confidence)

    def _requirement(self, asked: Requirement) -> Requirement:
        subject = self[self.find(asked.subject, "requirements")]
        self._check_age(subject.name, asked.age_days, "requirements")
        at_least, at_most = (_converted(limit, asked.unit, subject) for limit in asked.limits)
        return Requirement(subject.name, at_least, at_most, asked.age_days)

    def _check_age(self, name: str, age_days: float | None, asked_in: str) -> None:
        if age_days is None:
            return
        if not self[name].takes_age:
            problem = f"{name} takes no age in this study. Leave out @{age_days:g}."
            raise InputError(asked_in, problem)
        ages = self.predictor.model(self.key(name)).features[AGE]
        if not ages.min() <= age_days <= ages.max():
            tested = " to ".join(f"{age:g}" for age in sorted({ages.min(), ages.max()}))
            raise InputError(asked_in, f"the data have {name} at {tested} days, not {age_days:g}.")

    def _property(self, key: str) -> Subject:
        schema, recipe = self.predictor.properties[key].schema, self.predictor.recipe
        target = schema.target
        if recipe.relative_to:
            target = replace(schema[recipe.relative_to], name="", about="Compressive strength")
        label = target.about or target.name
        measured = recipe.for_property(key).measured
        spellings = (
            a for column in recipe.columns if column.name == measured for a in column.aliases
        )
        aliases = [target.name, label.split()[0], measured, *(spellings if key else ())]
        if key == next(iter(self.predictor.properties)):
            aliases.append(MAIN_RESULT)
        ages = any(f.law == Law.AGE and f.name == AGE for f in (*schema.inputs, *schema.extras))
        return Subject(key or MAIN_RESULT, label, target.unit, ages, tuple(filter(None, aliases)))


def _converted(limit: float, unit: str, subject: Subject) -> float:
    """Return a limit that was written in `unit`, in the subject's own."""
    if name_key(unit) in ("", name_key(subject.unit)):
        return limit
    given, own = find_unit(unit), find_unit(subject.unit)
    if not given or not own or given.dimension != own.dimension:
        wanted = f"in {subject.unit}" if subject.unit else "as a plain number"
        raise InputError("requirements", f"give {subject.name} {wanted}, not in {unit}.")
    return (limit * given.factor + given.offset - own.offset) / own.factor


def _water_cement(masses: pd.DataFrame, materials: Materials) -> pd.Series:
    water, cement = (
        physical.total(masses, materials, role)
        for role in (MaterialRole.WATER, MaterialRole.CEMENT)
    )
    return water / cement.where(cement > 0)


def lever_of(predictor: Predictor) -> str | None:
    """Return the one column that a paper's study usually varies."""
    if lever := predictor.recipe.lever:
        return lever.feature if predictor.layout.engineered else lever.column
    return None


def check_ages_agree(goal: Goal, subjects: Subjects, usual_age: float) -> None:
    """Refuse limits that only a strength that falls with age could meet."""
    aged = [r for r in goal.requirements if subjects[r.subject].takes_age]
    for early, late in permutations(aged, 2):
        in_order = (early.age_days or usual_age) <= (late.age_days or usual_age)
        if early.subject == late.subject and in_order and early.at_least > late.at_most:
            problem = f"{early} and {late} contradict: strength does not fall with age."
            raise InputError("requirements", problem)
