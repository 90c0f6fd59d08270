"""Publish the checked tables, and assign the folds."""

import pickle

from pydantic_core import to_json

from job import Job
from mixlens.core.settings.preparation import Splitting
from mixlens.data.folds import assign_folds


def main(job: Job, split: Splitting, seed: int) -> None:
    checked = pickle.loads(job.paths("checked")[0].read_bytes())
    for name in ("read", "mixes", "findings"):
        job.save(name, getattr(checked, name))
    job.save("features", checked.properties[""].features)
    job.save("schema", to_json(checked.properties[""].schema, indent=1))
    job.save("folds", assign_folds(checked.properties, split, seed)[""])
