"""Conversations that are kept as transcripts, as by DeepEval, Ragas and Azure.

The user's messages are the turns. The others are what the bot once said, and are never references.
"""

import re
from typing import Any

from auditor.holdout.foreign.literals import opened
from auditor.holdout.foreign.messages import messages_in
from auditor.holdout.foreign.translation import Translation
from auditor.holdout.rows import RowError, fold
from auditor.holdout.values import cell_text, messages_text

COLUMNS = "turns|conversation|messages|user_input"
_SPEAKER = re.compile(r"(?:^|\|)(user|assistant): ")
_OUTCOME = (
    "a conversation's expected outcome is no reference; to have it graded, give the config a "
    "`rubric` check without `criteria`"
)
_CALLS = "calls that are expected of a whole conversation aren't checked, as they name no turn"


def read(row: Translation) -> None:
    column, messages = _transcript(row)
    if not messages:
        if row.has("scenario") and row.lacks("query") and row.lacks("turns"):
            raise RowError(
                row.row,
                "it has a `scenario` for a simulated user, and no `turns` to ask. Write the user's "
                "turns, or delete the row.",
            )
        return
    asked = [messages_text([each]) for each in messages if each["role"] == "user"]
    if not asked:
        raise RowError(row.row, f"`{column}` has no message from the user. Write one.")
    if column in (row.column_of("query"), row.column_of("turns")):
        row.put(column, None)
    # Ragas's `reference` describes how the conversation should end, as DeepEval's outcome does.
    is_ragas = fold(column) == "user_input" and not row.fields.expected
    outcome = _take(row, "expected") if is_ragas else row.get("expected_outcome")
    checks = {row.rubric: {"criteria": cell_text(outcome)}} if outcome and row.rubric else {}
    if outcome and not checks:
        row.note(_OUTCOME)
    if len(asked) == 1:
        row.supply("query", asked[0])
        if checks:
            row.add_checks(checks)
        return
    if _take(row, "expected_tools"):
        row.note(_CALLS)
    last = {"query": asked[-1], "expected": _take(row, "expected"), "checks": checks}
    row.put(row.column_of("turns"), [*({"query": each} for each in asked[:-1]), last])


def _transcript(row: Translation) -> tuple[str, list[dict[str, Any]]]:
    """Find the column that holds the row's transcript, and its messages."""
    if row.fields.query:
        return "", []
    if not row.lacks("query"):
        # Messages with a `role` are a query as they are, and go to the target whole.
        given = row.get(column := row.column_of("query"))
        messages = messages_in(given) if fold(column) == "user_input" else []
        return column, messages if messages and "role" not in given[0] else []
    if given := row.get(column := row.column_of("turns")):
        is_text = isinstance(given, str) and _SPEAKER.match(given)
        return column, _from_text(given) if is_text else messages_in(opened(given))
    given = opened(row.get(column := "conversation" if row.has("conversation") else "messages"))
    return column, messages_in(given.get("messages") if isinstance(given, dict) else given)


def _from_text(text: str) -> list[dict[str, Any]]:
    """Read DeepEval's older form: `user: ... [retrieval_context: ...]|assistant: ...`."""
    parts = _SPEAKER.split(text)
    said = (each.partition(" [retrieval_context: ")[0] for each in parts[2::2])
    return [{"role": role, "content": each} for role, each in zip(parts[1::2], said, strict=True)]


def _take(row: Translation, role: str) -> Any:
    if (value := row.get(column := row.column_of(role))) is not None:
        row.put(column, None)
    return value
