"""Score the two simple ways to use trial mixes."""

from best import ranked_models
from job import Job, run
from mixlens.core.settings.fitting import NewLabReplay
from mixlens.fitting.new_lab import assess_baselines


def main(job: Job) -> None:
    data = job.data()
    model = ranked_models(job, data.schema)[0]
    job.save("trials", assess_baselines(model, data, job.setting("new_lab", NewLabReplay)))


run(main)
