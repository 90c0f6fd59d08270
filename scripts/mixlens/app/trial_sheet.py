"""Changes to the saved trial mixes. A row is named by its cells, as another tab may move it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count

from mixlens.app.form import NAME, Form
from mixlens.app.workspace import Row, SavedSheet
from mixlens.errors import InputError
from mixlens.trained.trials import MAX_TRIALS


@dataclass(frozen=True)
class TrialSheet:
    saved: SavedSheet
    form: Form

    def waiting(self) -> list[Row]:
        """Return the mixes that have no result yet."""
        return [row for row in self.saved.read() if self._mix(row) and not self._is_tested(row)]

    def add(self, new_rows: Iterable[Row]) -> int:
        """Return how many rows were new. Results and notes go into the row that lacked them."""
        added = 0
        with self._change() as rows:
            for new in new_rows:
                mix = self._mix(new)
                alike = [row for row in rows if self._mix(row) == mix]
                if any(self._record(new) <= self._record(row) for row in alike):
                    continue
                if waiting := [row for row in alike if self._completes(new, row)]:
                    waiting[0].update(new)
                else:
                    rows.append({NAME: _free_name(rows)} | new)
                added += 1
            if sum(map(self._is_tested, rows)) > MAX_TRIALS:
                raise InputError("trials", f"the table holds up to {MAX_TRIALS} tested mixes.")
        return added

    def add_empty(self) -> None:
        with self._change() as rows:
            rows.append({NAME: _free_name(rows)})

    def put_back(self, removed: Iterable[Row]) -> None:
        with self._change() as rows:
            rows += removed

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
        cells = row.items() - self._record(row)
        return {name: text for name, text in cells if name != NAME and text != "0"}

    def _is_tested(self, row: Row) -> bool:
        return any(map(self.form.is_result, row))

    def _record(self, row: Row) -> set[tuple[str, str]]:
        """Return the row's results and notes."""
        form = self.form
        return {(n, text) for n, text in row.items() if form.is_result(n) or not form.column(n)}

    def _completes(self, new: Row, row: Row) -> bool:
        """Say whether `new` repeats each of the row's results, and contradicts no note."""
        return all(
            new.get(name, None if self.form.is_result(name) else text) == text
            for name, text in self._record(row)
        )


def _free_name(rows: list[Row]) -> str:
    taken = {row.get(NAME) for row in rows}
    return next(name for n in count(len(rows) + 1) if (name := f"Trial {n}") not in taken)
