"""Gather a study's tables and figures into one page and one workbook."""

import pandas as pd

from job import Job
from mixlens.core.settings.study import Study
from mixlens.outputs.catalogue import Output
from mixlens.outputs.report.page import Report


def main(
    job: Job,
    name: str,
    study: Study,
    captions: dict[str, list[Output]],
    data_digests: dict[str, str],
) -> None:
    (part,) = job.properties().values()
    report = Report(
        name=name,
        study=study,
        schema=part.schema("schema"),
        tables={path.stem: pd.read_parquet(path) for path in part.paths("tables")},
        figures={path.stem: path.read_bytes() for path in part.paths("figures")},
        captions=captions,
        data_digests=data_digests,
    )
    job.save("page", report.html())
    job.save("workbook", report.workbook())
