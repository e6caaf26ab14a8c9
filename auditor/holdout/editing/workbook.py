"""Writes fixes into a workbook. A flagged row is cleared, so that no other cell moves."""

import io
import warnings
from collections.abc import Collection
from copy import copy
from typing import Any

from openpyxl import load_workbook

from auditor.holdout.editing.edits import TableEdits
from auditor.holdout.rows import fold
from auditor.holdout.sheet import find_header
from auditor.holdout.workbook import choose_sheet
from auditor.settings.holdout import HoldoutSettings


def edited_workbook(
    data: bytes,
    edits: TableEdits,
    settings: HoldoutSettings,
    wanted: Collection[str],
    shared: Collection[str],
) -> bytes:
    has_macros = settings.path.suffix.lower() == ".xlsm"
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")
        book = load_workbook(io.BytesIO(data), keep_vba=has_macros, rich_text=True)
        shown = load_workbook(io.BytesIO(data), data_only=True)
    results = choose_sheet(shown.worksheets, wanted, settings.sheet)
    sheet, top = book[results.title], find_header(results, wanted)[1]
    bottom = max(cell.row for row in sheet.iter_rows() for cell in row if cell.value is not None)
    bottom = max([bottom, *(each.max_row for each in sheet.merged_cells.ranges)])
    read = [n for n, name in enumerate(edits.header, 1) if fold(name) in {*wanted, *shared}]
    _settle_formulas(sheet, results, read, range(top, bottom + 1))
    _mend_merges(sheet, edits, top)
    for number in range(top, bottom + 1):
        cells = [results.cell(number, n).value for n in range(1, edits.width + 1)]
        texts = ["" if each is None else str(each).strip() for each in cells]
        if number == top or texts == edits.header[: edits.width]:  # It may be repeated.
            for index in range(edits.width, len(edits.header)):
                _write(sheet.cell(number, index + 1), edits.header[index])
    for number, changed in edits.changed.items():
        for cell in sheet[number] if changed is None else ():
            cell.value, cell.hyperlink = None, None
        for index, text in (changed or {}).items():
            _write(sheet.cell(number, index + 1), text)
    for number, row in enumerate(edits.added, bottom + 1):
        for column, text in enumerate(row, 1):
            _write(sheet.cell(number, column), text)
    book.save(out := io.BytesIO())
    return out.getvalue()


def _write(cell: Any, text: str) -> None:
    if text:
        cell.value = text
        cell.data_type, cell.number_format = "s", "@"  # Never a formula, nor `#N/A` an error.


def _settle_formulas(sheet: Any, results: Any, columns: Collection[int], rows: range) -> None:
    """Replace these cells' formulas by their results, which saving would otherwise lose."""
    for cell in (sheet.cell(row, column) for row in rows for column in columns):
        if cell.data_type == "f":
            result = results.cell(cell.row, cell.column)
            cell.value = result.value
            cell.data_type = result.data_type


def _mend_merges(sheet: Any, edits: TableEdits, top: int) -> None:
    """Stretch headings over the new columns, and part the cells that an edited row shares."""
    first_named = next(n for n, name in enumerate(edits.header, 1) if name)
    for merged in [*sheet.merged_cells.ranges]:
        left, upper, right, lower = merged.bounds
        rows = range(upper, lower + 1)
        if any(each in edits.changed for each in rows):
            sheet.unmerge_cells(merged.coord)
            first = sheet.cell(upper, left)
            for cell in (sheet.cell(each, left) for each in rows[1:]):
                cell.value, cell.number_format = copy(first.value), first.number_format
                cell.data_type = first.data_type
        elif upper > top and left == first_named and edits.width <= right < len(edits.header):
            sheet.unmerge_cells(merged.coord)
            sheet.merge_cells(None, upper, left, lower, len(edits.header))
