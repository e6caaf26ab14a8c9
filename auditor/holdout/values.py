"""Reads a cell's value as text, as references or as a flag."""

from typing import Any

from auditor.holdout.columns import ABSENT
from auditor.holdout.json_text import WrittenNumber
from auditor.holdout.rows import Row, RowError
from auditor.settings.template import as_text

_BOOLEANS = {
    **dict.fromkeys(("true", "yes", "y", "t", "1", "1.0"), True),
    **dict.fromkeys(("false", "no", "n", "f", "0", "0.0"), False),
}


def cell_text(value: Any) -> str:
    if type(value) is str:
        return value
    if value is None or value is ABSENT:
        return ""
    return value.text if isinstance(value, WrittenNumber) else as_text(value)


def messages_text(messages: Any) -> str | None:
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


def references_in(value: Any, separator: str | None, row: Row) -> tuple[str, ...]:
    if isinstance(value, dict):
        raise RowError(
            row,
            "the reference is an object. Point `holdout.fields.expected` at its text, as in "
            "`answers[*].text` for a list of objects, or `answers.text` for one.",
            f"Its keys are: {', '.join(value)[:500]}.",
        )
    if isinstance(value, list):
        parts = [part for item in value for part in references_in(item, separator, row)]
    elif separator:
        parts = [part.strip() for part in cell_text(value).split(separator)]
    else:
        return (text,) if (text := cell_text(value).strip()) else ()
    return tuple(dict.fromkeys(filter(None, parts)))


def is_answerable(cells: dict[str, Any], row: Row) -> bool:
    answerable = flag(cells, "answerable", row)
    return not flag(cells, "is_impossible", row) if answerable is None else answerable


def flag(cells: dict[str, Any], role: str, row: Row) -> bool | None:
    if role not in cells or not (word := cell_text(cells[role]).strip()):
        return None
    if word.lower() not in _BOOLEANS:
        raise RowError(row, f"`{role}` must be true or false.", f"It is `{word[:40]}`.")
    return _BOOLEANS[word.lower()]
