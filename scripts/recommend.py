"""Measure the recommended model in new labs, then fit it on all rows and save it."""

from job import Job, run
from mixlens.core.settings.fitting import NewLabReplay
from mixlens.core.settings.preparation import Preparation
from mixlens.fitting.new_lab import assess_recommended
from mixlens.labs.regressor import LabRegressor
from mixlens.trained.saved import FORMAT, Manifest, SavedModel, current_versions


def main(job: Job) -> None:
    data, seed = job.data(), job.setting("seed", int)
    trials, calibration = assess_recommended(data, job.setting("new_lab", NewLabReplay), seed)
    manifest = Manifest(
        format=FORMAT,
        versions=current_versions(),
        study=job.setting("preparation", Preparation),
        features=data.schema,
        calibration=calibration,
        seed=seed,
        simulated=job.setting("simulated", bool),
        data_digests=job.setting("data_digests", dict[str, str]),
    )
    sources = data.features["source"] if data.has_sources else None
    regressor = LabRegressor(seed).fit(data.features[data.schema.all_names], data.target, sources)
    mixes = job.table("mixes").set_index("row")
    job.save("trials", trials)
    job.save("model", SavedModel(manifest, regressor, data.features, mixes).to_bytes())


run(main)
