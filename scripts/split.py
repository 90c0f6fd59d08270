"""Write one property's features, and its share of the study's folds."""

import pickle

from pydantic_core import to_json

from job import Job
from mixlens.core.settings.preparation import Splitting
from mixlens.data.folds import assign_folds
from mixlens.data.prepare import Prepared
from mixlens.errors import InputError


def main(job: Job, name: str, property_name: str, split: Splitting, seed: int) -> None:
    prepared: Prepared = pickle.loads(job.paths("checked")[0].read_bytes())
    if property_name not in prepared.properties:
        modelled = ", ".join(prepared.properties)
        raise InputError(name, f"it has too few results for {property_name}. It has {modelled}.")
    rows = prepared.properties[property_name]
    job.save("features", rows.features)
    job.save("schema", to_json(rows.schema, indent=1))
    job.save("folds", assign_folds(prepared.properties, split, seed)[property_name])
