"""LangSmith's examples: the query is among the `inputs`, and the reference among the `outputs`."""

from typing import Any

from auditor.holdout.foreign.messages import messages_in
from auditor.holdout.foreign.translation import Translation, opened
from auditor.holdout.names import like_a_reference, likeliest, sign_of_a_log
from auditor.holdout.rows import RowError, fold
from auditor.holdout.values import messages_text

COLUMNS = "inputs|input_(question|query|input)"
_ALSO_NAMED = {"query": ("messages",), "expected": ("output", "response", "message", "messages")}
# Beside one of the first two, `outputs` are what the bot said. The last two are a CSV export's.
_HOLDERS = ("reference_outputs", "expectations", "outputs", "output_answer", "output_output")


def read(row: Translation) -> None:
    if row.has("inputs"):
        inputs = opened(row.get("inputs"))
        if not inputs or not (row.fields.query or row.lacks("query")):
            return
        if row.lacks("query"):
            row.supply("query", _asked(_pick(inputs, "inputs", "query", row)))
        _lift(inputs, row)
        _lift(opened(row.get("metadata")), row)
    if (holder := next(filter(row.has, _HOLDERS), None)) and row.lacks("expected"):
        if holder.startswith("output") and (sign := sign_of_a_log(row.row.columns)):
            raise RowError(
                row.row,
                f"`{holder}` stands beside `{sign}`, so it seems to hold the bot's own answers, "
                "which are no references. Export a dataset in place of runs, or if they are "
                "right, give their path in `holdout.fields.expected`.",
            )
        row.keep_private(holder)
        row.supply("expected", _said(_pick(opened(row.get(holder)), holder, "expected", row)))


def _pick(holder: Any, column: str, role: str, row: Translation) -> Any:
    """Take a role's value out of an object: by a usual name, or as its only value."""
    if not isinstance(holder, dict) or messages_in([holder]):
        return holder
    keys = likeliest(role, holder)
    if role == "expected" and not keys and (rival := like_a_reference(holder)):
        keys = [rival]
    keys = keys or [key for key in holder if fold(key) in _ALSO_NAMED[role]] or [*holder]
    if len(keys) > 1:
        raise RowError(
            row.row,
            f"several keys of `{column}` could be the `{role}`. Set `holdout.fields.{role}` to a "
            f"path, as in `{column}.KEY`.",
            f"They are: {', '.join(keys)[:500]}.",
        )
    return holder[keys[0]] if keys else None


def _asked(value: Any) -> Any:
    messages = messages_in(value)
    return messages_text(messages) if len(messages) == 1 else messages or value


def _said(value: Any) -> Any:
    messages = messages_in(value if isinstance(value, list) else [value])
    return messages_text([messages[-1] | {"role": "user"}]) if messages else value


def _lift(holder: Any, row: Translation) -> None:
    """Make columns of the keys that the config asks for."""
    needed = {*map(fold, [*row.needs.columns, *row.needs.for_judge, *row.needs.slices])}
    for key, value in holder.items() if isinstance(holder, dict) else ():
        if fold(key) in needed - {"query"} and row.get(key) in (None, ""):
            row.put(key, value)
