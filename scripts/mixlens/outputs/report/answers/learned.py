"""What the explained model has learned, and how far to trust it."""

from collections.abc import Iterator

from mixlens.outputs.report.answers.scores import WHERE, beats_guessing, between, untuned_scores
from mixlens.outputs.report.content import Part
from mixlens.outputs.words import brief, capitalised, listed

MOST_LEANED_ON = 3
SIDES = {"higher": ("below", "above"), "lower": ("above", "below")}


def explained_model(part: Part) -> Iterator[str]:
    importance, scores = part.table("importance"), untuned_scores(part, part.data.holdout)
    if importance.empty:
        return
    label, top = importance["label"].iloc[0], importance.head(MOST_LEANED_ON)
    shares = (f"{part.name_of(row.feature)} ({row.share_pct:.0f}%)" for row in top.itertuples())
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


def thresholds(part: Part) -> Iterator[str]:
    table = part.table("thresholds")
    if table.empty:
        return
    for _, row in table[table["located"]].iterrows():
        name, value = part.name_of(row["feature"]), f"{brief(row['value'])} {row['unit']}".rstrip()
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
