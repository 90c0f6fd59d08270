"""From a file to the ways of reading it as rows of cells."""

import csv
import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from mixlens.errors import InputError
from mixlens.sheet.grid import Grid, Row
from mixlens.sheet.workbooks import WORKBOOK_READERS

MAX_BYTES = 50_000_000
SEPARATORS = ",;\t|"


@contextmanager
def open_grids(path: Path, encoding: str) -> Iterator[list[Grid]]:
    if not path.is_file():
        raise InputError(path, f"there is no such file (looked from {Path.cwd()}).")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(path, f"the file is over the limit of {MAX_BYTES / 1e6:.0f} MB.")
    content = path.read_bytes()
    if not content.strip():
        raise InputError(path, "the file is empty.")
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


def _text_grids(path: Path, content: bytes, encoding: str) -> list[Grid]:
    try:
        text = content.decode("utf-8-sig" if encoding == "utf-8" else encoding)
    except UnicodeError:
        raise InputError(
            path,
            f"this is not {encoding} text. Save it as CSV UTF-8 or xlsx, or set `encoding` "
            "(such as cp1252, gbk or utf-16).",
        ) from None

    def split(separator: str) -> Iterator[Row]:
        lines = io.StringIO(text, newline="")
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
            yield [cell.strip() for cell in row]

    return [Grid(path, None, partial(split, separator)) for separator in SEPARATORS]
