"""Which inputs matter: first what holds within labs, and only then what a model has learned."""

from collections.abc import Iterator

import pandas as pd

from mixlens.analysis.verdicts import FIRM, Verdict
from mixlens.outputs.report.answers import Answer
from mixlens.outputs.report.answers.learned import explained_model, thresholds
from mixlens.outputs.report.answers.scores import between
from mixlens.outputs.report.content import Part
from mixlens.outputs.words import (
    brief,
    capitalised,
    counted,
    in_sentence,
    level_label,
    listed,
)

MOST_NAMED, MOST_DOUBTED = 6, 2
DOUBTS = {
    Verdict.MARKS_LABS: "These differ between labs far more than within any, so they only tell "
    "labs apart",
    Verdict.TIED: "These changed together with another input, so their own effect is unknown",
    Verdict.UNSETTLED: "The effect of these may be chance",
    Verdict.TOO_FEW: "Too few labs varied these to tell",
}


def drivers(part: Part) -> Answer | None:
    table = part.table("drivers")
    if table.empty:
        return None
    question = "What holds across labs?" if part.data.has_sources else "What matters in this table?"
    evidence = [
        *(_effect(part, row) for row in _rows(table, *FIRM)),
        *(
            f"{_between_labs(part, row)}: the difference is {part.amount(row['between_labs'])}"
            f"{between(row, 'between_labs')}. Anything else that those labs share may be the cause."
            for row in _rows(table, Verdict.BETWEEN)
        ),
        *(
            f"{doubt}: {'; '.join(names)}."
            for verdict, doubt in DOUBTS.items()
            if (names := _names(part, table, verdict))
        ),
        *(_dispute(part, row) for row in _rows(table, Verdict.DISAGREE)),
        *explained_model(part),
        *thresholds(part),
    ]
    return Answer("Explanation", question, " ".join([what_holds(part), *_doubts(part)]), evidence)


def what_holds(part: Part, most: int = MOST_NAMED) -> str:
    if not (firm := _rows(_distinct(part), *FIRM)):
        if part.data.has_sources:
            return "No input has an effect on which the labs agree."
        return "No input has an effect that stands out from chance."
    trends: dict[str, list[str]] = {}
    for row in firm[:most]:
        trends.setdefault(_trend(row), []).append(_subject(part, row) + _agreement(row))
    clauses = " It ".join(f"{trend} {listed(inputs)}." for trend, inputs in trends.items())
    text = f"{'The strength ratio' if part.is_ratio else part.title} {clauses}"
    if others := firm[most:]:
        text += f" There is firm evidence for {counted(len(others), 'more input')}."
    return text


def _doubts(part: Part) -> Iterator[str]:
    table = _distinct(part)
    for row in _rows(table, Verdict.BETWEEN)[:1]:
        yield f"{_between_labs(part, row)}, but too few compared it with another to be sure."
    if disputed := _rows(table, Verdict.DISAGREE)[:MOST_DOUBTED]:
        yield f"Labs disagree on {listed(_subject(part, row) for row in disputed)}."
    if markers := _names(part, table, Verdict.MARKS_LABS)[:MOST_DOUBTED]:
        verb = "tell" if len(markers) > 1 else "tells"
        yield f"{capitalised(listed(markers))} only {verb} labs apart."


def _distinct(part: Part) -> pd.DataFrame:
    """Keep the first of each thing's measures, such as water / binder and water / cement."""
    table = part.table("drivers")
    things = table["feature"].map(lambda name: part.schema[name].measures or name)
    return table[~things.duplicated()]


def _rows(table: pd.DataFrame, *verdicts: Verdict) -> list[pd.Series]:
    return [row for _, row in table.iterrows() if row["verdict"] in verdicts]


def _names(part: Part, table: pd.DataFrame, verdict: Verdict) -> list[str]:
    return [part.name_of(name) for name in table.loc[table["verdict"] == verdict, "feature"]]


def _subject(part: Part, row: pd.Series) -> str:
    """Name a row's input and, of a category, its level."""
    name = part.name_of(row["feature"])
    level = level_label(part.schema[row["feature"]], row["level"])
    return f"{name} “{in_sentence(level)}”" if level else name


def _trend(row: pd.Series) -> str:
    if row["level"]:
        return "is higher with" if row["effect"] > 0 else "is lower with"
    return "rises with" if row["effect"] > 0 else "falls with"


def _agreement(row: pd.Series) -> str:
    if row["verdict"] != Verdict.HOLDS:
        return ""
    return f" ({row['labs_agree']:.0f} of {row['labs_varied']:.0f} labs)"


def _effect(part: Part, row: pd.Series) -> str:
    if row["level"]:
        change = f"With {_subject(part, row)} in place of the others"
    else:
        unit = part.schema[row["feature"]].unit
        ends = f"from {brief(row['low'])} to {brief(row['high'])} {unit}".rstrip()
        change = f"As {part.name_of(row['feature'])} goes {ends}"
    text = f"{change}, the result changes by {'+' if row['effect'] > 0 else ''}"
    text += f"{part.amount(row['effect'])}{between(row, 'effect')}."
    if row["verdict"] == Verdict.HOLDS:
        text += (
            f" Of the {row['labs_varied']:.0f} labs that varied it, {row['labs_agree']:.0f} saw it "
            "act that way, allowing for what else they changed"
        )
        seen = row["labs_agree_unadjusted"]
        text += "." if seen == row["labs_agree"] else f" ({seen:.0f} without that allowance)."
    return text


def _between_labs(part: Part, row: pd.Series) -> str:
    side = "higher" if row["between_labs"] > 0 else "lower"
    return f"Results are {side} in the labs that used {_subject(part, row)}"


def _dispute(part: Part, row: pd.Series) -> str:
    name = _subject(part, row)
    seen, adjusted = row["labs_agree_unadjusted"], row["labs_agree"]
    text = (
        f"Labs disagree on {name}: the result {'rose' if row['effect'] > 0 else 'fell'} with it in "
        f"{seen:.0f} of the {row['labs_varied']:.0f} that varied it"
    )
    if adjusted == seen:
        return f"{text}."
    return f"{text}, or in {adjusted:.0f} once their other changes are allowed for."
