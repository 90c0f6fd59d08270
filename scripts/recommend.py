"""Measure the recommended model in new labs, then fit it on all rows and save it."""

import pandas as pd

from job import Job
from mixlens.core.settings.fitting import NewLabReplay
from mixlens.core.settings.preparation import Preparation
from mixlens.data.dataset import Dataset
from mixlens.fitting.new_lab import assess_recommended
from mixlens.labs.regressor import LabRegressor
from mixlens.trained.saved import FORMAT, Manifest, SavedModel, current_versions


def main(
    job: Job,
    data: Dataset,
    mixes: pd.DataFrame,
    preparation: Preparation,
    new_lab: NewLabReplay,
    seed: int,
    simulated: bool,
    data_digests: dict[str, str],
) -> None:
    trials, calibration = assess_recommended(data, new_lab, seed)
    manifest = Manifest(
        format=FORMAT,
        versions=current_versions(),
        study=preparation,
        features=data.schema,
        calibration=calibration,
        seed=seed,
        simulated=simulated,
        data_digests=data_digests,
    )
    sources = data.features["source"] if data.has_sources else None
    regressor = LabRegressor(seed).fit(data.features[data.schema.all_names], data.target, sources)
    mixes = mixes.set_index("row")
    job.save("trials", trials)
    job.save("model", SavedModel(manifest, regressor, data.features, mixes).to_bytes())
