"""Write a page of first answers from the cheapest stages, while the rest is built."""

from job import Job
from mixlens.analysis.within.effects import by_input
from mixlens.core.settings.study import Study
from mixlens.outputs.report import page
from mixlens.outputs.report.content import Content, Part


def main(job: Job, name: str, study: Study, data_digests: dict[str, str]) -> None:
    parts = {}
    for key, own in job.properties().items():
        part = Part.read(own.dataset("data"), own.paths("tables"), [])
        parts[key] = Part(part.data, {**part.tables, "drivers": by_input(own.table("effects"))})
    job.save("page", page.html(Content(name, study, parts, data_digests, complete=False)))
