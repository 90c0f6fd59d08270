"""Fetch one pinned file."""

from job import Job
from mixlens.core.settings.reading import Download
from mixlens.data.download import fetch


def main(job: Job, download: Download) -> None:
    job.save("file", fetch(download, job.order.outputs["file"]))
