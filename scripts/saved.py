"""Gather each property's recommended model into the file that `mixlens predict` opens."""

import pandas as pd

from job import Job
from mixlens.core.settings.preparation import Preparation
from mixlens.labs.calibrated import CalibratedModel
from mixlens.labs.storage import from_bytes
from mixlens.trained.origin import Origin
from mixlens.trained.saved import SavedModel, SavedProperty


def main(job: Job, mixes: pd.DataFrame, origin: Origin) -> None:
    properties = {}
    for name, own in job.properties().items():
        data = own.dataset("data")
        model = from_bytes(CalibratedModel, own.paths("recommended")[0].read_bytes())
        properties[name] = SavedProperty(data.schema, data.features, model)
    preparation = Preparation.model_validate_json(job.paths("resolved")[0].read_bytes())
    job.save(
        "model", SavedModel(origin, preparation, mixes.set_index("row"), properties).to_bytes()
    )
