"""Ragas's lists, which a table holds as text."""

import re

from auditor.holdout.foreign.literals import opened
from auditor.holdout.foreign.messages import messages_in
from auditor.holdout.foreign.translation import Translation
from auditor.holdout.rows import RowError, fold

_LISTS = {
    "expected": "ground_truths",
    "expected_tools": "reference_tool_calls",
    "query": "user_input",
}
COLUMNS = "|".join(_LISTS.values())
_TRANSCRIPT = re.compile(r"""\[(\w+Message\(|\{['"]content['"]:)""")


def read(row: Translation) -> None:
    for role, column in _LISTS.items():
        cell = row.get(column)
        if not isinstance(cell, str) or not cell.startswith("[") or getattr(row.fields, role):
            continue
        if fold(row.column_of(role)) != column:
            continue
        items = opened(cell)
        if role != "query" or messages_in(items):
            row.put(column, items)
        elif _TRANSCRIPT.match(cell):  # As a query, it would send the bot its old answers.
            raise RowError(
                row.row,
                "`user_input` holds a conversation that can't be read from a cell. Save the data "
                "set with `to_jsonl`.",
            )
