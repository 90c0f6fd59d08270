"""How wrong a prediction will be, and what trial mixes do about it."""

from collections.abc import Iterator

import pandas as pd

from mixlens.core.runs import Validation
from mixlens.core.schema import Law
from mixlens.models import BASELINE, RECOMMENDED
from mixlens.outputs.report.answers import Answer
from mixlens.outputs.report.answers.scores import (
    WHERE,
    between,
    recommended_scores,
    shortfall,
    untuned_scores,
    useless_models,
)
from mixlens.outputs.report.content import Part
from mixlens.outputs.words import capitalised, counted, number

USUAL_TRIALS = 3
OTHER_LABS = "How wrong it is in any other lab, this table cannot tell."


def error(part: Part) -> Answer | None:
    scores = untuned_scores(part, part.data.holdout)
    if scores.empty:
        return None
    own, guess = recommended_scores(part), scores.at[BASELINE, "rmse"]
    where = f"For a new mix in {own_labs(part)}"
    if part.data.has_sources:
        where = "In a lab that it has never seen"
    short = f"{where}, the recommended model is typically off by "
    short += part.amount(own["rmse"])
    if part.is_ratio:
        short += f" in the strength ratio, which is {own['rmse']:.0%} of the control's strength"
    if poor := shortfall(own["rmse"], scores):
        short += f". That is {poor} than guessing the average ({part.amount(guess)})."
    else:
        short += f". Guessing the average is off by {part.amount(guess)}."
    if len(coverage := part.table("coverage")):
        held = coverage.iloc[0]
        whose = "" if part.data.has_sources else f" for {own_labs(part)}"
        short += (
            f" Its {held['level']:.0%} range{whose} is {part.amount(held['width'])} wide, and held "
            f"{held['coverage']:.0%} of the results."
        )
    if not part.data.has_sources:
        short += f" {OTHER_LABS}"
    return Answer("New lab", "How wrong will it be?", short, list(_evidence(part, scores)))


def trials(part: Part) -> Answer | None:
    if (gain := trial_gain(part)) is None:
        return None
    before, after = gain
    count, change = int(after["trial_mixes"]), 1 - after["rmse"] / before["rmse"]
    verb = "cut" if change > 0 else "raised"
    short = (
        f"Testing {count} of a lab's own mixes first {verb} the error by "
        f"{abs(change):.0%}, in the {counted(after['sources'], 'lab')} with enough mixes to try it."
    )
    table = part.table("new_lab")
    others = table[(table["model"] != RECOMMENDED) & (table["trial_mixes"] == count)]
    evidence = [
        f"Trial mixes are tried on the labs that tested many mixes, here {after['sources']} of "
        f"{part.labs}, and scored on their other mixes. So this comparison starts from an error of "
        f"its own, {part.amount(before['rmse'])}, and not from the one above. With "
        f"{counted(count, 'trial')} it is {part.amount(after['rmse'])}. The range goes from "
        f"{number(before['width'])} to {part.amount(after['width'])} wide, and then holds "
        f"{after['coverage']:.0%} of results."
    ]
    if len(others):
        errors = (f"{row.label}: {part.amount(row.rmse)}" for row in others.itertuples())
        evidence.append(f"Other uses of the same trials leave these errors. {'. '.join(errors)}.")
    return Answer("New lab", "What do trial mixes buy?", short, evidence)


def trial_gain(part: Part) -> tuple[pd.Series, pd.Series] | None:
    """Return the recommended model's rows without trial mixes, and with the usual number."""
    table = part.table("new_lab")
    if table.empty:
        return None
    own = table[table["model"] == RECOMMENDED].set_index("trial_mixes", drop=False)
    return own.loc[0], own.loc[min(own.index[own.index > 0], key=lambda n: abs(n - USUAL_TRIALS))]


def own_labs(part: Part) -> str:
    return "the table's own labs" if part.labs > 1 else "the table's own lab"


def _evidence(part: Part, scores: pd.DataFrame) -> Iterator[str]:
    own, where = recommended_scores(part), WHERE[part.data.holdout]
    if part.data.has_sources:
        yield (
            f"Each of the {part.labs} labs was predicted by a model that had seen none of its "
            "results. That is the position of a reader who uses the model in their own lab."
        )
    else:
        named = f"has only {counted(part.labs, 'lab')}" if part.labs else "names no labs"
        yield (
            f"The table {named}, so no lab can be held out, and it cannot show how much labs "
            f"differ. The errors and ranges here are for {own_labs(part)}: each mix, with all its "
            "ages and replicates, was predicted by a model that had not seen it. In another lab, "
            "expect more error, and test a few mixes first."
        )
    fit = f" and an R² of {own['r2']:.2f}" if "r2" in own else ""
    yield (
        f"{capitalised(where)}, the recommended model has a typical error (RMSE) of "
        f"{part.amount(own['rmse'])}{between(own, 'rmse')}{fit}."
    )
    if any(feature.law is Law.AGE for feature in part.schema.inputs):
        yield (
            "The errors cover all tested ages. Guessing the average takes no account of age, so "
            "it is easier to beat here than it would be at one age."
        )
    if part.is_ratio:
        yield (
            "The result is a mix's strength divided by that of its control, the same concrete "
            "with cement alone. Errors are such ratios too, and not MPa: an error of 0.10 beside "
            "a control of 40 MPa is 4 MPa."
        )
    if part.data.has_sources and len(labs := part.table("coverage_by_lab")):
        text = "The range holds on average over labs, which count equally, and not in each one."
        if missed := (labs["coverage"] < 0.5).sum():
            text += f" In {missed} of the {len(labs)}, it missed most of the results."
        yield text
    cv = untuned_scores(part, Validation.CV)
    if part.data.has_sources and RECOMMENDED in cv.index:
        yield (
            f"In cross-validation its error is {part.amount(cv.at[RECOMMENDED, 'rmse'])}."
            " There it has seen other results of the same labs, so that figure does not tell how "
            "it will do in yours."
        )
    yield from useless_models(part, part.data.holdout)
    if part.data.has_sources and "new_lab" in part.tables and part.table("new_lab").empty:
        yield "No lab tested enough different mixes to show what trial mixes would buy."
