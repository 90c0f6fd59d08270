"""Read and check a study's file, apply the fixed rules, and fuse the features."""

import pickle

from job import Job
from mixlens.core.settings.preparation import Preparation, Splitting
from mixlens.data.prepare import prepare
from mixlens.errors import InputError


def main(
    job: Job, preparation: Preparation, split: Splitting, input_digests: dict[str, str]
) -> None:
    prepared = prepare(preparation, split)
    # The results are recorded under the digests that were taken when the run was planned.
    for name, digest in prepared.digests.items():
        if digest not in input_digests.values():
            raise InputError(name, "it changed after the run had begun. Run again.")
    job.save("checked", pickle.dumps(prepared))
