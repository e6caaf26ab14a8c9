"""Bedrock's files for RAG evaluation. A turn's `output` is an old answer, and no reference."""

from contextlib import suppress
from typing import Any

from auditor.holdout.foreign.translation import Translation
from auditor.holdout.rows import RowError

COLUMNS = "conversationturns"
_TURN = '{"prompt": {"content": [{"text": "..."}]}}'


def read(row: Translation) -> None:
    given = row.get(COLUMNS)
    if given in (None, "") or not (row.lacks("query") and row.lacks("turns")):
        return
    if not (given and isinstance(given, list) and all(isinstance(each, dict) for each in given)):
        raise RowError(
            row.row, f"`conversationTurns` is no list of turns. Write each like {_TURN}."
        )
    row.keep_private(COLUMNS)
    turns = [_turn(each, row) for each in given]
    if len(turns) > 1:
        row.supply("turns", turns)
        return
    row.supply("query", turns[0]["query"])
    row.supply("expected", turns[0]["expected"])
    if "context" in turns[0]:
        row.put("context", turns[0]["context"])


def _turn(given: dict[str, Any], row: Translation) -> dict[str, Any]:
    turn = {
        "query": _text(given.get("prompt")),
        "expected": _texts(given.get("referenceResponses")),
    }
    if row.wants("context") and not row.has("context"):
        turn["context"] = _texts(given.get("referenceContexts") or _retrieved(given))
    return turn


def _retrieved(turn: dict[str, Any]) -> Any:
    with suppress(AttributeError):
        output = turn.get("output", {})
        found = output.get("retrievedPassages") or output.get("retrievedResults")
        return found.get("retrievalResults")
    return None


def _texts(items: Any) -> list[Any]:
    return [*map(_text, items if isinstance(items, list) else [items])] if items else []


def _text(item: Any) -> Any:
    """Take the text out of its wrapping. Any other shape is left for the loader to refuse."""
    if not isinstance(item, dict):
        return item
    parts = item.get("content", item)
    texts = [p.get("text") for p in _as_list(parts) if isinstance(p, dict)]
    return "\n".join(map(str, filter(None, texts))) if texts else parts


def _as_list(parts: Any) -> list[Any]:
    return parts if isinstance(parts, list) else [parts]
