"""Build one table of the catalogue."""

from job import Job
from mixlens.outputs.catalogue import Output
from mixlens.sheet.export import to_csv


def main(job: Job, entry: Output, simulated: bool) -> None:
    table = job.call(entry.module, entry.name)
    if simulated:
        table = table.assign(data="simulated")
    job.save("parquet", table)
    job.save("csv", to_csv(table))
