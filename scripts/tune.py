"""Search one model's parameters on the paper's folds."""

from job import Job, run
from mixlens.fitting.tuning.search import Search

REPORT_EVERY = 10


def main(job: Job) -> None:
    search = job.setting("search", Search)

    def progress(done: int, rmse: float) -> None:
        if done % REPORT_EVERY == 0:
            where = f"{job.wildcards.study} {search.model}"
            job.say(f"{where}: {done} of {search.tuning.evaluations} tried, best RMSE {rmse:.4g}")

    data = job.data()
    job.save("candidates", search.run(data.schema, data.cv_splits(), progress))


run(main)
