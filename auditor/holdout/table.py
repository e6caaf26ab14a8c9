"""What CSV files and workbooks share: a header, and rows of text beneath it."""

from collections.abc import Collection, Iterable, Iterator

from auditor.holdout.columns import list_columns
from auditor.holdout.fence import FENCE, FENCED
from auditor.holdout.rows import Row, RowError, fold

HEADER_WITHIN_ROWS = 50

Record = tuple[int, list[str], int, str]
"""A row that isn't blank: its `line`, its stripped cells, its `number` and its `within`."""


def header_score(cells: Iterable[str], wanted: Collection[str]) -> tuple[int, bool]:
    """Rate a row as a header, by how many of the folded `wanted` names it has."""
    names = {fold(cell) for cell in cells} - {""}
    known = len(names.intersection(wanted))
    # Where no name is known, the first row of several cells is listed in the error.
    return known, len(names) > 1 and not known


def under_header(records: Iterator[Record], if_too_wide: str) -> Iterator[Row]:
    """Make rows of the records, taking the first as the header."""
    _, header, _, _ = next(records, (0, [], 0, ""))
    while header and not header[-1]:
        header.pop()
    columns, width = tuple(header), len(header)
    for line, cells, number, within in records:
        if FENCE.fullmatch(cells[0]) and not any(cells[1:]):
            raise RowError(Row(line, number=number, within=within), FENCED)
        if len(cells) != width:
            if any(cells[width:]):
                raise RowError(
                    Row(line, number=number, within=within),
                    f"more filled cells than the {width} columns of the header. {if_too_wide}",
                    list_columns(columns),
                )
            cells = cells[:width] + [""] * (width - len(cells))
        if cells != header:  # Files joined end to end repeat it.
            yield Row(line, columns, cells, number, within)
