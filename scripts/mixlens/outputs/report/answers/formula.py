"""Whether a formula can stand in for a model."""

from mixlens.core.runs import Setting
from mixlens.core.schema import with_unit
from mixlens.core.settings.analysis import FOUND_FORMULA
from mixlens.models import BASELINE
from mixlens.outputs.report.answers import Answer
from mixlens.outputs.report.answers.scores import (
    WHERE,
    recommended_scores,
    shortfall,
    untuned_scores,
)
from mixlens.outputs.report.content import Part
from mixlens.outputs.words import as_written, number


def formula(part: Part) -> Answer | None:
    table, scores = part.table("formula"), untuned_scores(part, part.data.holdout)
    if table.empty:
        return None
    chosen, where = table[table["chosen"]].iloc[0], WHERE[part.data.holdout]
    rmse = chosen[f"{part.data.holdout}_rmse"]
    errors = (
        f"typically off by {part.amount(rmse)} {where}, against "
        f"{number(recommended_scores(part)['rmse'])} for the recommended model and "
        f"{number(scores.at[BASELINE, 'rmse'])} for guessing the average"
    )
    poor = shortfall(rmse, scores)
    short = f"Only one that is {poor} than guessing: {errors}." if poor else f"Yes. It is {errors}."
    result = with_unit(part.title, part.schema.target.unit)
    evidence = [f"{result} = {as_written(chosen['formula'])}"]
    if chosen["where"]:
        evidence.append(f"Here {chosen['where']}. Beyond a range, use its nearest end.")
    evidence.append(
        f"Formulas found in this way have an error of {part.amount(rmse)} {where}, and of "
        f"{part.amount(chosen['cv_rmse'])} in cross-validation. A term may predict well without "
        "being a cause: quote an effect only if it is among those that hold."
    )
    metrics = part.table("metrics")
    listed = metrics[
        (metrics["setting"] == Setting.FORMULA) & (metrics["validation"] == part.data.holdout)
    ]
    evidence += [
        f"The study's own formula “{own.label}” has an error of {part.amount(own.rmse)} {where}."
        for own in listed[listed["model"] != FOUND_FORMULA].itertuples()
    ]
    return Answer("Formula", "Is there a formula?", short, evidence)
