"""Score the rival ways to use trial mixes."""

import pandas as pd

from job import Job
from mixlens.core.settings.fitting import NewLabReplay
from mixlens.data.dataset import Dataset
from mixlens.fitting.trial_baselines import assess_baselines


def main(job: Job, data: Dataset, fits: pd.DataFrame, new_lab: NewLabReplay, seed: int) -> None:
    job.save("trials", assess_baselines(fits, data, new_lab, seed))
