"""Gathers the columns into which a table has spread `inputs` and the like, one for each key.

pandas writes `inputs.question`, for LangSmith and Azure. LangSmith's own CSV has `input_question`.
"""

import re
from typing import Any

from auditor.holdout.foreign.translation import Translation
from auditor.holdout.names import USUAL_NAMES
from auditor.holdout.rows import fold

_PREFIXED = "input_(question|query|input|prompt|user_input|messages)"
COLUMNS = rf"inputs?\..+|{_PREFIXED}"
_REFERENCES = "|".join((*USUAL_NAMES["expected"], "output", "messages?"))


def read(row: Translation) -> None:
    if any(re.fullmatch(_PREFIXED, fold(each)) for each in row.row.columns):
        holders = {"inputs": "input_(.+)", "outputs": f"output_({_REFERENCES})"}
    else:
        holders = {
            "inputs": r"inputs?\.(.+)",
            "reference_outputs": r"reference(?:_outputs)?\.(.+)",
            "metadata": r"metadata\.(.+)",
        }
        # Only a data set's `outputs` are references. An experiment's are answers and scores.
        if row.has("dataset_id"):
            holders["outputs"] = r"outputs\.(.+)"
    for holder, pattern in holders.items():
        if not row.has(holder) and (keys := _gathered(row, pattern, is_private="out" in holder)):
            row.put(holder, keys)


def _gathered(row: Translation, pattern: str, *, is_private: bool) -> dict[str, Any]:
    found = {}
    for column in row.row.columns:
        if match := re.fullmatch(pattern, fold(column)):
            found[match[1]] = row.get(column)
            if is_private:
                row.keep_private(column)
    return found
