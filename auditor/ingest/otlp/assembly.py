"""Assembles the pieces of one trace into the answer that its user got.

A model call within a guardrail or an evaluator never gives the answer. A call with no text is no
answer, as it would pass for one that didn't decline. Nor is a trace that is only a call for a tool.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

from auditor.ingest.otlp.dialects import REMEDIES
from auditor.ingest.otlp.joining import spans_of, tool_calls_of
from auditor.ingest.otlp.piece import GUARD, MODEL, RETRIEVAL, STEP, Piece
from auditor.ingest.otlp.reduction import bounded_passages
from auditor.ingest.records import Answer

MAX_ALIASES = 16
_MAX_GUARDS = 16
_MAX_SEARCHES = 4
_MAX_TOKENS = 2**31 - 1
_IF_CUT_SHORT = "If the text is on, see that OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT isn't cutting it."
_Value = TypeVar("_Value")


class Textless(NamedTuple):
    """A trace has a model call, and its client left out the question or the answer."""

    remedy: str


def is_whole(pieces: Sequence[Piece]) -> bool:
    """Tell whether the root has come, and every model call has its text or has failed.

    A failed call still waits for its question, which may come later as a log event.
    """
    if not any(piece.is_root for piece in pieces):
        return False
    calls = (span for span in spans_of(pieces) if span.kind == MODEL)
    return all(
        call.query is not None and (call.has_reply or call.abstained or call.error)
        for call in calls
    )


def assemble(pieces: Sequence[Piece]) -> Answer | Textless | None:
    """Return the answer in one trace's pieces, which may be repeated and in any order.

    The outermost step around the last model call says what was asked and returned. Where it
    doesn't, that call does. A trace that holds no answer gives None.
    """
    spans = spans_of(pieces)
    guards = [span for span in spans if span.kind == GUARD][-_MAX_GUARDS:]
    own = [each for each in spans if not any(_is_inside(each, guard) for guard in guards)]
    models = [span for span in own if span.kind == MODEL]
    last = models[-1] if models else None
    steps = _steps_around(last, own)
    root = max((span for span in spans if span.is_root), key=_duration_ns, default=None)

    told = _first(step for step in steps if step.answer)
    speaker = last
    if told:
        speaker = _first(each for each in reversed(models) if each.answer == told.answer) or last
    source = told or last
    error = _error(root, steps, None if told else last)
    query = _query(steps, speaker, own)
    has_reply = source is not None and (source.has_reply or source.abstained)
    if query is None or not (has_reply or error):
        return _textless(speaker, spans) if speaker else None
    tool_calls = tool_calls_of(own)
    if last and last.is_root and not error and _awaits_tool(last):
        return None

    start_ns = root.start_ns if root else min(span.start_ns for span in spans)
    end_ns = max(span.end_ns for span in (root, source) if span) if root else spans[-1].end_ns
    outermost_first = [each for each in (root, *steps, speaker, *reversed(spans)) if each]
    return Answer(
        id=spans[0].trace,
        query=query,
        answer=source.answer if source else None,
        time=start_ns / 1e9 or None,
        session=_first(span.session for span in outermost_first),
        context=_context(own, speaker),
        tool_calls=tool_calls,
        version=_first(span.version for span in (speaker, *reversed(models), *steps) if span),
        latency_s=(end_ns - start_ns) / 1e9 if 0 < start_ns < end_ns else None,
        tokens=_tokens(spans, steps),
        error=error,
        columns=_columns(outermost_first),
        aliases=_aliases([each for each in (speaker, told, root, *reversed(models)) if each]),
        abstained=any(each.abstained for each in (source, speaker) if each and _gave(each, source)),
    )


def _first(values: Iterable[_Value | None]) -> _Value | None:
    return next(filter(None, values), None)


def _duration_ns(span: Piece) -> int:
    return span.end_ns - span.start_ns


def _is_inside(span: Piece, outer: Piece) -> bool:
    """Tell by time, as the spans between the two may have given no piece."""
    if span is outer or (span.is_root and not outer.is_root) or span.span == outer.parent:
        return False
    if span.parent == outer.span:
        return True
    if span.parent == outer.parent and span.parent:
        return False
    # Some clients round a span's start to the millisecond, so the ends can't be compared.
    middle_ns = (span.start_ns + span.end_ns) // 2
    return outer.start_ns < middle_ns < outer.end_ns and _duration_ns(span) <= _duration_ns(outer)


def _steps_around(call: Piece | None, spans: list[Piece]) -> list[Piece]:
    """Return the steps around a model call, outermost first. With no call, the outermost."""
    steps = [span for span in reversed(spans) if span.kind == STEP]
    steps.sort(key=lambda step: (not step.is_root, -_duration_ns(step)))
    if call is None:
        return steps[:1]
    return [step for step in steps if step.is_root or _is_inside(call, step)]


def _error(root: Piece | None, steps: list[Piece], call: Piece | None) -> str | None:
    """Return why the trace failed. An inner failure that was got over doesn't count."""
    return _first(span.error for span in (call, *steps[:1], root) if span)


def _query(steps: list[Piece], call: Piece | None, spans: list[Piece]) -> str | None:
    searches = [span for span in spans if span.kind == RETRIEVAL and span.query]
    if call is None:
        return _first(span.query for span in (*steps, *searches))
    asked = _first(step.query for step in steps) or call.query
    if asked and asked == call.query:
        # A search made before any model spoke holds the question that the prompt was built on.
        began_ns = min(span.end_ns for span in spans if span.kind == MODEL)
        for search in searches[:_MAX_SEARCHES]:
            is_stuffed = not search.context or any(each in asked for each in search.context)
            if search.end_ns < began_ns and is_stuffed and str(search.query) in asked:
                return search.query
    return asked


def _awaits_tool(call: Piece) -> bool:
    """Tell whether a model asked for a tool, so that its answer will come in another call."""
    return any(each.result is None for each in tool_calls_of([call])[-1:])


def _gave(span: Piece, source: Piece | None) -> bool:
    """Tell whether the user got this span's reply, and not another."""
    return source is not None and span.answer in (source.answer, None)


def _textless(call: Piece, spans: list[Piece]) -> Textless:
    client = call.client or _first(span.client for span in spans) or "genai-old"
    remedy = REMEDIES.get(client, REMEDIES["genai"])
    return Textless(f"{remedy} {_IF_CUT_SHORT}")


def _context(spans: list[Piece], call: Piece | None) -> tuple[str, ...]:
    found = [passage for span in spans if span.kind == RETRIEVAL for passage in span.context]
    return bounded_passages(found) if found else call.context if call else ()


def _tokens(spans: list[Piece], steps: list[Piece]) -> int | None:
    """Sum the model calls' tokens. A step repeats them, so it counts only if they are silent."""
    counts = [span.tokens for span in spans if span.kind == MODEL and span.tokens is not None]
    total = sum(counts) if counts else _first(step.tokens for step in steps)
    return total and min(total, _MAX_TOKENS)


def _columns(spans: list[Piece]) -> dict[str, str]:
    found: dict[str, str] = {}
    for span in reversed(spans):
        found |= span.resource_columns
    for span in reversed(spans):
        found |= span.columns
    return found


def _aliases(spans: list[Piece]) -> tuple[str, ...]:
    names = (name for span in spans for name in (span.response_id, span.span) if name)
    return tuple(dict.fromkeys(names))[:MAX_ALIASES]
