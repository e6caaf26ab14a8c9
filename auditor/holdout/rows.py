"""What every file format is read into, and how a message names a row."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import normalize

from auditor.errors import InputError

MAX_FILE_MIB = 256
MAX_ROWS = 1_000_000

_LINE = re.compile(r"[^\n]*\n|[^\n]+")


class Row(NamedTuple):
    line: int
    """Where it starts in a text file, or 0 if only `within` can say."""
    columns: tuple[str, ...] = ()
    cells: Sequence[Any] = ()
    number: int = 0
    """As a spreadsheet numbers it: a cell of several lines is still one row."""
    within: str = ""
    """Its sheet and row in a workbook, or its path in nested JSON."""
    levels: tuple[int, ...] = ()
    """In nested JSON, how far above the row each column was found."""
    source: Any = None
    """In JSON, the object that it was read from."""
    filed: "Row | None" = None
    """The row as the file has it, if this one was translated from another tool's form."""
    notes: tuple[str, ...] = ()
    """Warnings of what that translation left out."""

    @property
    def own_columns(self) -> tuple[str, ...]:
        """The columns that the file has."""
        return (self.filed or self).columns


class RowError(InputError):
    """A fault at one row or line, or with line 0 in the whole file. The loader names the file."""

    def __init__(self, row: Row | int, summary: str, quote: str = "") -> None:
        super().__init__(summary, quote)
        self.row = row if isinstance(row, Row) else Row(row)


def check_count(rows: int) -> None:
    if rows > MAX_ROWS:
        raise RowError(0, f"past the limit of {MAX_ROWS:,} rows. Use a sample.")


def place_in_text(path: Path, row: Row) -> str:
    """Name a row for someone who opens the file in an editor."""
    return f"{path}{f':{row.line}' if row.line else ''}{f', {row.within}' if row.within else ''}"


def place(path: Path, row: Row) -> str:
    """Name a row for someone who opens the file in a spreadsheet."""
    if row.within or not row.number:
        return place_in_text(path, row)
    return f"{path}, row {row.number}" + (f" (line {row.line})" if row.line != row.number else "")


def lines(text: str) -> Iterator[str]:
    """Split at line feeds alone: `splitlines` would also cut a query at U+2028."""
    return (match[0] for match in _LINE.finditer(text))


@lru_cache(maxsize=1024)
def fold(column: str) -> str:
    """Reduce a column's name to the form in which names are compared."""
    return re.sub(r"[\s_-]+", "_", normalize("NFC", column).strip().casefold())
