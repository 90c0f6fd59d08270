"""Score one tuned model. On new sources it is tuned afresh inside each fold, if asked for."""

from functools import partial

import pandas as pd

from job import Job, run
from mixlens.core.runs import Variant
from mixlens.fitting.tuning.search import Search
from mixlens.fitting.validation import cross_validate


def main(job: Job) -> None:
    data, search = job.data(), job.setting("search", Search)
    model = search.winner(data.schema, job.table("candidates"))
    runs = [cross_validate(model, data.splits(new_source=False))]
    if job.setting("nested", bool) and data.has_sources:
        runs.append(cross_validate(model, data.source_splits(), partial(search.within, data)))
    job.save("predictions", pd.concat(runs).assign(setting="tuned", variant=Variant.MAIN))


run(main)
