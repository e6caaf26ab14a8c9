"""DeepEval's passages, which its CSV and JSON Lines files join with `|`."""

import re

from auditor.holdout.foreign.literals import opened
from auditor.holdout.foreign.translation import Translation

COLUMNS = "retrieval_context|expected_outcome"
_SOURCE = re.compile(r"\Adeepeval_source=.*?,deepeval_context=")


def read(row: Translation) -> None:
    if not row.wants("context"):
        return
    # A request that names the file's own column gets its cell as it is.
    is_sent = "context" in row.needs.columns
    for column in ("retrieval_context",) if is_sent else ("retrieval_context", "context"):
        if cell := opened(row.get(column)):
            passages = cell.split("|") if isinstance(cell, str) else cell
            if isinstance(passages, list) and all(isinstance(each, str) for each in passages):
                row.put(column, [_SOURCE.sub("", each) for each in passages])
