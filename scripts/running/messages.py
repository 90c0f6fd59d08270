"""What Snakemake's process and a worker tell each other."""

from pathlib import Path
from typing import NamedTuple

INTERRUPTED = "The run was interrupted. Run again, and it resumes."


class JobFailedError(Exception):
    """The job's log says why."""


class Order(NamedTuple):
    """One job. `inputs` and `outputs` hold the files under their names in its rule."""

    script: str
    settings: dict[str, object]
    inputs: dict[str, list[Path]]
    outputs: dict[str, Path]
    log: Path

    def failure(self, reason: str) -> JobFailedError:
        """Put the reason in the log, which is where the terminal looks, also for a cluster."""
        self.log.write_text(f"{reason}\n", "utf-8")
        return JobFailedError(reason)


class News(NamedTuple):
    """A line for the user. Progress is shown in passing, and a warning at the end of the run."""

    text: str
    is_warning: bool = False


class Done(NamedTuple):
    """A job's last answer."""

    succeeded: bool
