"""Changes to the saved trial mixes. A row is named by its cells, as another tab may move it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count

from mixlens.app.form import NAME, Form
from mixlens.app.workspace import Row, SavedSheet
from mixlens.errors import InputError


@dataclass(frozen=True)
class TrialSheet:
    saved: SavedSheet
    form: Form

    def add(self, new_rows: Iterable[Row]) -> int:
        """Return how many rows were new. A result goes into the row that was waiting for it."""
        added = 0
        with self._change() as rows:
            for new in new_rows:
                alike = [row for row in rows if self._mix(row) == self._mix(new)]
                results = self._results(new).items()
                if any(results <= self._results(row).items() for row in alike):
                    continue
                if waiting := [row for row in alike if self._results(row).items() < results]:
                    waiting[0].update(new)
                else:
                    rows.append({NAME: _free_name(rows)} | new)
                added += 1
        return added

    def add_empty(self) -> None:
        with self._change() as rows:
            rows.append({NAME: _free_name(rows)})

    def correct(self, changes: Iterable[tuple[Row, Row]]) -> None:
        """Replace each old row with its new one. An empty one removes it."""
        with self._change() as rows:
            for old, new in changes:
                if (old := self.form.cells(old)) not in rows:
                    problem = "that row was just changed elsewhere. Look at it, and edit it again."
                    raise InputError(self.saved.path, problem)
                rows[rows.index(old)] = self.form.cells(new)

    @contextmanager
    def _change(self) -> Iterator[list[Row]]:
        """A spreadsheet may have saved the file with decimal commas, which must not be mixed in."""
        with self.saved.change(self.form.trial_columns) as rows:
            rows[:] = map(self.form.cells, rows)
            yield rows

    def _mix(self, row: Row) -> Row:
        """Return what makes two rows the same mix, in which a zero says no more than a blank."""
        ignored = {NAME, *self._results(row)}
        return {name: text for name, text in row.items() if name not in ignored and text != "0"}

    def _results(self, row: Row) -> Row:
        return {name: text for name, text in row.items() if self.form.is_result(name)}


def _free_name(rows: list[Row]) -> str:
    taken = {row.get(NAME) for row in rows}
    return next(name for n in count(len(rows) + 1) if (name := f"Trial {n}") not in taken)
