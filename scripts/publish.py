"""Write the checked tables that all of a study's properties share."""

import pickle

from job import Job
from mixlens.data.prepare import Prepared


def main(job: Job) -> None:
    prepared: Prepared = pickle.loads(job.paths("checked")[0].read_bytes())
    job.save("read", prepared.read)
    job.save("mixes", prepared.mixes)
    job.save("findings", prepared.findings)
    job.save("preparation", prepared.preparation.model_dump_json(indent=1))
