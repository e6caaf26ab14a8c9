"""The column of a row's further references, which every format and every config can hold."""

import json
import re
from collections.abc import Sequence
from typing import Any

from auditor.holdout.demands import structured
from auditor.holdout.rows import Row, RowError
from auditor.holdout.values import references_in

_EXAMPLE = '["30 days", "a month"]'
# A sign where a spreadsheet with another delimiter would start a cell, a workbook's own escapes,
# and what XML can't hold.
_HAZARD = re.compile(r"""(?:\A|[,;|])['\s]*[-+=@＝＋－＠]|_x(?=[0-9A-Fa-f]{4}_)|[\ufffe\uffff]""")


def read_accepted(cell: Any, row: Row, within: str = "") -> tuple[str, ...]:
    """Read a list of answers, or one. `holdout.separator` doesn't split them."""
    role = f"{within}also_accepted"
    if isinstance(cell, str) and cell.lstrip().startswith("["):
        cell = structured(cell, role, _EXAMPLE, row)
    if any(isinstance(each, dict | list) for each in (cell if isinstance(cell, list) else [cell])):
        raise RowError(row, f"`{role}` is no list of answers. Write it like {_EXAMPLE}.")
    return references_in(cell, None, row)


def accepted_text(references: Sequence[str], encoding: str) -> str:
    """Write a list as JSON, of which no spreadsheet can take any part for a formula."""

    def harmless(found: re.Match[str]) -> str:
        return f"{found[0][:-1]}\\u{ord(found[0][-1]):04x}"

    quoted = (json_text(each, encoding)[1:-1] for each in references)
    return "[" + ", ".join(f'"{_HAZARD.sub(harmless, each)}"' for each in quoted) + "]"


def json_text(value: Any, encoding: str) -> str:
    """Write JSON with its characters as they are, unless the encoding lacks one."""
    text = json.dumps(value, ensure_ascii=False)
    return text if text.encode(encoding, "replace").decode(encoding) == text else json.dumps(value)
