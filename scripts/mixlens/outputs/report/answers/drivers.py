"""Which inputs matter: first what holds within labs, and only then what a model has learned."""

from collections.abc import Iterator

import pandas as pd

from mixlens.analysis.verdicts import FIRM, Verdict
from mixlens.outputs.report.answers import Answer
from mixlens.outputs.report.answers.scores import WHERE, beats_guessing, between, untuned_scores
from mixlens.outputs.report.content import Part
from mixlens.outputs.words import (
    brief,
    capitalised,
    counted,
    feature_label,
    in_sentence,
    level_label,
    listed,
)

MOST_NAMED, MOST_DOUBTED = 3, 2
SIDES = {"higher": ("below", "above"), "lower": ("above", "below")}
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
    short = what_holds(part)
    between_labs = [row for _, row in table.iterrows() if row["verdict"] == Verdict.BETWEEN]
    for row in between_labs[:1]:
        short += f" {_between_labs(part, row)}, but too few compared it with another to be sure."
    disputed = [row for _, row in table.iterrows() if row["verdict"] == Verdict.DISAGREE]
    if disputed:
        short += f" Labs disagree on {listed(_subject(part, r) for r in disputed[:MOST_DOUBTED])}."
    if markers := _names(part, table, Verdict.MARKS_LABS)[:MOST_DOUBTED]:
        verb = "tell" if len(markers) > 1 else "tells"
        short += f" {capitalised(listed(markers))} only {verb} labs apart."
    question = "What holds across labs?" if part.data.has_sources else "What matters in this table?"
    evidence = [
        *(_effect(part, row) for row in _firm(table)),
        *(
            f"{_between_labs(part, row)}: the difference is {part.amount(row['between_labs'])}"
            f"{between(row, 'between_labs')}. Anything else that those labs share may be the cause."
            for row in between_labs
        ),
        *(
            f"{doubt}: {'; '.join(names)}."
            for verdict, doubt in DOUBTS.items()
            if (names := _names(part, table, verdict))
        ),
        *(_dispute(part, row) for row in disputed),
        *_model(part),
        *_thresholds(part),
    ]
    return Answer("Explanation", question, short, evidence)


def what_holds(part: Part) -> str:
    if not (firm := _distinct(part, _firm(part.table("drivers")))):
        if part.data.has_sources:
            return "No input has an effect on which the labs agree."
        return "No input has an effect that stands out from chance."
    subject = "The strength ratio" if part.is_ratio else part.title
    text = f"{subject} {listed([_trend(part, row) for row in firm[:MOST_NAMED]])}."
    if others := firm[MOST_NAMED:]:
        text += f" The evidence is as firm for {counted(len(others), 'more input')}."
    return text


def _firm(table: pd.DataFrame) -> list[pd.Series]:
    return [row for _, row in table.iterrows() if row["verdict"] in FIRM]


def _distinct(part: Part, rows: list[pd.Series]) -> list[pd.Series]:
    """Keep the first of each thing's measures, such as water / binder and water / cement."""
    firsts: dict[str, pd.Series] = {}
    for row in rows:
        firsts.setdefault(_measured(part, row), row)
    return list(firsts.values())


def _measured(part: Part, row: pd.Series) -> str:
    feature = part.schema[row["feature"]]
    return feature.measures or feature.name


def _name(part: Part, feature: str) -> str:
    own = part.schema[feature]
    return in_sentence(own.about if own.about not in ("", own.name) else feature_label(own))


def _names(part: Part, table: pd.DataFrame, verdict: Verdict) -> list[str]:
    return [_name(part, name) for name in table.loc[table["verdict"] == verdict, "feature"]]


def _subject(part: Part, row: pd.Series) -> str:
    """Name a row's input and, of a category, its level."""
    name, level = (
        _name(part, row["feature"]),
        level_label(part.schema[row["feature"]], row["level"]),
    )
    return f"{name} “{in_sentence(level)}”" if level else name


def _trend(part: Part, row: pd.Series) -> str:
    rises = row["effect"] > 0
    if row["level"]:
        text = f"is {'higher' if rises else 'lower'} with {_subject(part, row)}"
    else:
        text = f"{'rises' if rises else 'falls'} with {_name(part, row['feature'])}"
    if row["verdict"] == Verdict.HOLDS:
        text += f" ({row['labs_agree']:.0f} of {row['labs_varied']:.0f} labs)"
    return text


def _effect(part: Part, row: pd.Series) -> str:
    if row["level"]:
        change = f"With {_subject(part, row)} in place of the others"
    else:
        unit = part.schema[row["feature"]].unit
        ends = f"from {brief(row['low'])} to {brief(row['high'])} {unit}".rstrip()
        change = f"As {_name(part, row['feature'])} goes {ends}"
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


def _model(part: Part) -> Iterator[str]:
    importance, scores = part.table("importance"), untuned_scores(part, part.data.holdout)
    if importance.empty:
        return
    label, top = importance["label"].iloc[0], importance.head(MOST_NAMED)
    shares = (f"{_name(part, row.feature)} ({row.share_pct:.0f}%)" for row in top.itertuples())
    text = (
        f"The SHAP figures describe one model, {label}, and show associations, not causes. It "
        f"leans most on {listed(shares)}."
    )
    own = scores.loc[scores["label"] == label, "rmse"]
    if len(own) and not beats_guessing(own.iloc[0], scores):
        text += (
            f" {capitalised(WHERE[part.data.holdout])} it is no better than guessing the average, "
            "so trust its patterns only where the evidence above bears them out."
        )
    yield text


def _thresholds(part: Part) -> Iterator[str]:
    table = part.table("thresholds")
    if table.empty:
        return
    for _, row in table[table["located"]].iterrows():
        name, value = _name(part, row["feature"]), f"{brief(row['value'])} {row['unit']}".rstrip()
        place = f"{value}{between(row, 'value')}"
        if side := row["prediction_above"]:
            before, after = SIDES[side]
            yield (
                f"Up to {place}, {name} puts a mix {before} the table's average, and beyond that "
                f"{after} it. This is no limit of the material."
            )
        else:
            yield f"The curve of {name} bends at {place}."
    if not table["located"].any():
        yield "The data locate no threshold: the bends in the model's curves may be its own quirks."
