"""From a file to the ways of reading it as rows of cells."""

import codecs
import csv
import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from mixlens.errors import InputError
from mixlens.sheet.grid import Grid, Markup, Row
from mixlens.sheet.problems import Problem, SheetError
from mixlens.sheet.workbooks import WORKBOOK_READERS

MAX_BYTES = 50_000_000
SEPARATORS = ",;\t|"


def read_file(path: Path) -> bytes:
    if not path.is_file():
        raise InputError(path, f"there is no such file (looked from {Path.cwd()}).")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(path, f"the file is over the limit of {MAX_BYTES / 1e6:.0f} MB.")
    content = path.read_bytes()
    if not content.strip():
        raise InputError(path, "the file is empty.")
    return content


def worksheets(path: Path) -> list[str]:
    """Return the names of a workbook's sheets. A text file has none."""
    if path.suffix.casefold() not in WORKBOOK_READERS:
        return []
    with open_grids(path, read_file(path)) as grids:
        return [str(grid.sheet) for grid in grids]


@contextmanager
def open_grids(path: Path, content: bytes, encoding: str = "utf-8") -> Iterator[list[Grid]]:
    suffix = path.suffix.casefold()
    if suffix not in WORKBOOK_READERS:
        yield _text_grids(path, content, encoding)
        return
    try:
        yield WORKBOOK_READERS[suffix](path, content)
    except InputError:
        raise
    except Exception as error:  # The readers raise a dozen types for a damaged workbook.
        raise InputError(path, f"this is not a readable {suffix} workbook ({error}).") from None


def encoding_shown(content: bytes, encoding: str) -> str:
    """Return the encoding that a text is known to be in. ASCII text shows none."""
    if content.startswith(codecs.BOM_UTF8):
        return "utf-8-sig"
    return "ascii" if encoding == "utf-8" and content.isascii() else encoding


def _text_grids(path: Path, content: bytes, encoding: str) -> list[Grid]:
    try:
        text = content.decode("utf-8-sig" if encoding == "utf-8" else encoding)
    except UnicodeError:
        message = f"this is not {encoding} text. Save it as CSV UTF-8 or xlsx."
        advice = "Or set `encoding` (such as cp1252, gbk or utf-16)."
        raise SheetError(path, Problem(message, advice, "encoding")) from None

    def split(separator: str, markup: Markup) -> Iterator[Row]:
        lines = io.StringIO(text, newline="")
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
            is_fence = len(row) == 1 and row[0].startswith("```")  # Pasted from Markdown.
            yield [] if is_fence else [cell.strip() for cell in row]

    return [Grid(path, partial(split, mark), separator=mark) for mark in SEPARATORS]
