"""Other tools' passages, as the `context` that a request or a `grounded` check asks for."""

from auditor.holdout.foreign.literals import opened
from auditor.holdout.foreign.translation import Translation

# Those that a person chose come before those that the bot once retrieved.
_NAMES = ("reference_contexts", "contexts", "retrieved_contexts", "retrieval_context")
COLUMNS = "|".join(_NAMES)


def read(row: Translation) -> None:
    if row.wants("context") and not row.get("context"):
        found = next(filter(None, (opened(row.get(name)) for name in _NAMES)), "")
        if found or not row.has("context"):
            row.put("context", found)
