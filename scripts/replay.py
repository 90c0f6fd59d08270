"""Replay `suggest` and `design` on the labs that each fold's model has not seen."""

import pandas as pd

from job import Job
from mixlens.core.settings.preparation import Preparation
from mixlens.data.dataset import Dataset
from mixlens.data.mixes import masses
from mixlens.design.replay import replay
from mixlens.labs.calibrated import FoldModel
from mixlens.labs.storage import from_bytes
from mixlens.mix.materials import materials_of
from mixlens.mix.physical import co2_kg_m3
from mixlens.recipes.layout import layouts


def main(job: Job, data: Dataset, mixes: pd.DataFrame, seed: int) -> None:
    preparation = Preparation.model_validate_json(job.paths("preparation")[0].read_bytes())
    layout = next(f for f in layouts(preparation) if f.engineered == data.schema.engineered)
    weighed = masses(mixes.set_index("row"), layout, preparation)
    folds = from_bytes(list[FoldModel], job.paths("fold_models")[0].read_bytes())
    job.save("replays", replay(data, folds, co2_kg_m3(weighed, materials_of(preparation)), seed))
