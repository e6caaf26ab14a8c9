"""Lists and objects in a table's cells: as JSON, or as pandas and NumPy print them."""

import ast
import json
import re
import warnings
from contextlib import suppress
from typing import Any

from auditor.holdout.json_text import parse_cell

_MOST_CHARS = 500_000
_ITEM_END = r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+"|\}"""
_NUMPY = re.compile(rf"""({_ITEM_END})(\s+(?=['"{{]))?|array(?=\()|,\s*dtype=\w+|['"].*""")


def opened(cell: Any) -> Any:
    """Give the list or the object that a cell holds as text, or else the cell. Nothing is run."""
    if not (isinstance(cell, str) and cell.startswith(("[", "{"))):
        return cell
    with suppress(ValueError):
        return parse_cell(cell)
    faults = ValueError, SyntaxError, TypeError, RecursionError, MemoryError
    if len(cell) <= _MOST_CHARS:
        with suppress(*faults), warnings.catch_warnings(action="ignore"):
            return parse_cell(json.dumps(ast.literal_eval(_NUMPY.sub(_in_python, cell))))
    return cell


def _in_python(match: re.Match[str]) -> str:
    """Drop NumPy's `array` and `dtype`, and add the commas without which texts would be joined."""
    if match[1]:
        return match[1] + ("," if match[2] else "")
    return match[0] if match[0][0] in "'\"" else ""
