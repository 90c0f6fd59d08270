"""The last lines of a run: each study's answers, what needs attention, and the file to open."""

import csv
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from mixlens.core.findings import Action

MOST_FINDINGS, MOST_ROWS = 12, 5


class Line(NamedTuple):
    text: str
    style: str = ""
    is_prose: bool = False
    """Prose is wrapped to a terminal's width. A path is not, so that it can be copied."""


def ending(current: set[Path]) -> Iterator[Line]:
    """Speak only of `current` files, so that no earlier run's answer passes for this one's."""
    studies = {Path(*path.parts[:2]) for path in current if path.parts[0] == "results"}
    for folder in sorted(studies):
        summary, audit = folder / "stages" / "summary.json", folder / "tables" / "audit.csv"
        if summary in current:
            yield from _answers(folder, summary)
        elif audit in current:
            yield Line(f"\n{folder.name}", "bold")
            yield from _findings(audit)


def first_look(outputs: Iterable[Path]) -> Iterator[Line]:
    for path in outputs:
        if path.name == "first_look.html":
            yield Line(f"A first look is ready, while the rest is built: {path}", "green")


def _answers(folder: Path, path: Path) -> Iterator[Line]:
    summary = json.loads(path.read_bytes())
    title = summary["title"]
    heading = title if title.startswith(folder.name) else f"{folder.name}: {title}"
    if summary["simulated"] and "simulated" not in heading.casefold():
        heading += " (simulated data)"
    yield Line(f"\n{heading}", "bold")
    yield from (Line(f"  {text}", is_prose=True) for text in summary["answers"])
    yield from (Line(f"  Check: {text}", "yellow", is_prose=True) for text in summary["attention"])
    yield Line(f"  Open {folder / 'report.html'}", "green")


def _findings(path: Path) -> Iterator[Line]:
    """One line for each kind of finding, with what was flagged first."""
    kinds: dict[tuple[str, str], list[dict[str, str]]] = defaultdict(list)
    with path.open(encoding="utf-8-sig", newline="") as file:
        for record in csv.DictReader(file):
            kinds[record["action"], record["finding"]].append(record)
    ordered = sorted(kinds, key=lambda kind: (kind[0] != Action.FLAGGED, -len(kinds[kind])))
    for action, finding in ordered[:MOST_FINDINGS]:
        text = f"  {action}: {finding}{_places(kinds[action, finding])}"
        yield Line(text, "yellow" if action == Action.FLAGGED else "")
    if len(ordered) > MOST_FINDINGS:
        yield Line(f"  and {len(ordered) - MOST_FINDINGS} more kinds of finding")
    yield Line(f"  Open {path}" if kinds else "  The audit found nothing.", "green")


def _places(records: list[dict[str, str]]) -> str:
    rows = [*dict.fromkeys(record["row"] for record in records if record["row"])]
    places = rows or [*dict.fromkeys(record["column"] for record in records if record["column"])]
    if not places:
        return ""
    shown = ", ".join(places[:MOST_ROWS])
    more = f" and {len(places) - MOST_ROWS} more" if len(places) > MOST_ROWS else ""
    word = "row" if rows else "column"
    return f" ({word}{'s' if len(places) > 1 else ''} {shown}{more})"
