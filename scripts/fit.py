"""Score one untuned model under every validation."""

from job import Job
from mixlens.data.dataset import Dataset
from mixlens.fitting.choice import Choice
from mixlens.fitting.validation import score_untuned


def main(job: Job, data: Dataset, choice: Choice, seed: int) -> None:
    job.save("predictions", score_untuned(choice, data, seed))
