"""Why jobs failed, in as few lines as will do."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, Self

TRACEBACK = "Traceback (most recent call last)"


class Failure(NamedTuple):
    step: str
    logs: list[Path]
    reason: str
    is_explained: bool
    """A problem in the user's files leaves a message, and a fault of the program a traceback."""

    @classmethod
    def read(cls, step: str, logs: list[Path]) -> Self:
        text = logs[0].read_text("utf-8", "replace").strip() if logs and logs[0].is_file() else ""
        if text and TRACEBACK not in text:
            return cls(step, logs, text, is_explained=True)
        last = text.rpartition(TRACEBACK)[2].splitlines()[1:]
        error = next((line for line in last if not line.startswith(" ")), "It left no message.")
        return cls(step, logs, error, is_explained=False)


def explain(failures: Iterable[Failure]) -> Iterator[str]:
    """Give each reason once, however many jobs it has stopped."""
    by_reason: dict[str, list[Failure]] = defaultdict(list)
    for failure in failures:
        by_reason[failure.reason].append(failure)
    for reason, (first, *others) in by_reason.items():
        if first.is_explained:
            yield reason
        else:
            steps = f"{first.step} and {len(others)} more" if others else first.step
            yield f"{steps} failed. {reason}\nSee {' and '.join(map(str, first.logs))}."
