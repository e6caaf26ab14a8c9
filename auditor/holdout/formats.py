"""Chooses a file's reader by its name, and holds every kind of file to the same limits."""

from collections.abc import Callable, Collection, Iterator
from itertools import islice
from pathlib import Path

from auditor.errors import InputError
from auditor.files import read_text
from auditor.holdout.delimited import read_delimited
from auditor.holdout.jsonl import read_jsonl
from auditor.holdout.rows import Row, RowError, fold, place
from auditor.settings.holdout import HoldoutSettings

MAX_FILE_MIB = 256
MAX_ROWS = 1_000_000

_READERS: dict[str, Callable[[str, Collection[str]], Iterator[Row]]] = {
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".txt": read_delimited,  # What spreadsheets call their tab-separated files.
    ".jsonl": read_jsonl,
    ".ndjson": read_jsonl,
}


def read_rows(settings: HoldoutSettings, wanted: Collection[str]) -> Iterator[Row]:
    path = settings.path
    read = _READERS.get(path.suffix.lower())
    if read is None:
        raise InputError(f"{path}: unknown kind of file. Save it as .csv, .tsv or .jsonl.")
    text = read_text(
        path,
        max_mib=MAX_FILE_MIB,
        encoding=settings.encoding,
        if_undecodable="Save it as UTF-8, or set `holdout.encoding` (cp1252, utf-16, cp949, ...).",
    )
    if "\0" in text[:2]:
        raise InputError(f"{path}:1: starts with a NUL. If it is UTF-16, set `holdout.encoding`.")
    # Counting rows is much quicker than making queries of them.
    if text.count("\n") >= MAX_ROWS:
        for row in islice(read(text, wanted), MAX_ROWS, None):
            raise RowError(row, f"past the limit of {MAX_ROWS:,} rows. Use a sample.")
    return read(text, wanted)


def read_table(
    path: Path, wanted: Collection[str], *, encoding: str = "utf-8", errors: str = "strict"
) -> Iterator[Row]:
    """The rows of a sheet that a person has saved, under the header with most `wanted` names.

    Cells are stripped text. A fault is an InputError that names the row as `place` does.
    """
    try:
        text = read_text(path, max_mib=MAX_FILE_MIB, encoding=encoding, errors=errors)
        yield from read_delimited(text, set(map(fold, wanted)))
    except RowError as error:
        raise InputError(f"{place(path, error.row)}: {error}") from None
