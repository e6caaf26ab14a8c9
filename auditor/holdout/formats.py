"""Chooses a file's reader by its name, and holds every kind of file to the same limits."""

from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path

from auditor.files import read_text
from auditor.holdout.delimited import read_delimited
from auditor.holdout.json_rows import read_json
from auditor.holdout.rows import MAX_FILE_MIB, MAX_ROWS, Row, RowError, check_count, fold, place
from auditor.settings.holdout import HoldoutSettings

_DELIMITED = (".csv", ".tsv", ".txt")  # Spreadsheets call their tab-separated files .txt.
_JSON = (".json", ".jsonl", ".ndjson")
_WORKBOOKS = (".xlsx", ".xlsm")
_OTHER_WORKBOOKS = (".xls", ".xlsb", ".ods", ".numbers")


def read_rows(settings: HoldoutSettings, wanted: Collection[str]) -> Iterator[Row]:
    """Read a hold-out's rows. `wanted` holds the folded names of the columns to look for."""
    suffix = _suffix(settings.path)
    if suffix == ".md":
        raise RowError(0, "Markdown isn't read. Save what its code fence holds as .csv or .json.")
    if suffix not in _DELIMITED + _JSON + _WORKBOOKS:
        raise RowError(0, "unknown kind of file. Save it as .csv, .tsv, .xlsx, .json or .jsonl.")
    if settings.sheet and suffix not in _WORKBOOKS:
        raise RowError(0, "only a workbook has sheets. Remove `holdout.sheet`.")
    if settings.records and suffix not in _JSON:
        raise RowError(0, "only JSON has nested rows. Remove `holdout.records`.")
    if suffix in _WORKBOOKS:
        return _read_workbook(settings.path, wanted, settings.sheet)
    text = read_text(
        settings.path,
        max_mib=MAX_FILE_MIB,
        encoding=settings.encoding,
        if_undecodable="Save it as UTF-8, or set `holdout.encoding` (cp1252, utf-16, cp949, ...).",
    )
    if "\0" in text[:2]:
        raise RowError(1, "starts with a NUL. If it is UTF-16, set `holdout.encoding`.")

    def read() -> Iterator[Row]:
        return read_json(text, settings) if suffix in _JSON else read_delimited(text, wanted)

    # Counting rows is much quicker than making queries of them.
    if text.count("\n") >= MAX_ROWS:
        check_count(sum(1 for _ in islice(read(), MAX_ROWS + 1)))
    return read()


def read_table(
    path: Path, wanted: Collection[str], *, encoding: str = "utf-8", errors: str = "strict"
) -> Iterator[Row]:
    """Read a sheet that a person has saved, under the header with most `wanted` names.

    Cells are stripped text. A fault is an InputError that names the row as `place` does.
    """
    names = set(map(fold, wanted))
    try:
        if is_workbook(path):
            yield from _read_workbook(path, names, None)
        else:
            text = read_text(path, max_mib=MAX_FILE_MIB, encoding=encoding, errors=errors)
            yield from read_delimited(text, names)
    except RowError as error:
        raise error.at(place(path, error.row)) from None


def is_workbook(path: Path) -> bool:
    return _suffix(path) in _WORKBOOKS


def _suffix(path: Path) -> str:
    if (suffix := path.suffix.lower()) in _OTHER_WORKBOOKS:
        raise RowError(0, f"{suffix} files can't be read. Save it as .xlsx or .csv.")
    return suffix


def _read_workbook(path: Path, wanted: Collection[str], sheet: str | None) -> Iterator[Row]:
    from auditor.holdout.workbook import read_workbook  # openpyxl is slow to import.

    return read_workbook(path, wanted, sheet)
