"""Measure the recommended model in new labs, then fit it on all rows."""

from job import Job
from mixlens.core.settings.fitting import NewLabReplay
from mixlens.data.dataset import Dataset
from mixlens.fitting.age_curves import held_out_age_curves
from mixlens.fitting.new_lab import recommend
from mixlens.labs.calibrated import CalibratedModel
from mixlens.labs.storage import to_bytes


def main(job: Job, data: Dataset, new_lab: NewLabReplay, seed: int) -> None:
    result = recommend(data, new_lab, seed)
    job.save("recommended", to_bytes(CalibratedModel(result.regressor.fitted, result.calibration)))
    job.save("fold_models", to_bytes(result.folds))
    job.save("trials", result.trials)
    job.save("ages", held_out_age_curves(data, result.folds))
