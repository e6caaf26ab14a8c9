"""Reduces a record to a piece, which keeps only what an answer needs."""

from collections.abc import Collection, Iterable

from auditor.ingest.otlp.dialects import (
    DIALECTS,
    METADATA_OBJECTS,
    METADATA_PREFIXES,
    SESSION_KEYS,
)
from auditor.ingest.otlp.dialects.said import Said
from auditor.ingest.otlp.messages import has_declined
from auditor.ingest.otlp.piece import MARK, MODEL, STEP, Piece
from auditor.ingest.otlp.record import Record
from auditor.ingest.otlp.values import (
    MAX_NOTE_CHARS,
    MAX_TEXT_CHARS,
    as_text,
    clean,
    first,
    identifier,
    values_in,
)
from auditor.ingest.records import MAX_ID_CHARS
from auditor.model import MAX_PASSAGE_CHARS, MAX_PASSAGES, MAX_TOOL_CALLS

_NOTHING = Said(MARK)


def piece_of(record: Record, service: str, at: int, columns: Collection[str]) -> Piece | None:
    """Return what a record says, or None if that is nothing."""
    said = _said(record)
    kind, asked, output = said.kind, said.input, said.output
    if kind == STEP and not (asked.text or output.text or said.tokens):
        kind = MARK
    if kind == MARK and record.is_event:
        return None
    is_root = record.is_root or said.is_root
    session = identifier(first(record.attributes, *SESSION_KEYS))
    own_columns = _columns(record, columns) if columns else {}
    if kind == MARK and not (is_root or session or own_columns):
        return None
    calls = (said.call,) if said.call else asked.calls + output.calls
    # What is kept of a list takes more memory than its JSON, and arguments are parsed again later.
    held = len(said.passages) + sum(3 + values_in(call.arguments or "") for call in calls)
    record.source.budget.spend(held)
    resource = record.source.resource
    return Piece(
        service,
        record.trace,
        record.span,
        record.parent,
        kind,
        is_root,
        record.is_event,
        record.start_ns,
        record.end_ns,
        at if record.is_event else 0,
        query=asked.text and clean(asked.text, MAX_TEXT_CHARS),
        answer=output.text and clean(output.text, MAX_TEXT_CHARS),
        has_reply=output.is_shown,
        abstained=output.abstained or has_declined(said.finish_reason),
        context=bounded_passages(said.passages) if said.passages else (),
        calls=calls[-2 * MAX_TOOL_CALLS :],  # A call and its result may be listed apart.
        tokens=said.tokens,
        version=identifier(said.version),
        response_id=identifier(said.response_id),
        error=_error(record, said),
        session=session,
        columns=own_columns,
        resource_columns={name: text for name in columns if (text := _cell(resource.get(name)))},
        client=said.client if kind == MODEL and (asked.text is None or not output.is_shown) else "",
    )


def bounded_passages(passages: Iterable[str]) -> tuple[str, ...]:
    """Return the first distinct passages that fit the limits of one answer."""
    kept: list[str] = []
    room = MAX_PASSAGE_CHARS
    for passage in dict.fromkeys(passages):
        if len(kept) == MAX_PASSAGES or not room:
            break
        kept.append(clean(passage, min(room, MAX_TEXT_CHARS)))
        room -= len(kept[-1])
    return tuple(kept)


def _said(record: Record) -> Said:
    if record.attributes or record.is_event:
        for read in DIALECTS:
            if said := read(record):
                return said
    return _NOTHING


def _error(record: Record, said: Said) -> str | None:
    error_type = record.attributes.get("error.type")
    if record.error is None and said.error is None and not (record.is_event and error_type):
        return None
    thrown = (each.attributes.get("exception.message") for each in reversed(record.events))
    texts = (record.error, said.error, *thrown, error_type)
    text = next((each for each in texts if each and isinstance(each, str)), "the span failed")
    return clean(text, MAX_NOTE_CHARS)


def _columns(record: Record, names: Collection[str]) -> dict[str, str]:
    attributes, found = record.attributes, {}
    for name in names:
        keys = (prefix + name for prefix in METADATA_PREFIXES)
        if text := _cell(first(attributes, name, *keys)):
            found[name] = text
    for key in METADATA_OBJECTS:
        if len(found) < len(names) and isinstance(metadata := record.json(key), dict):
            found = {name: text for name in names if (text := _cell(metadata.get(name)))} | found
    return found


def _cell(value: object) -> str:
    return clean(as_text(value), MAX_ID_CHARS) if isinstance(value, str | int | float) else ""
