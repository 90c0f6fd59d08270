"""Gather a study's tables and figures into one page, a workbook, and files for a manuscript."""

from job import Job
from mixlens.core.settings.study import Study
from mixlens.outputs.report import manuscript, page
from mixlens.outputs.report.content import Content, Part
from mixlens.outputs.report.summary import summary
from mixlens.outputs.report.workbook import workbook


def main(job: Job, name: str, study: Study, data_digests: dict[str, str]) -> None:
    parts = {
        key: Part.read(own.dataset("data"), own.paths("tables"), own.paths("figures"))
        for key, own in job.properties().items()
    }
    content = Content(name, study, parts, data_digests)
    job.save("page", page.html(content))
    job.save("workbook", workbook(content))
    job.save("word", manuscript.word(content))
    job.save("latex", manuscript.latex(content))
    job.save("summary", summary(content))
