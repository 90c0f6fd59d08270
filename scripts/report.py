"""Gather a study's tables and figures into one page and one workbook."""

import pandas as pd

from job import Job, run
from mixlens.core.settings.study import Study
from mixlens.outputs.catalogue import Output
from mixlens.outputs.report.page import Report


def main(job: Job) -> None:
    report = Report(
        name=job.wildcards.study,
        study=job.setting("study", Study),
        schema=job.schema(),
        tables={path.stem: pd.read_parquet(path) for path in job.paths("tables")},
        figures={path.stem: path.read_bytes() for path in job.paths("figures")},
        captions=job.setting("captions", dict[str, list[Output]]),
        data_digests=job.setting("data_digests", dict[str, str]),
    )
    job.save("page", report.html())
    job.save("workbook", report.workbook())


run(main)
