"""Reads an export request into pieces and feedback."""

import hashlib
from collections.abc import Collection, Iterable
from typing import NamedTuple

from auditor.ingest.otlp import from_json, from_protobuf
from auditor.ingest.otlp.piece import MARK, STEP, Piece
from auditor.ingest.otlp.record import Record, Unreadable
from auditor.ingest.otlp.reduction import piece_of
from auditor.ingest.otlp.thumbs import Score, ScoreError, feedback_of
from auditor.ingest.otlp.values import identifier
from auditor.ingest.records import Feedback, Refused


class Batch(NamedTuple):
    """What one request holds. A refused record's index counts spans or log records."""

    pieces: list[Piece]
    feedback: list[tuple[str, Feedback]]
    """Each with the name of the service that sent it."""
    refused: list[Refused]


def read_traces(
    body: bytes,
    *,
    is_json: bool,
    columns: Collection[str] = (),
    feedback_names: Collection[str] = (),
) -> Batch:
    """Read a request to /v1/traces, keeping the attributes that `columns` names.

    Raises InputError if the body can't be decoded, and TooLargeError if it holds too much.
    """
    decode = from_json.records if is_json else from_protobuf.records
    batch = _read(decode(body, is_logs=False), columns, feedback_names)
    return batch._replace(pieces=_without_inner_steps(batch.pieces))


def read_logs(
    body: bytes,
    *,
    is_json: bool,
    columns: Collection[str] = (),
    feedback_names: Collection[str] = (),
) -> Batch:
    """Read a request to /v1/logs, as `read_traces` does. Ordinary logs are passed over."""
    decode = from_json.records if is_json else from_protobuf.records
    return _read(decode(body, is_logs=True), columns, feedback_names)


def _read(
    records: Iterable[Record | Unreadable], columns: Collection[str], names: Collection[str]
) -> Batch:
    batch = Batch([], [], [])
    resource, service = None, ""
    for at, record in enumerate(records):
        if isinstance(record, Unreadable):
            batch.refused.append(Refused(at, record.problem))
            continue
        if not (record.is_event or (record.trace and record.span)):
            problem = "a span needs a trace id of 16 bytes and a span id of 8, not all zeros"
            batch.refused.append(Refused(at, problem))
            continue
        if record.source.resource is not resource:
            resource = record.source.resource
            service = identifier(resource.get("service.name")) or ""
        problems = []
        for place, each in enumerate((record, *record.events)):
            if "gen_ai.evaluation.name" in each.attributes:
                problems.append(_take_feedback(batch, each, service, names))
                if each.is_event:
                    continue
            if piece := piece_of(each, service, place or at, columns):
                problems.append(_take_piece(batch, piece))
        if problem := next(filter(None, problems), ""):
            batch.refused.append(Refused(at, problem))
    return batch


def _take_feedback(batch: Batch, record: Record, service: str, names: Collection[str]) -> str:
    """Add an evaluation to the batch if it is a user's thumbs. Return the problem, if any."""
    found = record.attributes
    if "error.type" in found:
        return ""
    score = Score(
        # The event's own trace may be that of the request which brought the feedback.
        identifier(found.get("gen_ai.response.id")) or record.trace,
        found["gen_ai.evaluation.name"],
        found.get("gen_ai.evaluation.score.value"),
        found.get("gen_ai.evaluation.score.label"),
        found.get("gen_ai.evaluation.explanation"),
    )
    try:
        if feedback := feedback_of(score, names):
            batch.feedback.append((service, feedback))
    except ScoreError as error:
        return str(error)
    return ""


def _take_piece(batch: Batch, piece: Piece) -> str:
    """Add a piece to the batch. Return the problem, if it can't be part of any answer."""
    if piece.trace:
        batch.pieces.append(piece)
    elif piece.query is not None and (piece.has_reply or piece.error):
        # The id is the same when the client retries, and is made from none of the user's text.
        name = repr((piece.service, piece.response_id, piece.end_ns, piece.at))
        trace = hashlib.sha256(name.encode()).hexdigest()[:32]
        batch.pieces.append(piece._replace(trace=trace, is_root=True))
    elif piece.query or piece.answer:
        return (
            "an event with half of an exchange needs a trace id to be joined with the rest. "
            "Give the service a tracer provider"
        )
    return ""


def _without_inner_steps(pieces: list[Piece]) -> list[Piece]:
    """Drop the text of steps whose parent tells both the question and the answer."""
    covered = {
        (piece.trace, piece.span)
        for piece in pieces
        if piece.kind == STEP and piece.query and piece.answer
    }
    if not covered:
        return pieces
    for piece in reversed(pieces):  # A parent ends after its children, so it is sent after them.
        if piece.kind == STEP and (piece.trace, piece.parent) in covered:
            covered.add((piece.trace, piece.span))
    sessions = {(each.trace, each.session) for each in pieces if each.kind != STEP}
    kept = []
    for piece in pieces:
        if piece.kind != STEP or piece.is_root or (piece.trace, piece.parent) not in covered:
            kept.append(piece)
        elif piece.columns or (piece.session and (piece.trace, piece.session) not in sessions):
            kept.append(piece._replace(kind=MARK, query=None, answer=None, calls=(), error=None))
    return kept
