"""A study's answers in a few lines, for the terminal to print at the end of a run."""

import json

from mixlens.outputs.report.answers import accuracy, attention
from mixlens.outputs.report.answers.drivers import drivers
from mixlens.outputs.report.answers.first_screen import overview_row
from mixlens.outputs.report.answers.limits import limits
from mixlens.outputs.report.content import Content

ERROR = "{title}, for {where}: typically off by {error}. Guessing the average: {guess}."


def summary(content: Content) -> str:
    """Return JSON with `title`, `simulated`, and the lists `answers` and `attention`."""
    if content.has_several:
        lines = [ERROR.format(**overview_row(part)) for part in content.parts.values()]
    else:
        found = (ask(content.first) for ask in (accuracy.error, accuracy.trials, drivers, limits))
        lines = [answer.short for answer in found if answer]
    warnings = [*attention.alarms(content), *attention.figure_warnings(content)]
    if attention.rows_need_a_look(content):
        warnings.append(attention.data(content).short)
    return json.dumps(
        {
            "title": content.subject,
            "simulated": content.study.simulated,
            "answers": lines,
            "attention": warnings,
        },
        indent=2,
    )
