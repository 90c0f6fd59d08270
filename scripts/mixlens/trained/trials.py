"""The mixes that a user's lab has tested. Each row is used, or is told why not."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd

from mixlens.core.findings import Action, Finding, Findings
from mixlens.core.schema import Law
from mixlens.core.settings.preparation import Preparation
from mixlens.data import mixes as steps
from mixlens.data.age_checks import check_ages
from mixlens.data.ages import sheet_rows
from mixlens.data.repeats import first_alike
from mixlens.errors import InputError
from mixlens.outputs.words import brief
from mixlens.recipes.layout import study_recipe
from mixlens.sheet.problems import Problem
from mixlens.trained.description import Description, Spellings
from mixlens.trained.new_mixes import NewMixes, as_problems, located
from mixlens.trained.property_model import PropertyModel

MAX_TRIALS = 200
SURPRISING_SPREADS = 3
SLIP_FACTOR = 4
"""The least of the usual slips is 6.9, between ksi and MPa."""
SLIPPED_FALL = 0.2
"""A mix that loses this share of its strength with age more likely has its results swapped."""
HARMLESS = (Finding.CONTROL_MIX, Finding.OTHER_AGE, Finding.NO_RESULT, Finding.REPEAT)


@dataclass(frozen=True)
class Trials:
    """`used` holds the tests that count. A row with a problem is `unused`, and stops a command."""

    read: NewMixes
    used: Description
    problems: list[Problem]
    unused: dict[object, str]
    remarks: dict[object, str] = field(default_factory=dict)

    @property
    def mixes(self) -> pd.DataFrame:
        return self.used.mixes

    @property
    def waiting(self) -> pd.DataFrame:
        """The mixes that have no result yet."""
        rows = [row for row, why in self.unused.items() if why == Finding.NO_RESULT]
        return self.read.imputed[self.read.imputed.index.isin(rows)]

    @property
    def notes(self) -> list[str]:
        unused = [
            f"row {row} is not used ({why})."
            for row, why in self.unused.items()
            if not why.startswith(Finding.CONTROL_MIX)
        ]
        remarks = [
            f"row {row} is used, but is unusual ({why})." for row, why in self.remarks.items()
        ]
        return [f"{self.read.sheet.path}: {note}" for note in (*self.read.notes, *unused, *remarks)]

    def checked(self) -> Self:
        if self.problems:
            raise InputError(self.read.sheet.path, *map(located, self.problems))
        return self


def examine(
    new: NewMixes,
    preparation: Preparation,
    models: Mapping[str, PropertyModel],
    spellings: Spellings,
) -> Trials:
    log = Findings()
    _leave_out_untested(new, log)
    doubts = [*new.doubts, *_implausible_ratios(new, preparation)]
    problems = [*new.problems, *(doubt for doubt in doubts if doubt.row not in log.left_out)]
    problems += _falls_with_age(log.kept(new.mixes), new, preparation)
    sound = log.kept(new.imputed).drop([problem.row for problem in problems], errors="ignore")
    paired = steps.pair(sound, new.mixes, new.layout, preparation, log)
    tests = Description.of(paired, new.layout, preparation)
    tests = _at_known_ages(tests.respelt(spellings), models, log)
    _leave_out_uninformative(tests.features, models, log)
    tests = tests.take(log.kept(tests.mixes).index)

    unused = new.out_of_scope | log.left_out
    problems += [
        Problem(f"it cannot serve as a trial mix ({reason}).", row=row)
        for row, reason in unused.items()
        if not reason.startswith(HARMLESS)
    ]
    remarks: dict[object, str] = {}
    for model in reversed(list(models.values())):  # The main property has the last word.
        own = tests.take(tests.features[model.schema.target.name].notna())
        slips, surprises = _judge_results(own, model, new)
        why = model.domain.why_outside(own)
        remarks |= why[why != ""].to_dict() | {
            problem.row: problem.message for problem in surprises
        }
        problems += slips
    remarks |= {problem.row: problem.message for problem in new.unusual}
    remarks |= {record.row: record.reason for record in log.unusual}

    unused |= {problem.row: problem.message for problem in problems if problem.row is not None}
    used = tests.take(tests.mixes.index.difference(list(unused), sort=False))
    remarks = {row: remarks[row] for row in used.mixes.index if row in remarks}
    return Trials(new, used, problems, unused, remarks)


def _implausible_ratios(new: NewMixes, preparation: Preparation) -> list[Problem]:
    """A value may be truly extreme, but an implausible ratio more likely has a slip behind it."""
    ratios = {feature.name for feature in study_recipe(preparation).inputs} - set(new.mixes)
    return [problem for problem in new.unusual if problem.column in ratios]


def _falls_with_age(tests: pd.DataFrame, new: NewMixes, preparation: Preparation) -> list[Problem]:
    log = Findings()
    check_ages(tests, new.layout, preparation, log, SLIPPED_FALL)
    return list(as_problems(log.records, new.table, preparation))


def _leave_out_untested(new: NewMixes, log: Findings) -> None:
    tested, rows = new.layout.is_tested(new.mixes), sheet_rows(new.mixes.index)
    if (count := rows[tested].nunique()) > MAX_TRIALS:
        raise InputError(new.sheet.path, f"{count} trial mixes are over the limit of {MAX_TRIALS}.")
    unreadable = rows.isin([problem.row for problem in new.problems])
    log.note(Action.LEFT_OUT, Finding.NO_RESULT, ~tested & ~unreadable, "")


def _at_known_ages(
    tests: Description, models: Mapping[str, PropertyModel], log: Findings
) -> Description:
    """Data of one age cannot tell a young mix from a weak lab, so other ages do not count."""
    features = tests.features.copy()
    for model in models.values():
        target = model.schema.target.name
        for age in (feature.name for feature in model.schema.inputs if feature.law == Law.AGE):
            if len(known := model.features[age].dropna().unique()) == 1:
                other = (
                    features[target].notna() & features[age].notna() & (features[age] != known[0])
                )
                features[target] = features[target].mask(other)
                results = features[[own.schema.target.name for own in models.values()]]
                detail = f"the data have {target} results at {known[0]:g} days alone"
                emptied = other & results.isna().all(axis=1)
                log.note(Action.LEFT_OUT, Finding.OTHER_AGE, emptied, age, detail)
                log.note(Action.FLAGGED, "one result does not count", other & ~emptied, age, detail)
    return replace(tests, features=features)


def _leave_out_uninformative(
    features: pd.DataFrame, models: Mapping[str, PropertyModel], log: Findings
) -> None:
    results = features[[model.schema.target.name for model in models.values()]].notna()
    other = "of a property that is modelled"
    log.note(Action.LEFT_OUT, Finding.NO_RESULT, ~results.any(axis=1), "", other)
    first = first_alike(features.drop(columns="source"))
    log.note(Action.LEFT_OUT, Finding.REPEAT, first != first.index, "", "of row {}", first)
    for model in models.values():
        # The effect of such an input would be taken for the lab's.
        for feature in (feature for feature in model.schema.inputs if feature.law):
            lacking = results[model.schema.target.name] & features[feature.name].isna()
            log.note(Action.LEFT_OUT, f"{feature.about} is missing", lacking, "")


def _judge_results(
    tests: Description, model: PropertyModel, new: NewMixes
) -> tuple[list[Problem], list[Problem]]:
    """Return the results that are likely slips, and those that are merely surprising."""
    if not len(tests):
        return [], []
    target = model.schema.target
    measured = tests.features[target.name].to_numpy()
    forecast = model.regressor.lab().forecast(tests.features)
    expected = forecast.prediction
    low, high = model.features[target.name].agg(["min", "max"])
    floor = low / 3 if low > 0 else low - (high - low)
    absurd = (measured < floor) | (measured > high + (high - low))
    surprising = np.abs(forecast.deviations(measured)) > SURPRISING_SPREADS
    off = (measured > SLIP_FACTOR * expected) | (measured < expected / SLIP_FACTOR)
    slip = absurd | (surprising & off & (low >= 0))
    if any(
        c.name == model.measured and c.kind == "number" and c.plausible for c in new.layout.columns
    ):
        slip[:] = False  # A slump may be anything from 0 up, and its unit has been checked.
    column, header = model.measured, new.table.headers.get(model.measured, "")

    def problem(position: int, advice: str = "") -> Problem:
        value = f"{target.about.lower()} {brief(measured[position])} {target.unit}".strip()
        usual = f"the {brief(expected[position])} that was expected"
        if absurd[position]:
            usual = f"all the data ({brief(low)} to {brief(high)})"
        message, row = f"{value} is far from {usual}", tests.mixes.index[position]
        return Problem(message, advice, column=column, header=header, row=row)

    slips = [problem(i, "(check the test and its unit).") for i in np.flatnonzero(slip).tolist()]
    return slips, [problem(i) for i in np.flatnonzero((surprising | absurd) & ~slip).tolist()]
