"""CSV and TSV, as spreadsheets save them and people type them."""

import csv
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from auditor.holdout.rows import Row, RowError, lines
from auditor.holdout.table import HEADER_WITHIN_ROWS, Record, header_score, under_header

MAX_CELL_CHARS = 4_000_000
_DELIMITERS = ",;\t|"

csv.field_size_limit(MAX_CELL_CHARS)


def read_delimited(text: str, wanted: Collection[str]) -> Iterator[Row]:
    """Read the rows under the header, which is the row with most of the folded `wanted` names."""
    skipped, delimiter = find_header(text, wanted)
    records = _records(text, skipped, delimiter=delimiter)
    if is_plain(text, skipped, delimiter):
        records = _records(text, skipped, delimiter=delimiter, quoting=csv.QUOTE_NONE)
    elif delimiter == "\t" and '"' in text:
        records = map(_refuse_swallowed_rows, records)
    remedy = f"Put double quotes around a cell that holds {delimiter!r}, or give the column a name."
    return under_header(records, remedy)


def is_plain(text: str, skipped: int, delimiter: str) -> bool:
    """Say whether it is a TSV whose quotes are text, as they are no valid quoting."""
    has_quotes = delimiter == "\t" and '"' in text
    return has_quotes and not _is_valid(_records(text, skipped, delimiter=delimiter))


def find_header(text: str, wanted: Collection[str]) -> tuple[int, str]:
    """Find the number of lines above the header, and the delimiter."""
    best, found = (0, False), (0, ",")
    for number, line in enumerate(islice(lines(text), HEADER_WITHIN_ROWS)):
        for delimiter in _DELIMITERS:
            with suppress(csv.Error):
                cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
                if (score := header_score(cells, wanted)) > best:
                    best, found = score, (number, delimiter)
    return found


def _records(text: str, skipped: int, **dialect: Any) -> Iterator[Record]:
    body = lines(text)
    line, number = skipped + 1, 1
    try:
        number += len(list(csv.reader(islice(body, skipped), **dialect)))
        reader = csv.reader(body, strict=True, skipinitialspace=True, **dialect)
        for raw in reader:
            if any(cells := [cell.strip() for cell in raw]):
                yield line, cells, number, ""
            line = skipped + reader.line_num + 1
            number += 1
    except csv.Error as error:
        limit = f"a cell is past the limit of {MAX_CELL_CHARS:,} characters, or "
        raise RowError(
            Row(line, number=number),
            f"{limit if 'limit' in str(error) else ''}a double quote isn't closed where its cell "
            'ends. Put quotes around the whole cell, and write "" for a quote inside it.',
        ) from None


def _is_valid(records: Iterator[object]) -> bool:
    try:
        return all(records)
    except RowError:
        return False


def _refuse_swallowed_rows(record: Record) -> Record:
    """Refuse a row that spans lines if it could also be several rows of a plain TSV."""
    line, cells, number, _ = record
    tabs = [part.count("\t") for part in "\t".join(cells).split("\n") if part]
    if len(tabs) > 1 and min(tabs) > 0 and any("\t" in cell for cell in cells):
        raise RowError(
            Row(line, number=number),
            "a double quote opens here and closes in what looks like a later row. If they are "
            'separate rows, put quotes around both cells, and write "" for the quote in each.',
        )
    return record
