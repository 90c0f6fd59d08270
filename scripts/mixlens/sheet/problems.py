"""What is wrong with a sheet, in parts, so that a form can show it at its field."""

from dataclasses import dataclass

from mixlens.errors import InputError


def column_letter(index: int) -> str:
    """Name a zero-based column as a spreadsheet does."""
    higher, last = divmod(index, 26)
    return (column_letter(higher - 1) if higher else "") + chr(ord("A") + last)


def column_place(position: int, header: str) -> str:
    return f"column {column_letter(position)}" + (f" ({header})" if header else "")


@dataclass(frozen=True)
class Problem:
    """A `message` that holds for any user, and `advice` for one who has a study's settings.

    `setting` names the one that would settle it. `column` is the known column, and `header` and
    `position` are the sheet's. A bad cell has a `row`, and its message follows the `cell`'s
    text, as in "is a negative mass".
    """

    message: str
    advice: str = ""
    setting: str = ""
    column: str = ""
    header: str = ""
    position: int | None = None
    row: object = None
    cell: str = ""

    def __str__(self) -> str:
        text = self.message
        if self.row is not None and self.position is not None:
            place = column_place(self.position, self.header)
            text = f"row {self.row}, {place}: '{self.cell}' {text}."
        return f"{text} {self.advice}".rstrip()


class CellError(ValueError):
    """A cell that cannot be read. As text, it is the complaint without the advice."""

    def __init__(self, message: str, advice: str = "", setting: str = "") -> None:
        super().__init__(message)
        self.problem = Problem(message, advice, setting)


class SheetError(InputError):
    """An InputError that keeps its problems' parts, as `details`."""

    def __init__(self, file: object, *details: Problem) -> None:
        super().__init__(file, *map(str, details))
        self.details = details
