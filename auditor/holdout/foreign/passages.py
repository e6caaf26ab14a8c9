"""Other tools' passages, as the `context` that a request or a `grounded` check asks for."""

from auditor.holdout.foreign.ragas import listed
from auditor.holdout.foreign.translation import Translation

# Those that a person chose come before those that the bot once retrieved.
_NAMES = ("reference_contexts", "contexts", "retrieved_contexts", "retrieval_context")
COLUMNS = "|".join(_NAMES)


def read(row: Translation) -> None:
    if "context" in {*row.needs.columns, *row.needs.for_judge} and not row.has("context"):
        row.put("context", listed(next(filter(None, map(row.get, _NAMES)), "")))
