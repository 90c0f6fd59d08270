"""The answers that open the report and end a run."""

import pandas as pd

from mixlens.models import BASELINE
from mixlens.outputs.headings import Heading, Headings
from mixlens.outputs.report.answers import Answer, accuracy, comparison
from mixlens.outputs.report.answers.drivers import drivers
from mixlens.outputs.report.answers.formula import formula
from mixlens.outputs.report.answers.limits import limits
from mixlens.outputs.report.answers.replays import replays
from mixlens.outputs.report.answers.scores import recommended_scores, shortfall, untuned_scores
from mixlens.outputs.report.content import Content, Part
from mixlens.outputs.report.printed import PrintedTable, printed_columns

QUESTIONS = (accuracy.error, accuracy.trials, drivers, limits, comparison.best, formula, replays)
OVERVIEW: Headings = {
    "title": Heading("Property"),
    "error": Heading("Typical error"),
    "guess": Heading("Guessing the average"),
    "width": Heading("Width of the range"),
    "held": Heading("Results inside it", share=True),
    "gain": Heading("Error cut by trial mixes", share=True),
    "results": Heading("Results"),
    "where": Heading("Predicted for"),
}


def answers(part: Part) -> list[Answer]:
    return [answer for question in QUESTIONS if (answer := question(part))]


def overview(content: Content) -> PrintedTable:
    """Set the properties of a study side by side."""
    table = pd.DataFrame(map(overview_row, content.parts.values()))
    where, level = "", content.study.new_lab.level
    if table["where"].nunique() == 1:
        where = f" for {table.pop('where').iloc[0]}"
    caption = f"How wrong the recommended model will be{where}, and its {level:.0%} range."
    if not any(part.data.has_sources for part in content.parts.values()):
        caption += f" {accuracy.OTHER_LABS}"
    return PrintedTable("overview", caption, printed_columns(table, OVERVIEW, content.first))


def overview_row(part: Part) -> dict[str, object]:
    scores = untuned_scores(part, part.data.holdout)
    rmse = recommended_scores(part)["rmse"]
    row: dict[str, object] = {
        "title": part.title,
        "results": len(part.data.features),
        "where": "a new lab" if part.data.has_sources else accuracy.own_labs(part),
        "error": part.amount(rmse),
        "guess": part.amount(scores.at[BASELINE, "rmse"]),
    }
    if poor := shortfall(rmse, scores):
        row["error"] = f"{row['error']} ({poor} than guessing)"
    for held in part.table("coverage").head(1).itertuples():
        row |= {"width": part.amount(held.width), "held": held.coverage}
    if gain := accuracy.trial_gain(part):
        before, after = gain
        row["gain"] = 1 - after["rmse"] / before["rmse"]
    return row
