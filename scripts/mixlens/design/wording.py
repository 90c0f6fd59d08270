"""A design or a suggestion, in sentences."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from mixlens.core.schema import with_unit
from mixlens.design.appraisal import Pool
from mixlens.design.printing import TOTALS, prediction_column
from mixlens.design.request import FIGURES, Request, Test
from mixlens.design.requirements import Requirement
from mixlens.design.subjects import CO2, Subject, Subjects
from mixlens.mix import physical
from mixlens.outputs.words import brief, listed, span

A_MIX_TO_TEST = "A design is a mix to test, and not a structural specification."
NEAR_A_BOUND, NEAR_THE_EDGE = 0.01, 0.95
OFF_A_CUBIC_METRE = 0.05


def percent(chance: float) -> str:
    """Round a chance down, and never to certainty.

    >>> [percent(chance) for chance in (0.004, 0.8996, 0.9, 1)]
    ['under 1%', '89%', '90%', 'over 99%']
    """
    whole = int(100 * chance + 1e-6)
    return "under 1%" if whole < 1 else "over 99%" if chance > 0.995 else f"{whole}%"


def requirement(subjects: Subjects, asked: Requirement) -> str:
    """Word a requirement, as in "compressive strength of at least 35 MPa at 7 days"."""
    subject = subjects[asked.subject]
    sides = zip(("at least", "at most"), asked.limits, strict=True)
    limits = " and ".join(f"{side} {limit:g}" for side, limit in sides if np.isfinite(limit))
    age = "" if asked.age_days is None else f" at {asked.age_days:g} days"
    return f"{subject.in_words} of {limits} {subject.unit}".strip() + age


def headline(
    request: Request, shown: Pool, savings: dict[str, float], binding: Requirement | None
) -> str:
    """Describe the first of the mixes shown."""
    subjects, aim, chance = request.subjects, request.objective, shown.standing["chance"].iloc[0]
    if not shown.qualifies(request.confidence)[0]:
        return f"Nothing qualifies. {_shortfall(request, shown, binding)}"
    text = (
        f"The mix with the {'most' if aim.maximize else 'least'} {subjects[aim.subject].in_words}"
    )
    value = _amount(aim.sign * shown.standing["loss"].iloc[0], subjects[aim.subject])
    text += f" (a predicted {value})" if request.test_of(aim) else f" ({value})"
    if asked := [requirement(subjects, r) for r in request.goal.requirements if request.test_of(r)]:
        text += f" has a chance of {percent(chance)} of giving {listed(asked)}."
    else:
        text += " comes first. No result was required of it."
    changes = [
        f"{abs(saving):.0%} {'less' if saving >= 0 else 'more'} {subjects[name].in_words}"
        for name, saving in savings.items()
        if round(saving, 2)
    ]
    return f"{text} It has {listed(changes)} than the starting mix." if changes else text


def notes(
    request: Request, shown: Pool, table: pd.DataFrame, binding: Requirement | None
) -> list[str]:
    """`table` is the printed form of the mixes shown. The starting mix, if any, is the last."""
    found = shown.qualifies(request.confidence)[0]
    lines = [*_about_the_start(request, shown, table), *_edges(request, shown)]
    at_risk = [asked for asked in request.goal.requirements if request.test_of(asked)]
    if found and binding and len(at_risk) > 1:
        lines.append(f"The requirement most at risk is {requirement(request.subjects, binding)}.")
    if request.space.blend and request.subjects.totals:
        lines += _workability(request, table)
    if not (request.lab.trials and len(request.lab.trials.used)):
        lines.append(
            "Trial mixes from your lab would narrow the intervals, and allow a leaner mix."
        )
    return [*lines, *_caveats(request, shown), A_MIX_TO_TEST]


def casting_notes(request: Request, chosen: Pool, count: int) -> list[str]:
    lines = []
    if len(chosen) < count:
        lines.append(f"Only {len(chosen)} of the candidates are untried and within your limits.")
    if not chosen.sound.all() and (why := _why_outside(request, chosen)):
        lines.append(f"A mix to cast lies outside the data: {why}.")
    reached = (_ends_reached(request, mix) for _, mix in chosen.mixes.iterrows())
    ends = dict.fromkeys(end for own in reached for end in own.values())
    if ends and request.space.blend:
        edges = f"Some have about {listed(ends)} that the data cover"
        lines.append(f"{edges}. Require a limit on any that you would not use.")
    if request.lab.predictor.recipe.relative_to:
        lines.append("If you cast the control again, put its new strength in place of the old.")
    use = "add them to your trials" if request.lab.trials else "give the sheet as trials"
    lines.append(f"Cast these mixes, fill in the results that you have, and {use}.")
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
        asked = requirement(request.subjects, binding)
        return f"No candidate has {asked}, the requirement that binds. The closest has {closest}."
    if standing["outside"]:
        return f"Every candidate is outside the data: {_why_outside(request, shown.take([0]))}."
    text = f"The closest mix has a chance of {percent(standing['chance'])}"
    text += f", not {request.confidence:.0%}."
    if binding and (test := request.test_of(binding)):
        outlook = request.outlook(shown.take([0]).described, test)
        predicted = _amount(outlook.prediction[0], request.subjects[test.property])
        text += f" The requirement that binds is {requirement(request.subjects, binding)}:"
        text += f" the prediction is {predicted} ({span(outlook.lower[0], outlook.upper[0])})."
    return text


def _about_the_start(request: Request, shown: Pool, table: pd.DataFrame) -> Iterator[str]:
    if request.space.start.empty:
        return
    if why := table["why"].iloc[-1]:
        yield f"The starting mix is outside the data: {why}."
    exact = (asked for asked in request.goal.requirements if not request.test_of(asked))
    if broken := [asked for asked in exact if not shown.chances[asked].iloc[-1]]:
        limits = listed([requirement(request.subjects, asked) for asked in broken])
        yield f"The starting mix does not have {limits}."
    elif any(map(request.test_of, request.goal.requirements)):
        yield f"The starting mix has a chance of {percent(table['chance'].iloc[-1])}."
    volume = physical.volume_m3(shown.described.masses, request.lab.predictor.materials).iloc[-1]
    if abs(volume - 1) > OFF_A_CUBIC_METRE:
        outcome = "The designs fill one" if request.space.blend else "The designs keep that volume"
        yield f"The starting mix fills {volume:.2f} m³, so check its masses. {outcome}."


def _edges(request: Request, shown: Pool) -> Iterator[str]:
    mix, space, subjects = shown.mixes.iloc[0], request.space, request.subjects
    ends = _ends_reached(request, mix)
    dropped, stops = [], []
    for column, (low, high) in space.tested.items():
        trusted, slack = space.trusted.get(column, ()), NEAR_A_BOUND * (high - low)
        if not mix[column] and space.start[column].iloc[0] > 0:
            dropped.append(subjects[column].in_words)
        elif column not in ends and np.isclose(mix[column], trusted, rtol=0, atol=slack).any():
            stops.append(subjects[column].in_words)
    if dropped:
        yield f"Unlike the starting mix, it has no {listed(dropped)}. Require any that you need."
    if ends:
        edges = listed(f"{end} ({mix[column]:g})" for column, end in ends.items())
        yield f"The answer is at the edge of the data, with about {edges} that they cover."
    elif shown.sound[0] and shown.standing["distance"].iloc[0] > NEAR_THE_EDGE:
        yield "The answer is at the edge of the data: few tested mixes are like it."
    if stops:
        far = f"The {listed(stops)} changed as much as one lab in the data usually varies a mix"
        yield f"{far}. Cast the design and ask again, to go further."


def _ends_reached(request: Request, mix: pd.Series) -> dict[str, str]:
    """Name the columns at an end of the data. If some mixes lack a material, it has no low end."""
    ends = {}
    for column, (low, high) in request.space.tested.items():
        least, most = np.isclose(mix[column], [low, high], rtol=0, atol=NEAR_A_BOUND * (high - low))
        if most or (least and request.lab.predictor.mixes[column].ne(0).all()):
            ends[column] = f"the {'most' if most else 'least'} {request.subjects[column].in_words}"
    return ends


def _caveats(request: Request, shown: Pool) -> Iterator[str]:
    predictor, subjects = request.lab.predictor, request.subjects
    yield from (f"{request.space.new.sheet.path}: {note}" for note in request.space.new.notes)
    yield from request.space.notes
    if kept := request.space.kept:
        names = listed([subjects[name].in_words for name in kept])
        limit = "a slump or a flow" if subjects.workability else "the least that you would use"
        held = f"To keep it workable, no mix has less {names} than the starting mix"
        yield f"{held}. To allow less, require {limit}."
    weighed = shown.described.masses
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
    for test in request.tests:
        domain = predictor.properties[request.subjects.key(test.property)].domain
        if reasons := [*filter(None, domain.why_outside(test.of(pool.described)))]:
            return str(reasons[0])
    return ""


def _workability(request: Request, table: pd.DataFrame) -> Iterator[str]:
    """Water costs strength, so a search dries a mix as far as it is let."""
    subjects = request.subjects
    if not subjects.workability:
        yield "The model predicts no slump or flow, so check that the mix can be placed."
    elif not any(test.property in subjects.workability for test in request.tests):
        yield "No slump or flow was required, so check that the mix can be placed."
        for name in subjects.workability:
            designed, start = (_amount(v, subjects[name]) for v in table[name].iloc[[0, -1]])
            yield f"Its predicted {name} is {designed}, against {start} for the starting mix."


def _tested(request: Request, test: Test) -> str:
    label = request.subjects[test.property].label
    return label if test.age_days is None else f"{label} at {test.age_days:g} days"


def _amount(value: float, subject: Subject) -> str:
    return f"{brief(value)} {subject.unit}".strip()
