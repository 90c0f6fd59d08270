"""Whether suggested and designed mixes turned out well, in labs whose results are known."""

from mixlens.outputs.report.answers import Answer
from mixlens.outputs.report.answers.scores import between
from mixlens.outputs.report.content import Part
from mixlens.outputs.words import counted


def replays(part: Part) -> Answer | None:
    found = [answer for replay in (_design, _search, _trials) if (answer := replay(part))]
    if not found:
        return None
    evidence = [
        "A replay hides one lab from the model, lets mixlens choose among the mixes that the lab "
        "really tested, and looks up what they gave.",
        *(longer for _, longer in found),
    ]
    return Answer("New lab", "Can it choose mixes to cast?", found[0][0], evidence)


def _design(part: Part) -> tuple[str, str] | None:
    if (table := part.table("replay_design")).empty:
        return None
    careful, plain = (table.set_index("method").loc[name] for name in ("chance_90", "prediction"))
    labs = counted(careful["sources"], "lab")
    if not careful["answered"]:
        text = f"Asked for a low-CO₂ mix with 90% confidence, it found none in any of {labs}."
        return text, text
    short = (
        f"Replayed in {labs}, it named a low-CO₂ mix in {careful['answered']:.0%} of them, and "
        f"{careful['met']:.0%} of those mixes reached the result asked for."
    )
    side = "less" if careful["saving"] > 0 else "more"
    return short, (
        "After three trial mixes, it was asked for the lab's mix with the least CO₂ that reaches "
        f"the lab's median result, with 90% confidence. {short} They had "
        f"{abs(careful['saving']):.0%} {side} CO₂ than the lab's average passing mix. Picked by "
        f"the prediction alone, {plain['met']:.0%} reached it."
    )


def _search(part: Part) -> tuple[str, str] | None:
    if (table := part.table("replay_search")).empty:
        return None
    rows = table.set_index("method")
    short = (
        f"Replayed in {counted(rows.at['suggested', 'sources'], 'lab')}, it found one of a lab's "
        f"best mixes in {rows.at['suggested', 'casts']:.1f} casts, against "
        f"{rows.at['random', 'casts']:.1f} at random."
    )
    return short, (
        f"{short} The best are its top 5%. A search that learns from the lab's own casts alone "
        f"took {rows.at['own_casts', 'casts']:.1f}."
    )


def _trials(part: Part) -> tuple[str, str] | None:
    if (table := part.table("replay_trials")).empty:
        return None
    chosen, random = (table.set_index("method").loc[name] for name in ("chosen", "random"))
    opening = f"Replayed in {counted(chosen['sources'], 'lab')}, three suggested trial mixes"
    if chosen["cut_low"] > 0:
        short = f"{opening} left {chosen['cut']:.0%} less error than three taken at random."
    else:
        short = f"{opening} were not clearly better than three taken at random."
    return short, (
        f"{short} They left {part.amount(chosen['rmse'])}{between(chosen, 'rmse')}, against "
        f"{part.amount(random['rmse'])} on the same rows."
    )
