"""Build one table of the catalogue."""

from job import Job, run
from mixlens.sheet.export import to_csv


def main(job: Job) -> None:
    table = job.call(job.setting("module", str), job.wildcards.name)
    if job.setting("simulated", bool):
        table = table.assign(data="simulated")
    job.save("parquet", table)
    job.save("csv", to_csv(table))


run(main)
