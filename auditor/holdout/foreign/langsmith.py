"""LangSmith's examples: the query is among the `inputs`, and the reference among the `outputs`."""

from typing import Any

from auditor.holdout.foreign.literals import opened
from auditor.holdout.foreign.messages import messages_in
from auditor.holdout.foreign.translation import Translation
from auditor.holdout.names import ANSWERS, like_a_reference, likeliest, sign_of_a_log
from auditor.holdout.rows import RowError, fold
from auditor.holdout.values import messages_text

COLUMNS = "inputs"
_ALSO_NAMED = {"query": ("messages",), "expected": ("output", "response", "message", "messages")}
# Beside one of the first two, `outputs` are what the bot said.
_HOLDERS = ("reference_outputs", "expectations", "outputs")


def read(row: Translation) -> None:
    inputs = opened(row.get("inputs"))
    is_own = not (row.fields.query or row.lacks("query"))
    # A file of ours may have a column `inputs` for some other purpose.
    if not inputs or (is_own and not fold(row.column_of("query")).startswith("input_")):
        return
    if row.lacks("query"):
        row.supply("query", _asked(_pick(inputs, "inputs", "query", row)))
    _lift(inputs, row)
    _lift(opened(row.get("metadata")), row)
    if row.lacks("expected") and (key := _reference_among(inputs, row)):
        for column in ("inputs", f"inputs.{key}", f"input.{key}", f"input_{key}"):
            row.keep_private(column)
        row.supply("expected", inputs[key])
        return
    if (holder := next(filter(row.has, _HOLDERS), None)) and row.lacks("expected"):
        if holder == "outputs" and (sign := sign_of_a_log(row.row.columns)):
            raise RowError(
                row.row,
                f"`{holder}` stands beside `{sign}`, so it seems to hold the bot's own answers, "
                "which are no references. Export a dataset in place of runs, or if they are "
                "right, give their path in `holdout.fields.expected`.",
            )
        row.keep_private(holder)
        row.supply("expected", _said(_pick(opened(row.get(holder)), holder, "expected", row)))


def _reference_among(inputs: Any, row: Translation) -> str | None:
    """Find a key such as `ground_truth`: Azure's results hold the whole row as their `inputs`."""
    if not isinstance(inputs, dict) or any(map(row.has, _HOLDERS[:2])):
        return None
    truths = (key for key in inputs if fold(key) not in (*ANSWERS, "target", "reference"))
    return next(iter(likeliest("expected", truths)), None)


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
    messages = messages_in(opened(value))
    return messages_text(messages) if len(messages) == 1 else messages or value


def _said(value: Any) -> Any:
    given = opened(value)
    messages = messages_in(given if isinstance(given, list) else [given])
    return messages_text([messages[-1] | {"role": "user"}]) if messages else value


def _lift(holder: Any, row: Translation) -> None:
    """Make columns of the keys that the config asks for."""
    needed = {*map(fold, [*row.needs.columns, *row.needs.for_judge, *row.needs.slices])}
    for key, value in holder.items() if isinstance(holder, dict) else ():
        if fold(key) in needed - {"query"} and row.get(key) in (None, ""):
            row.put(key, opened(value) if fold(key) == "context" else value)
