"""Turns a row into a query."""

import json
from hashlib import blake2b
from typing import Any

from auditor.errors import QUOTE_MARK
from auditor.holdout.columns import ABSENT, Getter, Layout
from auditor.holdout.jsonl import WrittenNumber
from auditor.holdout.rows import Row, RowError
from auditor.model import Query
from auditor.settings.template import as_text

_BOOLEANS = {
    **dict.fromkeys(("true", "yes", "y", "t", "1", "1.0"), True),
    **dict.fromkeys(("false", "no", "n", "f", "0", "0.0"), False),
}
_canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":"), check_circular=False).encode


def make_query(row: Row, layout: Layout, separator: str | None) -> Query:
    cells = {role: get(row.cells) for role, get in layout.roles.items()}
    text = cell_text(cells["query"])
    if not text or text.isspace() or cells["query"] == []:
        raise RowError(row, "the query is blank. Write it, or delete the row.")
    answerable = _is_answerable(cells, row)
    references = _references(cells.get("expected"), separator, row) if answerable else ()
    query_id = cell_text(cells.get("id")).strip() or None
    values = _present(row, layout.values)
    # Stored trials are found by this key, so the way it is computed must never change.
    identity = _canonical([query_id, sorted(references), answerable, values])
    key = int.from_bytes(blake2b(identity.encode(), digest_size=8).digest(), signed=True)
    query = Query(key, query_id, text, references, answerable, values)
    return query._replace(for_judge=_present(row, layout.for_judge)) if layout.for_judge else query


def _present(row: Row, getters: dict[str, Getter]) -> dict[str, Any]:
    return {name: value for name, get in getters.items() if (value := get(row.cells)) is not ABSENT}


def cell_text(value: Any) -> str:
    if type(value) is str:
        return value
    if value is None or value is ABSENT:
        return ""
    return value.text if isinstance(value, WrittenNumber) else as_text(value)


def _references(value: Any, separator: str | None, row: Row) -> tuple[str, ...]:
    if isinstance(value, dict):
        raise RowError(
            row,
            "the reference is an object. Point `holdout.fields.expected` at its text, as in "
            "`answers[*].text` for a list of objects, or `answers.text` for one."
            f"{QUOTE_MARK}Its keys are: {', '.join(value)[:500]}.",
        )
    if isinstance(value, list):
        parts = [part for item in value for part in _references(item, separator, row)]
    elif separator:
        parts = [part.strip() for part in cell_text(value).split(separator)]
    else:
        return (text,) if (text := cell_text(value).strip()) else ()
    return tuple(dict.fromkeys(filter(None, parts)))


def _is_answerable(cells: dict[str, Any], row: Row) -> bool:
    for role, answerable_if in (("answerable", True), ("is_impossible", False)):
        if role in cells and (word := cell_text(cells[role]).strip()):
            if word.lower() not in _BOOLEANS:
                raise RowError(
                    row, f"`{role}` must be true or false.{QUOTE_MARK}It is `{word[:40]}`."
                )
            return _BOOLEANS[word.lower()] is answerable_if
    return True
