"""Measure the recommended model in new labs, then fit it on all rows and save it."""

import pandas as pd

from job import Job
from mixlens.core.settings.fitting import NewLabReplay
from mixlens.core.settings.preparation import Preparation
from mixlens.data.dataset import Dataset
from mixlens.fitting.new_lab import recommend
from mixlens.labs.calibrated import CalibratedModel
from mixlens.labs.storage import to_bytes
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
    result = recommend(data, new_lab, seed)
    regressor, calibration = result.regressor, result.calibration
    job.save("recommended", to_bytes(CalibratedModel(regressor.fitted, calibration)))
    job.save("fold_models", to_bytes(result.folds))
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
    mixes = mixes.set_index("row")
    job.save("trials", result.trials)
    job.save("model", SavedModel(manifest, regressor, data.features, mixes).to_bytes())
