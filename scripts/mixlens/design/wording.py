"""A design or a suggestion, in sentences."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from mixlens.core.schema import with_unit
from mixlens.design.appraisal import Pool
from mixlens.design.printing import TOTALS, prediction_column
from mixlens.design.request import FIGURES, Request, Test
from mixlens.design.requirements import Requirement
from mixlens.design.space import described
from mixlens.design.subjects import CO2, Subject
from mixlens.mix import physical

A_MIX_TO_TEST = "A design is a mix to test, and not a structural specification."
NEAR_A_BOUND, NEAR_THE_EDGE = 0.01, 0.95
OFF_A_CUBIC_METRE = 0.03
WORKABILITY = {"slump", "flow"}


def percent(chance: float) -> str:
    """Round a chance down, and never to certainty.

    >>> [percent(chance) for chance in (0.004, 0.8996, 0.9, 1)]
    ['under 1%', '89%', '90%', 'over 99%']
    """
    whole = int(100 * chance + 1e-6)
    return "under 1%" if whole < 1 else "over 99%" if chance > 0.995 else f"{whole}%"


def headline(
    request: Request, shown: Pool, savings: dict[str, float], binding: Requirement | None
) -> str:
    """Describe the first of the mixes shown."""
    subjects, aim, chance = request.subjects, request.objective, shown.standing["chance"].iloc[0]
    if not shown.qualifies(request.confidence)[0]:
        return f"Nothing qualifies. {_shortfall(request, shown, binding)}"
    text = f"The mix with the {'most' if aim.maximize else 'least'} {_lower(subjects[aim.subject])}"
    if not request.test_of(aim):
        text += f" ({_amount(shown.values[aim.subject].iloc[0], subjects[aim.subject])})"
    if request.goal.requirements:
        asked = " and ".join(map(str, request.goal.requirements))
        text += f" meets {asked} with a chance of {percent(chance)}."
    else:
        text += " comes first. No requirement was stated."
    changes = [
        f"{abs(saving):.0%} {'less' if saving >= 0 else 'more'} {_lower(subjects[name])}"
        for name, saving in savings.items()
    ]
    return f"{text} It has {', '.join(changes)} than the starting mix." if changes else text


def notes(
    request: Request, shown: Pool, start: pd.DataFrame, binding: Requirement | None
) -> list[str]:
    found = shown.qualifies(request.confidence)[0]
    lines = [*_about_the_start(request, start), *_edges(request, shown)]
    if found and binding and len(request.goal.requirements) > 1:
        lines.append(f"The requirement most at risk is {binding}.")
    if request.space.blend and request.subjects.totals and not _asks_for_workability(request):
        lines.append("No slump or flow was required, so check that the mix can be placed.")
    if not len(request.tried):
        lines.append(
            "Trial mixes from your lab would narrow the intervals, and allow a leaner mix."
        )
    return [*lines, *_caveats(request, shown), A_MIX_TO_TEST]


def casting_notes(request: Request, chosen: Pool, count: int) -> list[str]:
    lines = []
    if len(chosen) < count:
        lines.append(f"Only {len(chosen)} of the candidates are untried and within your limits.")
    if len(chosen) and (why := _why_outside(request, chosen)):
        lines.append(f"A mix to cast lies outside the data: {why}.")
    if request.lab.predictor.recipe.relative_to:
        lines.append("If you cast the control again, put its new strength in place of the old.")
    lines.append(
        "Cast these mixes, fill in the results that you have, and give the sheet as trials."
    )
    return [*_caveats(request, chosen), *lines]


def axis_labels(request: Request, names: list[str]) -> dict[str, str]:
    """Return the printed column of each traded quantity, with its label."""
    subjects, test = request.subjects, request.main_test
    columns = {TOTALS.get(n, n): with_unit(subjects[n].label, subjects[n].unit) for n in names[:-1]}
    label = with_unit(_tested(request, test), subjects[test.property].unit)
    return columns | {prediction_column(request, test): label}


def _shortfall(request: Request, shown: Pool, binding: Requirement | None) -> str:
    standing = shown.standing.iloc[0]
    if standing["breach"] and binding:
        closest = _amount(shown.values[binding.subject].iloc[0], request.subjects[binding.subject])
        return f"No mix that the data cover has {binding}: the closest has {closest}."
    if standing["outside"]:
        return f"Every candidate is outside the data: {_why_outside(request, shown.take([0]))}."
    text = f"The closest mix has a chance of {percent(standing['chance'])}"
    text += f", not {request.confidence:.0%}."
    if binding and (test := request.test_of(binding)):
        mix, subject = (
            described(shown.mixes.iloc[:1], request.lab.predictor),
            request.subjects[test.property],
        )
        outlook = request.outlook(mix, test)
        text += (
            f" The requirement that binds is {binding}: the mix is predicted to reach "
            f"{_amount(outlook.prediction[0], subject)} ({outlook.lower[0]:.3g} to "
            f"{outlook.upper[0]:.3g})."
        )
    return text


def _about_the_start(request: Request, start: pd.DataFrame) -> Iterator[str]:
    if start.empty:
        return
    if why := start["why"].iloc[0]:
        yield f"The starting mix is outside the data: {why}."
    if request.goal.requirements:
        yield f"The starting mix has a chance of {percent(start['chance'].iloc[0])}."
    weighed = request.subjects.masses(request.space.new.imputed)
    volume = physical.volume_m3(weighed, request.lab.predictor.materials).iloc[0]
    if abs(volume - 1) > OFF_A_CUBIC_METRE:
        outcome = "The designs fill one" if request.space.blend else "The designs keep that volume"
        yield f"The starting mix fills {volume:.2f} m³. {outcome}. Check its masses."


def _edges(request: Request, shown: Pool) -> Iterator[str]:
    mix, edges = shown.mixes.iloc[0], []
    for column, (low, high) in request.space.tested.items():
        near = np.isclose(mix[column], [low, high], rtol=0, atol=NEAR_A_BOUND * (high - low))
        if mix[column] and near.any():
            side = "least" if near[0] else "most"
            edges.append(f"the {side} {_lower(request.subjects[column])} ({mix[column]:g})")
    if edges:
        yield f"The answer lies at the edge of the data, which cover {' and '.join(edges)} it has."
    elif shown.sound[0] and shown.standing["distance"].iloc[0] > NEAR_THE_EDGE:
        yield "The answer lies at the edge of the data: few tested mixes are like it."


def _caveats(request: Request, shown: Pool) -> Iterator[str]:
    predictor, subjects = request.lab.predictor, request.subjects
    yield from (f"{request.space.new.sheet.path}: {note}" for note in request.space.new.notes)
    yield from request.space.notes
    weighed = described(shown.mixes, predictor).masses
    yield from physical.assumptions(weighed, predictor.materials)
    for total, figure in FIGURES.items():
        lacking = physical.lacking(weighed, predictor.materials, figure)
        if lacking and (total == CO2 or len(lacking) < len(physical.in_use(weighed))):
            missing = f"there is no {physical.FIGURE_LABELS[figure]} for {', '.join(lacking)}"
            yield f"{subjects[total].label} is left blank where {missing}."
    if predictor.simulated:
        yield "The model was trained on simulated data."


def _why_outside(request: Request, pool: Pool) -> str:
    predictor = request.lab.predictor
    mixes = described(pool.mixes, predictor)
    for test in request.tests:
        domain = predictor.properties[request.subjects.key(test.property)].domain
        if reasons := [*filter(None, domain.why_outside(test.of(mixes)))]:
            return str(reasons[0])
    return ""


def _asks_for_workability(request: Request) -> bool:
    return any(test.property in WORKABILITY for test in request.tests)


def _tested(request: Request, test: Test) -> str:
    label = request.subjects[test.property].label
    return label if test.age_days is None else f"{label} at {test.age_days:g} days"


def _lower(subject: Subject) -> str:
    """Abbreviations, such as CO₂, keep their capitals."""
    label = subject.label
    return label[0].lower() + label[1:] if label[1:2].islower() else label


def _amount(value: float, subject: Subject) -> str:
    return f"{value:.{4 if abs(value) >= 1000 else 3}g} {subject.unit}".strip()
