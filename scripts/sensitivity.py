"""Rerun the best weighted model with its inputs treated differently."""

import pandas as pd

from job import Job
from mixlens.data.dataset import Dataset
from mixlens.fitting.choice import Choice
from mixlens.fitting.validation import UnsupportedError, ranked_models, run_sensitivity
from mixlens.recipes import Sensitivity


def main(
    job: Job,
    data: Dataset,
    fits: pd.DataFrame,
    choices: list[Choice],
    runs: tuple[Sensitivity, ...],
    seed: int,
) -> None:
    model = ranked_models(choices, fits, data.schema, seed, weighted=True)[0]
    reruns, skipped = [fits.iloc[:0]], {}
    for sensitivity in runs:
        try:
            predictions = run_sensitivity(model, data, sensitivity)
            reruns.append(predictions.assign(variant=sensitivity.name, setting=fits["setting"][0]))
        except UnsupportedError as reason:
            skipped[sensitivity.name] = str(reason)
    job.save("predictions", pd.concat(reruns))
    job.save("skipped", pd.DataFrame(skipped.items(), columns=["variant", "skipped_because"]))
