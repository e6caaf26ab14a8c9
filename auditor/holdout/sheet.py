"""Reads the table on one sheet of a workbook."""

from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any

from openpyxl.utils.cell import get_column_letter

from auditor.files import MIB
from auditor.holdout.cells import show_cell
from auditor.holdout.rows import MAX_FILE_MIB, Row, RowError, fold
from auditor.holdout.survey import MAX_COLUMNS, Survey
from auditor.holdout.table import HEADER_WITHIN_ROWS, Record, header_score

_UNCOMPUTED = (
    "holds a formula that was saved without its result. Open the workbook in a spreadsheet, "
    "recalculate and save it, or write the value."
)


def find_header(sheet: Any, wanted: Collection[str]) -> tuple[tuple[int, bool], int]:
    """Find the likeliest header, and give its score and its row's number."""
    rows = sheet.iter_rows(max_row=HEADER_WITHIN_ROWS, max_col=MAX_COLUMNS, values_only=True)
    scores = [header_score((c for c in row if isinstance(c, str)), wanted) for row in rows]
    best = max(scores, default=(0, False))
    return best, scores.index(best) + 1 if scores else 1


def read_sheet(sheet: Any, survey: Survey, wanted: Collection[str]) -> Iterator[Record]:
    """Yield the header, and then the rows beneath it."""
    if not survey.height:
        return
    header_row = find_header(sheet, wanted)[1]
    rows = sheet.iter_rows(max_row=survey.height, max_col=survey.width)
    named: list[int] = []
    used: list[int] = []
    carried: dict[int, tuple[int, str]] = {}
    characters = 0
    header_end = max(
        (last[0] for (top, _), last in survey.merged.items() if top == header_row), default=0
    )
    for number, row in islice(enumerate(rows, 1), header_row - 1, None):
        within = f"sheet `{sheet.title}`, row {number}"
        for column in used:
            if fault := _fault(row[column], (number, column + 1) in survey.uncomputed):
                address = f"{get_column_letter(column + 1)}{number}"
                raise RowError(Row(0, number=number, within=within), f"{address} {fault}")
        cells = ["" if c.value is None else show_cell(c.value, c.number_format) for c in row]
        if survey.merged:
            if header_row < number <= header_end or _is_heading(survey, number, named):
                continue
            _fill_merged(cells, survey, number, carried)
        if not any(cells):
            continue
        if not named:
            named = [column for column, name in enumerate(cells) if name]
            used = [column for column in named if fold(cells[column]) in wanted]
        # Many cells can share one long text, so the file's size doesn't bound this.
        if (characters := characters + sum(map(len, cells))) > MAX_FILE_MIB * MIB:
            raise RowError(0, f"its text is past the limit of {MAX_FILE_MIB} MiB. Use a sample.")
        yield 0, cells, number, within


def _fault(cell: Any, is_uncomputed: bool) -> str | None:
    if is_uncomputed:
        return _UNCOMPUTED
    if cell.data_type == "e":
        return f"shows the error {str(cell.value)[:15]}. Correct the cell, or clear it."
    return None


def _is_heading(survey: Survey, number: int, named: list[int]) -> bool:
    """Say whether the row is one cell, merged across all of the table's columns."""
    last = survey.merged.get((number, named[0] + 1)) if len(named) > 1 else None
    return last is not None and last[1] > named[-1]


def _fill_merged(
    cells: list[str], survey: Survey, number: int, carried: dict[int, tuple[int, str]]
) -> None:
    """Copy a merged cell's text into each of its rows, but only in its first column.

    `carried` keeps, by column, the last row and the text of the latest one.
    """
    for column, text in enumerate(cells):
        if last := survey.merged.get((number, column + 1)):
            carried[column] = last[0], text
        elif column in carried and number <= carried[column][0]:
            cells[column] = carried[column][1]
