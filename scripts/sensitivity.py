"""Rerun the best weighted model with its inputs treated differently."""

import pandas as pd

from best import ranked_models
from job import Job, run
from mixlens.fitting.validation import UnsupportedError, run_sensitivity
from mixlens.recipes import Sensitivity


def main(job: Job) -> None:
    data, fits = job.data(), job.table("fits")
    model = ranked_models(job, data.schema, weighted=True)[0]
    runs, skipped = [fits.iloc[:0]], {}
    for sensitivity in job.setting("runs", list[Sensitivity]):
        try:
            predictions = run_sensitivity(model, data, sensitivity)
            runs.append(predictions.assign(variant=sensitivity.name, setting=fits["setting"][0]))
        except UnsupportedError as reason:
            skipped[sensitivity.name] = str(reason)
    job.save("predictions", pd.concat(runs))
    job.save("skipped", pd.DataFrame(skipped.items(), columns=["variant", "skipped_because"]))


run(main)
