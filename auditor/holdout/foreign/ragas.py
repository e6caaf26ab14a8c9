"""Ragas's lists, which a table holds as JSON or, if pandas saved it, as Python writes them."""

import ast
import json
import warnings
from contextlib import suppress
from typing import Any

from auditor.holdout.foreign.messages import messages_in
from auditor.holdout.foreign.translation import Translation, opened
from auditor.holdout.json_text import parse_cell
from auditor.holdout.rows import fold

_LISTS = {
    "expected": "ground_truths",
    "expected_tools": "reference_tool_calls",
    "query": "user_input",
}
COLUMNS = "|".join(_LISTS.values())
_MOST_CHARS = 100_000


def read(row: Translation) -> None:
    for role, column in _LISTS.items():
        cell = row.get(column)
        if not isinstance(cell, str) or not cell.startswith("[") or getattr(row.fields, role):
            continue
        items = listed(cell)
        if fold(row.column_of(role)) == column and (role != "query" or messages_in(items)):
            row.put(column, items)


def listed(cell: Any) -> Any:
    """Give the list that a cell holds as text, or else the cell. Nothing in it is run."""
    cell = opened(cell)
    if isinstance(cell, str) and cell.startswith("[") and len(cell) <= _MOST_CHARS:
        faults = ValueError, SyntaxError, TypeError, RecursionError, MemoryError
        with suppress(*faults), warnings.catch_warnings(action="ignore"):
            # NumPy writes no commas, and Python would read its items as one text.
            if repr(value := ast.literal_eval(cell)) == cell:
                return parse_cell(json.dumps(value))
    return cell
