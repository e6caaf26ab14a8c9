"""Opens an Excel workbook, and chooses the sheet that holds the queries."""

import re
import warnings
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import IO, Any

from openpyxl.reader.excel import ExcelReader

from auditor.files import MIB, reading
from auditor.holdout.rows import MAX_FILE_MIB, Row, RowError, fold
from auditor.holdout.sheet import find_header, read_sheet
from auditor.holdout.survey import Survey
from auditor.holdout.table import Record, under_header

MAX_UNPACKED_MIB = 100

_OLD_CONTAINER = b"\xd0\xcf\x11\xe0"
_SAVE_AGAIN = "Open it in a spreadsheet, and save it as an Excel Workbook (.xlsx) or as .csv."


def read_workbook(path: Path, wanted: Collection[str], sheet: str | None = None) -> Iterator[Row]:
    with reading(path, MAX_FILE_MIB), path.open("rb") as file, warnings.catch_warnings():
        # They are about styles and extensions that would be lost if we saved the file.
        warnings.filterwarnings("ignore", module="openpyxl")
        if file.read(len(_OLD_CONTAINER)) == _OLD_CONTAINER:
            raise RowError(
                0, "has a password, or is an old .xls file. Save a copy as .xlsx, with no password."
            )
        try:
            records = _read(file, wanted, sheet)
        except RowError:
            raise
        except Exception:  # For a damaged file, zipfile and openpyxl raise a dozen kinds.
            raise RowError(0, f"damaged, or not a workbook. {_SAVE_AGAIN}") from None
    return under_header(iter(records), "Give the column a name, or clear the cell.")


def _read(file: IO[bytes], wanted: Collection[str], name: str | None) -> list[Record]:
    # This is what `load_workbook` runs. It also tells which part of the archive holds each sheet.
    reader = ExcelReader(file, read_only=True, data_only=True, keep_links=False)
    archive = reader.archive
    # zipfile unpacks no more than the size that a part states.
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_MIB * MIB:
        raise RowError(
            0, f"unpacks to more than the limit of {MAX_UNPACKED_MIB} MiB. Save it as .csv."
        )
    # A program that can't compute formulas saves 0 for each, and asks for this.
    stale = "xl/workbook.xml" in archive.namelist() and re.search(
        rb'fullCalcOnLoad="(1|true)"', archive.read("xl/workbook.xml")
    )
    reader.read()
    sheet = choose_sheet(reader.wb.worksheets, wanted, name)
    parts = {each.name: link.target for each, link in reader.parser.find_sheets()}
    with archive.open(parts[sheet.title]) as source:
        survey = Survey(source, zero_is_uncomputed=bool(stale))
    return list(read_sheet(sheet, survey, wanted))


def choose_sheet(sheets: list[Any], wanted: Collection[str], name: str | None) -> Any:
    return _named(sheets, name) if name else _only_table(sheets, wanted)


def _named(sheets: list[Any], name: str) -> Any:
    found = [sheet for sheet in sheets if sheet.title == name] or [
        sheet for sheet in sheets if fold(sheet.title) == fold(name)
    ]
    if len(found) != 1:
        raise RowError(0, f"no sheet `{name}`. Set `holdout.sheet` to one of {_titles(sheets)}.")
    return found[0]


def _only_table(sheets: list[Any], wanted: Collection[str]) -> Any:
    visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    if not visible:
        raise RowError(0, f"shows no sheet that can be read. {_SAVE_AGAIN}")
    tables = [sheet for sheet in visible if find_header(sheet, wanted)[0][0]]
    if len(tables) > 1:
        raise RowError(
            0, f"{_titles(tables)} could each hold the queries. Choose one with `holdout.sheet`."
        )
    if not tables and len(sheets) > 1 and not any(find_header(visible[0], wanted)[0]):
        raise RowError(
            0, f"no visible sheet has a query column. Set `holdout.sheet`: {_titles(sheets)}."
        )
    return (tables or visible)[0]


def _titles(sheets: list[Any]) -> str:
    return ", ".join(
        f"`{sheet.title}`" + ("" if sheet.sheet_state == "visible" else " (hidden)")
        for sheet in sheets[:30]
    )
