"""Fetch one pinned file."""

from pathlib import Path

from job import Job, run
from mixlens.core.settings.reading import Download
from mixlens.data.download import fetch


def main(job: Job) -> None:
    job.save("file", fetch(job.setting("download", Download), Path(job.output.file)))


run(main)
