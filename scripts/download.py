"""Fetch one pinned file."""

from pathlib import Path

from job import Job, run
from mixlens.download import fetch
from mixlens.settings import Download


def main(job: Job) -> None:
    job.save("file", fetch(job.setting("download", Download), Path(job.output.file)))


run(main)
