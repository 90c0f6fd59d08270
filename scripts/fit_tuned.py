"""Score one tuned model. On new sources it is tuned afresh inside each fold, if asked for."""

from functools import partial

import pandas as pd

from job import Job
from mixlens.core.runs import Setting, Variant
from mixlens.core.settings.fitting import Tuning
from mixlens.data.dataset import Dataset
from mixlens.fitting.choice import Choice
from mixlens.fitting.tuning.search import Search
from mixlens.fitting.validation import cross_validate


def main(
    job: Job,
    data: Dataset,
    candidates: pd.DataFrame,
    nested: bool,
    choice: Choice,
    tuning: Tuning,
    ranges: dict[str, tuple[float, float]],
    seed: int,
) -> None:
    search = Search(choice.name, seed, tuning, choice.overrides, ranges)
    model = search.winner(data.schema, candidates)
    runs = [cross_validate(model, data.splits(new_source=False))]
    if nested and data.has_sources:
        runs.append(cross_validate(model, data.holdout_splits(), partial(search.within, data)))
    job.save("predictions", pd.concat(runs).assign(setting=Setting.TUNED, variant=Variant.MAIN))
