"""What a run shows in place of Snakemake's log: its progress, its problems and its answers."""

import logging
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from rich.console import Console
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    TextColumn,
    TimeElapsedColumn,
)
from rich.table import Column
from snakemake_interface_logger_plugins.common import LogEvent

from mixlens.errors import nearest
from running.answers import Line, ending, first_look
from running.failures import Failure, explain
from running.messages import INTERRUPTED, JobFailedError

ALREADY_SAID = (
    JobFailedError.__name__,
    "Exiting because a job execution failed",
    "At least one job did not complete",
)
NO_RULE = re.compile(r"No rule to produce (.+) \(if you use")
NO_TARGET = "Target rules may not contain wildcards"
NOTHING_TO_DO = "Nothing to be done"
PLAIN_UPDATES = 10


class Run(NamedTuple):
    """What the terminal may ask the workflow."""

    current_files: Callable[[], set[Path]]
    """Those that the run needed, and that are up to date."""
    is_finished: Callable[[], bool]
    possible_targets: Callable[[], Iterable[str]]


class Screen(Console):
    def on_broken_pipe(self) -> None:
        """Let the run finish when nobody reads on. To exit in a job's thread would hang it."""
        self.quiet = True


class Terminal(logging.Handler):
    """Stands in for `snakemakes`, its own handler, from the moment when jobs are to be run."""

    def __init__(self, snakemakes: logging.Handler, run: Run) -> None:
        super().__init__()
        self._snakemakes, self._run = snakemakes, run
        self._console = Screen(stderr=True, markup=False, emoji=False, highlight=False)
        self._progress = Progress(
            BarColumn(24),
            MofNCompleteColumn(),
            TimeElapsedColumn(),
            TextColumn("{task.description}", markup=False, table_column=Column(no_wrap=True)),
            console=self._console,
            transient=True,
            refresh_per_second=4,
            disable=not self._console.is_interactive,
        )
        self._bar = self._progress.add_task("")
        self._running: dict[int, tuple[str, list[str]]] = {}
        self._warnings: list[str] = []
        self._problems: list[str] = []
        self._failed: dict[int, Failure] = {}
        self._is_run = self._has_jobs = self._is_up_to_date = False

    def emit(self, record: logging.LogRecord) -> None:
        details: dict[str, Any] = vars(record)
        match details.get("event"):
            case LogEvent.WORKFLOW_STARTED:
                self._is_run = True
            case _ if not self._is_run:  # --dag, --report, --summary and the like.
                self._snakemakes.handle(record)
            case LogEvent.RUN_INFO:
                self._begin(details["stats"]["total"])
            case LogEvent.JOB_INFO if details["log"]:
                self._running[details["jobid"]] = step_name(details["log"][0]), details["output"]
                self._show_running()
            case LogEvent.JOB_FINISHED:
                self._finish(details["job_id"])
            case LogEvent.PROGRESS:
                self._advance(details["done"], details["total"])
            case LogEvent.JOB_ERROR:
                self._fail(details["jobid"], details["log"])
            case _ if record.levelno >= logging.WARNING:
                self._pass_on(record)
            case _ if "step" in details:
                self._show_running(f"{details['step']}: {record.getMessage()}")
            case _ if record.getMessage().startswith(NOTHING_TO_DO):
                self._is_up_to_date = True

    def close(self) -> None:
        if self._is_run:
            self._is_run = False
            self._progress.stop()
            self._print(self._last_lines())
        super().close()

    def _last_lines(self) -> Iterator[Line]:
        problems = [*dict.fromkeys(self._problems), *explain(self._failed.values())]
        is_planned = self._has_jobs or self._is_up_to_date  # Until then, any file seems current.
        if not problems and not (is_planned and self._run.is_finished()):
            problems, answers = [INTERRUPTED], []
        else:
            answers = [*ending(self._run.current_files())] if is_planned else []
        if self._is_up_to_date:
            yield Line("Everything is up to date.")
        elif not problems and not answers:
            yield Line("Done.")
        yield from answers
        for warning in dict.fromkeys(self._warnings):
            if not any(warning in line.text for line in answers):
                yield Line(warning, "yellow")
        yield from (Line(f"\n{text}", "red") for text in problems)

    def _begin(self, total: int) -> None:
        self._has_jobs = True
        self._progress.update(self._bar, total=total)
        self._progress.start()

    def _finish(self, job: int) -> None:
        self._failed.pop(job, None)  # A retry has succeeded.
        _, outputs = self._running.pop(job, ("", []))
        self._print(first_look(map(Path, outputs)))
        self._show_running()

    def _advance(self, done: int, total: int) -> None:
        self._progress.update(self._bar, completed=done, total=total)
        is_next_share = done * PLAIN_UPDATES // total > (done - 1) * PLAIN_UPDATES // total
        if self._progress.disable and total > PLAIN_UPDATES and is_next_share:
            self._print([Line(f"{done} of {total} steps done")])

    def _fail(self, job: int, logs: list[str]) -> None:
        name, _ = self._running.pop(job, ("A step", []))
        failure = Failure.read(name, [Path(log) for log in logs])
        if failure.reason == INTERRUPTED:
            return
        if all(failure.reason != earlier.reason for earlier in self._failed.values()):
            self._print([Line(f"{name} has stopped. The reason follows at the end.", "red")])
        self._failed[job] = failure

    def _pass_on(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if any(text in message for text in ALREADY_SAID):
            return
        if missing := NO_RULE.search(message):
            hint = nearest(missing[1], self._run.possible_targets())
            self._problems.append(f"No rule makes '{missing[1]}'.{hint}")
        elif NO_TARGET in message:
            self._problems.append("That is a step, and no target. Name a study, `audit` or a file.")
        elif record.levelno >= logging.ERROR:
            self._problems.append(message)
        else:
            self._warnings.append(message)

    def _show_running(self, news: str = "") -> None:
        names = ", ".join(name for name, _ in self._running.values())
        self._progress.update(self._bar, description=news or names)

    def _print(self, lines: Iterable[Line]) -> None:
        for line in lines:
            text = line.text
            if line.is_prose and self._console.is_terminal:
                text = textwrap.fill(text, self._console.width, subsequent_indent="    ")
            self._console.print(text, style=line.style, soft_wrap=True)


def step_name(log: str) -> str:
    """
    >>> step_name("logs/ash/fit/svr.log")
    'ash fit svr'
    """
    return " ".join(Path(log).with_suffix("").parts[1:])


def take_over(logger: logging.Logger, run: Run) -> None:
    """Replace Snakemake's output, unless one of its logger plugins has done so."""
    for handler in list(logger.handlers):
        if handler.name == "DefaultStreamHandler":
            logger.removeHandler(handler)
            logger.addHandler(Terminal(handler, run))
