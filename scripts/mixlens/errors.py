"""The one error that users are meant to see, and the notes that they are given."""

import logging
from collections.abc import Iterable, Iterator
from difflib import get_close_matches

MOST_PROBLEMS_SHOWN = 200
MOST_CHOICES = 10
LEAST_SIMILARITY = 0.55


class InputError(Exception):
    """Everything that is wrong with one file, to be shown without a traceback."""

    def __init__(self, file: object, *problems: str) -> None:
        super().__init__(file, *problems)
        self.file = str(file)
        self.problems = problems

    def __str__(self) -> str:
        if len(self.problems) == 1:
            return f"{self.file}: {self.problems[0]}"
        lines = [f"  - {problem}" for problem in self.problems[:MOST_PROBLEMS_SHOWN]]
        if hidden := len(self.problems) - len(lines):
            lines.append(f"  ... and {hidden} more")
        return "\n".join([f"{self.file} has {len(self.problems)} problems:", *lines])


def nearest(word: str, known: Iterable[str]) -> str:
    """Return a sentence that suggests the closest known word, if any is close."""
    spelling = {candidate.casefold(): candidate for candidate in known if candidate}
    matches = get_close_matches(word.casefold(), spelling, n=1, cutoff=LEAST_SIMILARITY)
    return f" The nearest is '{spelling[matches[0]]}'." if matches else ""


def unknown(what: str, names: Iterable[object], known: list[str]) -> Iterator[str]:
    for name in names:
        if name not in known:
            choices = f" Choose from {', '.join(known)}." if 0 < len(known) <= MOST_CHOICES else ""
            yield f"unknown {what} '{name}'.{nearest(str(name), known) or choices}"


def say(*notes: str) -> None:
    """Tell the user what was ignored or assumed. Unless logging is set up, on standard error."""
    for note in notes:
        logging.getLogger("mixlens").warning(note)
