"""Bounds on a request, and plain values out of whatever a client sent."""

import hashlib
import json
import re
from typing import Any

from auditor.errors import InputError
from auditor.ingest.bodies import parse_json
from auditor.ingest.records import MAX_ID_CHARS, TooLargeError

MAX_RECORDS = 50_000
"""The spans, events, log records or scores in one request."""
MAX_VALUES = 600_000
"""The attributes in one request, and the values nested in them."""
MAX_TEXT_CHARS = 100_000
"""Of a query, an answer or a passage."""
MAX_TOOL_CHARS = 20_000
"""Of a tool's arguments, and of its result."""
MAX_NOTE_CHARS = 2_000
"""Of an error's message or a comment."""
MAX_EMBEDDED_VALUES = 100_000
MAX_EMBEDDED_CHARS = 4_000_000
"""Of one attribute that holds JSON."""

_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


class Budget:
    """Counts what a request holds, and stops the reading when that is too much."""

    __slots__ = ("_records", "_values")

    def __init__(self) -> None:
        self._records = 0
        self._values = 0

    def spend(self, values: int, records: int = 0) -> None:
        self._values += values
        self._records += records
        if self._values > MAX_VALUES or self._records > MAX_RECORDS:
            raise TooLargeError(
                f"the request holds over {MAX_RECORDS:,} records or {MAX_VALUES:,} values. "
                "Send smaller batches, as with OTEL_BSP_MAX_EXPORT_BATCH_SIZE"
            )


def clean(text: str, most_chars: int) -> str:
    """Cut text to length, and replace the characters that a database refuses."""
    text = text[:most_chars]
    return text if text.isascii() and "\0" not in text else _UNSTORABLE.sub("\ufffd", text)


def identifier(value: Any) -> str | None:
    """Return a name or an id as text. A long one is hashed, so that two stay distinct."""
    if type(value) is int and abs(value) < 2**128:
        return str(value)
    if not (value and isinstance(value, str)):
        return None
    if len(value) > MAX_ID_CHARS:
        return hashlib.sha256(value.encode(errors="replace")).hexdigest()
    return clean(value, MAX_ID_CHARS)


def whole_number(value: Any, limit: int = 2**31) -> int | None:
    """Return a count from 0 up to the limit, which may have been sent as a float or as text."""
    if isinstance(value, str):
        value = int(value) if len(value) <= 20 and value.isascii() and value.isdigit() else None
    return int(value) if type(value) in (int, float) and 0 <= value < limit else None


def as_text(value: Any) -> str:
    """Return text as it is, and any other value as JSON."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def word(value: Any) -> str:
    """Return a keyword, such as a role or a kind, in lower case. Anything else gives ""."""
    return value[:64].lower() if isinstance(value, str) else ""


def first(fields: dict[str, Any], *names: str) -> Any:
    """Return the first of the named fields that has a value."""
    for name in names:
        if (value := fields.get(name)) is not None:
            return value
    return None


def values_in(text: str) -> int:
    """Estimate the values in JSON without parsing it. Most commas are taken for prose."""
    return text.count("{") + text.count("[") + text.count(",") // 4


def embedded(value: Any, budget: Budget | None = None) -> Any:
    """Parse text that holds a JSON object, list or string, and return other values as they are.

    JSON that was cut short or is too large gives None: as text, it would expose a whole prompt.
    """
    if not isinstance(value, str) or not value.startswith(("{", "[", '"')):
        return value
    size = values_in(value)
    if budget:
        budget.spend(size)
    try:
        if size <= MAX_EMBEDDED_VALUES and len(value) <= MAX_EMBEDDED_CHARS:
            return parse_json(value)
    except InputError:
        pass
    return None if "".join(value[:40].split()).startswith(('{"', "[{", "[[")) else value
