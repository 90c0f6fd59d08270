"""Which model is best, with the same rows and the same information on both sides."""

from collections.abc import Iterator

import pandas as pd

from mixlens.analysis.verdicts import Standing
from mixlens.core.runs import Validation, Variant
from mixlens.fitting.scores import best_model
from mixlens.models import RECOMMENDED
from mixlens.outputs.report.answers import Answer
from mixlens.outputs.report.answers.scores import WHERE, model_name, untuned_scores, useless_models
from mixlens.outputs.report.content import Part
from mixlens.outputs.words import capitalised, listed

PAIR_AND_MEAN = 3
"""With no more models than this, the verdict has named them all."""


def best(part: Part) -> Answer | None:
    differences = part.table("model_differences")
    if differences.empty:
        return None
    contests = dict(list(differences.groupby("validation", sort=False)))
    evidence = [f"{_verdict(part, rows)}{_level(rows)}" for rows in contests.values()]
    short = _verdict(part, contests[part.data.holdout])
    return Answer("Models", "Which model is best?", short, [*evidence, *_protocol(part)])


def _verdict(part: Part, rows: pd.DataFrame) -> str:
    """Judge one validation from its rows of `model_differences`, of which the leader's is first."""
    leader, rivals = rows.iloc[0], part.table("best_rival")
    name, validation = model_name(leader["model"], leader["label"]), leader["validation"]
    where = capitalised(WHERE[validation])
    if leader["standing"] == Standing.WINNER:
        text = f"{where}, {name} is the clear winner."
    else:
        text = f"{where} there is no clear winner."
    duels = rivals[rivals["validation"] == validation]
    if duels.empty:
        return f"{text} {capitalised(name)} is off by {part.amount(leader['rmse'])}."
    duel = duels.iloc[0]
    told = " with the same extra inputs" if duel["variant"] == Variant.INFORMED else ""
    has_won = leader["model"] == RECOMMENDED and leader["standing"] == Standing.WINNER
    text += (
        f" {'It' if has_won else 'The recommended model'} is off by {part.amount(duel['rmse'])}, "
        f"and its best rival, {duel['rival_label']}{told}, by {part.amount(duel['rival_rmse'])}"
    )
    return text + (", which is clearly less." if duel["standing"] == Standing.BEHIND else ".")


def _level(rows: pd.DataFrame) -> str:
    others = rows.iloc[1:]
    level = others[others["standing"] == Standing.LEVEL]
    if level.empty or len(rows) <= PAIR_AND_MEAN:
        return ""
    leader = capitalised(model_name(*rows[["model", "label"]].iloc[0]))
    names = listed(map(model_name, level["model"], level["label"]))
    return f" {leader} leads, but these are too close or too erratic to rank behind it: {names}."


def _protocol(part: Part) -> Iterator[str]:
    cv, test = (untuned_scores(part, name) for name in (Validation.CV, Validation.TEST))
    if (model := best_model(part.table("metrics"))) != RECOMMENDED:
        own = cv.loc[model]
        text = (
            f"Apart from the recommended model, the best in cross-validation is {own['label']}, "
            f"with an error of {part.amount(own['rmse'])} and an R² of {own['r2']:.2f}."
        )
        if len(test):
            text += f" On the test set its error is {part.amount(test.at[model, 'rmse'])}."
        yield text
    if share := part.data.shared_mix_share:
        yield (
            f"The paper splits single rows, so {share:.0%} of the rows that it holds out have the "
            "same mix among the training rows, as a replicate or under other test conditions. "
            "That flatters the scores of cross-validation and of any test set."
        )
    yield from useless_models(part, Validation.CV)
    if len(gain := part.table("tuning_gain")):
        helped = (gain["rmse_gain_pct"] > 0).sum()
        yield f"Tuning lowered the error on the test set for {helped} of {len(gain)} models."
