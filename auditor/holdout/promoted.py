"""How a row that came from live traffic is told from the others, and how its cells are written.

In a table, users' text has an apostrophe before whatever would start a formula. Reading takes
exactly those out again, so the query that is replayed is the one that was asked.
"""

import re

from auditor.holdout.rows import Row

PROMOTED_FROM = "promoted_from"

# Also after a delimiter or a line feed, where a spreadsheet set to another one starts a cell.
_CELL_START = r"(?:^|(?<=[,;|\t\n]))"
_FORMULA = r"""(?='*+[^\S\t\n]*+"*+[^\S\t\n]*+[-+=@＝＋－＠])"""
_TO_ESCAPE, _ESCAPED = re.compile(_CELL_START + _FORMULA), re.compile(f"{_CELL_START}'{_FORMULA}")


def escaped(text: str) -> str:
    return _TO_ESCAPE.sub("'", text)


def unescaped(row: Row) -> Row:
    """Return a promoted row as it was before it was escaped. JSON never is."""
    if not row.number:
        return row
    return row._replace(cells=[_ESCAPED.sub("", c) if isinstance(c, str) else c for c in row.cells])
