"""Read and check a study's file, apply the fixed rules, and fuse the features."""

import pickle

from job import Job
from mixlens.core.settings.preparation import Preparation, Splitting
from mixlens.data.prepare import prepare


def main(
    job: Job, preparation: Preparation, split: Splitting, data_digests: dict[str, str]
) -> None:
    prepared = prepare(preparation, split)
    job.save("checked", pickle.dumps(prepared))
