"""Score the two simple ways to use trial mixes."""

import pandas as pd

from job import Job
from mixlens.core.settings.fitting import NewLabReplay
from mixlens.data.dataset import Dataset
from mixlens.fitting.choice import Choice
from mixlens.fitting.trial_baselines import assess_baselines
from mixlens.fitting.validation import ranked_models


def main(
    job: Job,
    data: Dataset,
    fits: pd.DataFrame,
    choices: list[Choice],
    new_lab: NewLabReplay,
    seed: int,
) -> None:
    model = ranked_models(choices, fits, data.schema, seed)[0]
    job.save("trials", assess_baselines(model, data, new_lab))
