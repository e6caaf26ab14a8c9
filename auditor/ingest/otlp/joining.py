"""Joins the pieces that tell of the same span, the same model call or the same tool call."""

from collections.abc import Iterable, Sequence
from typing import Any

from auditor.ingest.otlp.piece import MODEL, STEP, TOOL, Call, Piece
from auditor.model import MAX_TOOL_CALLS, ToolCall

MAX_PIECES = 2_000
"""Of one trace. Beyond that, only the last to end are read."""
_MAX_MENTIONS = 8 * MAX_TOOL_CALLS


def spans_of(pieces: Sequence[Piece]) -> list[Piece]:
    """Return one piece for each span, with its events' text, in the order that they ended."""
    if len(pieces) == 1:
        return list(pieces)
    ordered = sorted(pieces, key=_order)[-MAX_PIECES:]
    spans = {(each.span, each.kind): each for each in ordered if not each.is_event}
    responses = {each.response_id: key for key, each in spans.items() if each.response_id}
    events: dict[tuple[str, str], list[Piece]] = {}
    for piece in ordered:
        if piece.is_event:
            key = piece.span, piece.kind
            if key not in spans and piece.response_id:
                key = responses.get(piece.response_id, (piece.response_id, piece.kind))
            if piece not in (told := events.setdefault(key, []))[-1:]:
                told.append(piece)
    for key, told in events.items():
        joined = told[0]
        for event in told[1:]:
            # The messages before a user's last one belong to earlier turns.
            earlier = joined._replace(calls=()) if event.query is not None else joined
            joined = _filled(event, earlier)
        spans[key] = _filled(spans[key], joined) if key in spans else joined
    return _without_doubles(sorted(spans.values(), key=_order))


def tool_calls_of(spans: Iterable[Piece]) -> tuple[ToolCall, ...]:
    """Return each tool call once, with its result if any span gave that."""
    known: list[ToolCall] = []
    seen: set[Call] = set()
    for span in spans:
        for call in span.calls:
            if call in seen or len(seen) >= _MAX_MENTIONS:
                continue
            seen.add(call)
            arguments = call.parsed_arguments
            at = _find(known, call, arguments, has_run=span.kind == TOOL)
            if at is not None:
                old = known[at]
                result = call.result if old.result is None else old.result
                known[at] = ToolCall(
                    old.name, old.arguments or arguments, result, old.id or call.id
                )
            elif call.name and len(known) < MAX_TOOL_CALLS:
                known.append(ToolCall(call.name, arguments, call.result, call.id))
    return tuple(known)


def _find(known: list[ToolCall], call: Call, arguments: Any, *, has_run: bool) -> int | None:
    """Return the index of the call that this one repeats or completes."""
    unanswered = None
    for at in reversed(range(len(known))):
        old = known[at]
        if (call.id and old.id and call.id != old.id) or call.name not in ("", old.name):
            continue
        if (
            (call.id and call.id == old.id)
            if call.arguments is None
            else old.arguments == arguments
        ):
            return at
        # A tool's own span may show the arguments in another form than the model gave them.
        if old.result is None and (has_run or call.arguments is None or not old.arguments):
            unanswered = at
    return unanswered


def _order(piece: Piece) -> tuple[Any, ...]:
    """Sort by the end, children first. The other fields make any order of arrival sort alike."""
    time = piece.end_ns, piece.is_root, -piece.start_ns, piece.at
    return *time, piece.span, piece.kind, piece.query or "", piece.answer or ""


def _filled(piece: Piece, other: Piece) -> Piece:
    """Return a piece, with what it lacks taken from another about the same call."""
    return piece._replace(
        is_root=piece.is_root or other.is_root,
        query=other.query if piece.query is None else piece.query,
        answer=other.answer if piece.answer is None else piece.answer,
        has_reply=piece.has_reply or other.has_reply,
        abstained=piece.abstained or other.abstained,
        context=piece.context or other.context,
        calls=(other.calls + piece.calls)[-2 * MAX_TOOL_CALLS :],
        tokens=other.tokens if piece.tokens is None else piece.tokens,
        version=piece.version or other.version,
        response_id=piece.response_id or other.response_id,
        error=piece.error or other.error,
        session=piece.session or other.session,
        columns={**other.columns, **piece.columns},
        client=piece.client or other.client,
    )


def _without_doubles(spans: list[Piece]) -> list[Piece]:
    """Leave one model call where two instrumentations each recorded it."""
    parents = {each.parent for each in spans if each.kind == MODEL and each.parent != each.span}
    kept: list[Piece] = []
    last = None
    for span in spans:
        if span.kind == MODEL and span.span and span.span in parents and not span.is_event:
            span = span._replace(kind=STEP)
        elif span.kind == MODEL:
            if last is not None and _is_same_call(span, kept[last]):
                span = _filled(span, kept.pop(last))
            last = len(kept)
        kept.append(span)
    return kept


def _is_same_call(outer: Piece, inner: Piece) -> bool:
    if not outer.start_ns <= inner.start_ns < outer.end_ns:
        return False
    if outer.response_id and inner.response_id:
        return outer.response_id == inner.response_id
    same_text = (outer.query, outer.answer) == (inner.query, inner.answer)
    return bool(outer.tokens) and outer.tokens == inner.tokens and same_text
