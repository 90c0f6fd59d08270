"""Read and check a study's file, apply the fixed rules, and fuse the features."""

import pickle

from job import Job, run
from mixlens.core.settings.preparation import Preparation, Splitting
from mixlens.data.prepare import prepare


def main(job: Job) -> None:
    prepared = prepare(job.setting("preparation", Preparation), job.setting("split", Splitting))
    job.save("checked", pickle.dumps(vars(prepared)))


run(main)
