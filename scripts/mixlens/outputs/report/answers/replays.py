"""Whether suggested and designed mixes turned out well, in labs whose results are known."""

from typing import NamedTuple

import pandas as pd

from mixlens.outputs.report.answers import Answer
from mixlens.outputs.report.answers.scores import between
from mixlens.outputs.report.content import Part
from mixlens.outputs.words import counted

ENOUGH_LABS = 10
"""A replay in fewer is reported, but does not make the first screen."""


class Outcome(NamedTuple):
    labs: int
    short: str
    more: str


def replays(part: Part) -> Answer | None:
    wordings = {"replay_design": _design, "replay_search": _search, "replay_trials": _trials}
    outcomes = [
        word(part, table.set_index("method"))
        for name, word in wordings.items()
        if len(table := part.table(name))
    ]
    if not outcomes:
        return None
    short = next(
        (outcome.short for outcome in outcomes if outcome.labs >= ENOUGH_LABS),
        "Too few labs tested enough mixes to tell.",
    )
    evidence = [
        "A replay hides one lab from the model, lets mixlens choose among the mixes that the lab "
        "really tested, and looks up what they gave.",
        *(f"{outcome.short} {outcome.more}" for outcome in outcomes),
    ]
    return Answer("Replays", "Can it choose mixes to cast?", short, evidence)


def _design(part: Part, rows: pd.DataFrame) -> Outcome:
    careful = rows.loc["chance_90"]
    labs = careful["sources"]
    named = round(careful["answered"] * labs)
    short = (
        "Asked for the mix with the least CO₂ that is 90% sure to reach a lab's median result, it "
        f"named one in {named} of {counted(labs, 'lab')}"
    )
    if named:
        saving = careful["saving"]
        side = (
            f"{abs(saving):.0%} {'less' if saving > 0 else 'more'}"
            if round(saving, 2)
            else "no less"
        )
        short += (
            f", and {round(careful['met'] * named)} reached it, with {side} CO₂ than the lab's "
            "average passing mix"
        )
    more = (
        "It had three trial mixes to go on. Of mixes picked by the prediction alone, "
        f"{rows.at['prediction', 'met']:.0%} reached the result."
    )
    return Outcome(labs, f"{short}.", more)


def _search(part: Part, rows: pd.DataFrame) -> Outcome:
    labs, casts = rows.at["suggested", "sources"], rows["casts"]
    short = (
        f"In {counted(labs, 'lab')}, it found one of a lab's top 5% of mixes in "
        f"{casts['suggested']:.1f} casts, against {casts['random']:.1f} at random."
    )
    more = f"A search that learns from the lab's own casts alone took {casts['own_casts']:.1f}."
    return Outcome(labs, short, more)


def _trials(part: Part, rows: pd.DataFrame) -> Outcome:
    chosen, random = rows.loc["chosen"], rows.loc["random"]
    opening = f"In {counted(chosen['sources'], 'lab')}, three suggested trial mixes"
    if chosen["cut_low"] > 0:
        short = f"{opening} left {chosen['cut']:.0%} less error than three taken at random."
    else:
        short = f"{opening} were not clearly better than three taken at random."
    more = (
        f"They left {part.amount(chosen['rmse'])}{between(chosen, 'rmse')}, against "
        f"{part.amount(random['rmse'])} on the same rows."
    )
    return Outcome(chosen["sources"], short, more)
