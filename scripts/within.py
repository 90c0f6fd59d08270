"""Measure each input's effect within labs."""

from job import Job
from mixlens.analysis.within.effects import find_effects
from mixlens.data.dataset import Dataset


def main(job: Job, data: Dataset) -> None:
    for name, table in find_effects(data)._asdict().items():
        job.save(name, table)
