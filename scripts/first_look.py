"""Write a page of first answers from the cheapest stages, while the rest is built."""

from job import Job
from mixlens.core.settings.study import Study
from mixlens.outputs.report import page
from mixlens.outputs.report.content import Content, Part


def main(job: Job, name: str, study: Study, data_digests: dict[str, str]) -> None:
    parts = {
        key: Part.read(own.dataset("data"), own.paths("tables"), [])
        for key, own in job.properties().items()
    }
    job.save("page", page.html(Content(name, study, parts, data_digests, complete=False)))
