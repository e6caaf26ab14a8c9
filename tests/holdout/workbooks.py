"""Builds workbooks, and edits their XML to be as other programs save it."""

import io
import re
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl import Workbook

SHEET = "xl/worksheets/sheet1.xml"


def workbook(rows, *, merge=(), formats=None, others=None):
    """`others` gives, by title, the rows of more sheets. `Old` is hidden."""
    book = Workbook()
    for title, table in {"Main": rows, **(others or {})}.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "Old" else "visible"
        for row in table:
            sheet.append(row)
    book.remove(book.worksheets[0])
    for cells in merge:
        book["Main"].merge_cells(cells)
    for address, code in (formats or {}).items():
        book["Main"][address].number_format = code
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def edited(content, pattern, replacement, part=SHEET):
    saved = io.BytesIO()
    with ZipFile(io.BytesIO(content)) as old, ZipFile(saved, "w", ZIP_DEFLATED) as new:
        for name in old.namelist():
            text = old.read(name).decode()
            if name == part:
                text, count = re.subn(pattern, replacement, text)
                assert count, text
            new.writestr(name, text)
    return saved.getvalue()
