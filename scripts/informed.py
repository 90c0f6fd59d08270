"""Score each rival with every input that the recommended model has."""

import pandas as pd

from job import Job
from mixlens.data.dataset import Dataset
from mixlens.fitting.choice import Choice
from mixlens.fitting.validation import score_informed


def main(job: Job, data: Dataset, fits: pd.DataFrame, choices: list[Choice], seed: int) -> None:
    job.save("predictions", score_informed(choices, fits, data, seed))
