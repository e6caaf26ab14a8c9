"""Turns a row into a query."""

import json
from hashlib import blake2b
from typing import Any

from auditor.holdout.columns import ABSENT, Getter, Layout
from auditor.holdout.json_text import WrittenNumber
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
    asked = cells["query"]
    text = asked if type(asked) is str else _conversation(asked) or cell_text(asked)
    if not text or text.isspace() or asked == []:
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


def _conversation(messages: Any) -> str | None:
    """Write chat messages as judges and reports show them. The target gets them as they are."""
    if not isinstance(messages, list) or not all(
        isinstance(message, dict) and {"role", "content"} <= message.keys() for message in messages
    ):
        return None
    turns = [(message["role"], _content(message["content"])) for message in messages]
    if len(turns) == 1 and turns[0][0] == "user":
        return turns[0][1]
    return "\n".join(f"{role}: {content}" for role, content in turns)


def _content(content: Any) -> str:
    if not isinstance(content, list):
        return cell_text(content)
    return " ".join(
        cell_text(part.get("text", f"[{part.get('type')}]") if isinstance(part, dict) else part)
        for part in content
    )


def _references(value: Any, separator: str | None, row: Row) -> tuple[str, ...]:
    if isinstance(value, dict):
        raise RowError(
            row,
            "the reference is an object. Point `holdout.fields.expected` at its text, as in "
            "`answers[*].text` for a list of objects, or `answers.text` for one.",
            f"Its keys are: {', '.join(value)[:500]}.",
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
                raise RowError(row, f"`{role}` must be true or false.", f"It is `{word[:40]}`.")
            return _BOOLEANS[word.lower()] is answerable_if
    return True
