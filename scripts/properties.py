"""List the properties that a study has enough results to model."""

import pickle

from job import Job
from mixlens.data.prepare import Prepared


def main(job: Job) -> None:
    prepared: Prepared = pickle.loads(job.paths("checked")[0].read_bytes())
    job.save("names", "".join(f"{name}\n" for name in prepared.properties))
