"""Search one model's parameters on the paper's folds."""

from job import Job
from mixlens.core.settings.fitting import Tuning
from mixlens.data.dataset import Dataset
from mixlens.fitting.choice import Choice
from mixlens.fitting.tuning.search import Search

REPORT_EVERY = 10


def main(
    job: Job,
    data: Dataset,
    choice: Choice,
    tuning: Tuning,
    ranges: dict[str, tuple[float, float]],
    seed: int,
) -> None:
    search = Search(choice.name, seed, tuning, choice.overrides, ranges)

    def progress(done: int, rmse: float) -> None:
        if done % REPORT_EVERY == 0:
            job.say(f"{done} of {tuning.evaluations} tried, best RMSE {rmse:.4g}")

    job.save("candidates", search.run(data.schema, data.cv_splits(), progress))
