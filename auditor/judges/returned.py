"""Reads the forms in which a user's function returns a verdict or a check's grade."""

from typing import Any

from auditor.settings.template import as_text


def said_and_reason(result: Any, word_key: str, bool_key: str) -> tuple[Any, str]:
    """Split a mapping with one of these keys, a pair, or a bare value."""
    match result:
        case {**fields} if word_key in fields:
            said, reason = fields[word_key], fields.get("reason")
        case {**fields} if isinstance(fields.get(bool_key), bool):
            said, reason = fields[bool_key], fields.get("reason")
        case [said, str() | None as reason]:
            pass
        case _:
            said, reason = result, None
    return said, as_text(reason) if reason else f"the function returned {said}"
