"""Which model is best, with the same rows and the same information on both sides."""

from collections.abc import Iterator

import pandas as pd

from mixlens.analysis.verdicts import Standing
from mixlens.core.runs import Validation, Variant
from mixlens.fitting.scores import best_model
from mixlens.models import BASELINE, RECOMMENDED
from mixlens.outputs.report.answers import Answer
from mixlens.outputs.report.answers.scores import WHERE, beats_guessing, model_name, untuned_scores
from mixlens.outputs.report.content import Part
from mixlens.outputs.words import capitalised, listed

AGAINST_THE_RIVAL = {
    Standing.WINNER: "The recommended model is clearly better",
    Standing.LEVEL: "There is no clear winner",
    Standing.BEHIND: "The rival is clearly better",
}


def best(part: Part) -> Answer | None:
    differences, rivals = part.table("model_differences"), part.table("best_rival")
    if differences.empty:
        return None
    rankings = {
        str(validation): _ranking(part, str(validation), rows)
        for validation, rows in differences.groupby("validation", sort=False)
    }
    duels = {row["validation"]: _duel(part, row) for _, row in rivals.iterrows()}
    short = (duels or rankings)[part.data.holdout]
    evidence = [*duels.values(), *rankings.values(), *_protocol(part)]
    return Answer("Models", "Which model is best?", short, evidence)


def _duel(part: Part, row: pd.Series) -> str:
    told = ", given the same inputs," if row["variant"] == Variant.INFORMED else ","
    return (
        f"{AGAINST_THE_RIVAL[row['standing']]} {WHERE[row['validation']]}: the recommended model "
        f"is off by {part.amount(row['rmse'])} and its best rival, {row['rival_label']}{told} by "
        f"{part.amount(row['rival_rmse'])}."
    )


def _ranking(part: Part, validation: str, rows: pd.DataFrame) -> str:
    """The leader's row comes first."""
    leader, others = rows.iloc[0], rows.iloc[1:]
    text = (
        f"{capitalised(WHERE[validation])}, {model_name(leader['model'], leader['label'])} has "
        f"the least error, {part.amount(leader['rmse'])}"
    )
    level = others[others["standing"] == Standing.LEVEL]
    if level.empty:
        return f"{text}, and is the clear winner."
    names = listed(map(model_name, level["model"], level["label"]))
    return f"{text}, but there is no clear winner: {names} may be as good."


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
    models = cv.drop(BASELINE)
    if useless := [m.label for m in models.itertuples() if not beats_guessing(m.rmse, cv)]:
        yield f"No better than guessing the average in cross-validation: {listed(useless)}."
    if len(gain := part.table("tuning_gain")):
        helped = (gain["rmse_gain_pct"] > 0).sum()
        yield f"Tuning lowered the error on the test set for {helped} of {len(gain)} models."
