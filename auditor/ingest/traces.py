"""Puts traces together as answers. Pieces wait in the database, so any replica may get the next."""

import asyncio
import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from auditor.ingest.intake import Intake
from auditor.ingest.otlp import Piece, Textless, assemble, is_whole
from auditor.ingest.records import Answer
from auditor.model import ToolCall
from auditor.settings.template import as_text
from auditor.store.audits import read_audit
from auditor.store.database import Transaction
from auditor.store.dialect import clock
from auditor.store.live import pieces as stored
from auditor.store.live.arrivals import has_answer, key_of, save_answers
from auditor.store.live.pieces import StoredPiece
from auditor.waiting import Pacer

_TRACES_AT_ONCE = 200


class _Masked(NamedTuple):
    piece: Piece
    grades: Mapping[str, str]
    """What the cheap checks said of its answer before it was masked, if that changed it."""
    session: int | None

    def stored(self, trace: int) -> StoredPiece:
        text = json.dumps([self.piece.to_fields(), self.grades, self.session])
        return StoredPiece(trace, self.session, self.piece.is_root, text)

    @classmethod
    def read(cls, text: str) -> "_Masked":
        fields, grades, session = json.loads(text)
        return cls(Piece.from_fields(fields), grades, session)


@dataclass
class _Sorted:
    """What has become of some traces."""

    answers: list[tuple[Answer, Mapping[str, str] | None]] = field(default_factory=list)
    sessions: list[int | None] = field(default_factory=list)
    textless: list[Textless] = field(default_factory=list)
    waiting: list[StoredPiece] = field(default_factory=list)
    ended: list[int] = field(default_factory=list)
    """Those whose stored pieces are needed no more."""

    def end(self, pieces: Sequence[_Masked]) -> None:
        found = assemble([each.piece for each in pieces])
        if isinstance(found, Textless):
            self.textless.append(found)
        elif found:
            grades = (e.grades for e in pieces if e.grades and e.piece.answer == found.answer)
            self.answers.append((found, next(grades, None)))
            own = (e.session for e in pieces if e.session and e.piece.session == found.session)
            self.sessions.append(next(own, None))


async def take_pieces(intake: Intake, pieces: Sequence[Piece]) -> None:
    """Store each trace that is now whole as an answer, and the pieces of the others."""
    if not pieces:
        return
    traces: dict[int, list[_Masked]] = defaultdict(list)
    pacer = Pacer()
    for piece in pieces:
        traces[key_of(piece.trace)].append(await _masked(intake, piece))
        await pacer.pause()

    def sort() -> _Sorted:
        found = _Sorted()
        with intake.database.reading() as transaction:
            audit_id = read_audit(transaction, intake.audit.name).id
            pending = stored.read_pending(transaction, audit_id, [*traces])
            for trace, new in traces.items():
                if trace not in pending and not any(each.piece.is_telling for each in new):
                    continue  # Most of a service's traces have nothing to do with a model.
                whole = new
                if trace in pending and (pending[trace] or any(e.piece.is_root for e in new)):
                    whole = [*_read(transaction, audit_id, trace), *new]
                if is_whole([each.piece for each in whole]):
                    found.end(whole)
                    found.ended += [trace] * (trace in pending)
                else:
                    found.waiting += [each.stored(trace) for each in new]
        return found

    await _save(intake, await asyncio.to_thread(sort))


async def end_overdue(intake: Intake) -> bool:
    """Take some of the traces that will never be whole as they are. Say if more may be left."""

    def sort() -> _Sorted:
        found = _Sorted()
        with intake.database.reading() as transaction:
            audit_id, now = read_audit(transaction, intake.audit.name).id, clock(transaction)
            found.ended += stored.read_overdue(transaction, audit_id, now, _TRACES_AT_ONCE)
            for trace in found.ended:
                if not has_answer(transaction, audit_id, trace):  # Else these were sent twice.
                    found.end(_read(transaction, audit_id, trace))
        return found

    await _save(intake, found := await asyncio.to_thread(sort))
    return len(found.ended) == _TRACES_AT_ONCE


async def _masked(intake: Intake, piece: Piece) -> _Masked:
    grader = intake.grader
    masked = piece.with_text(grader.clean)
    calls = []
    for call in masked.calls:
        _, arguments, result, _ = grader.redacted(ToolCall("", call.parsed_arguments, call.result))
        calls.append(call._replace(arguments=call.arguments and as_text(arguments), result=result))
    masked = masked._replace(calls=tuple(calls))
    session = key_of(piece.session) if piece.session else None
    if piece.session:
        masked = masked._replace(session=grader.name(piece.session))
    return _Masked(masked, await grader.grades_before_masking(piece.answer, masked.answer), session)


def _read(transaction: Transaction, audit_id: int, trace: int) -> list[_Masked]:
    return [*map(_Masked.read, stored.read_pieces(transaction, audit_id, trace))]


async def _save(intake: Intake, found: _Sorted) -> None:
    graded = zip(await intake.graded(found.answers), found.sessions, strict=True)
    arrivals = [each._replace(session=session) for each, session in graded]

    def save(transaction: Transaction, audit_id: int) -> None:
        now = clock(transaction)
        save_answers(transaction, audit_id, arrivals, now)
        stored.drop_pieces(transaction, audit_id, found.ended)
        stored.save_pieces(transaction, audit_id, found.waiting, now)
        if found.textless:
            stored.note_textless(
                transaction, audit_id, len(found.textless), found.textless[-1].remedy, now
            )

    if arrivals or found.ended or found.waiting or found.textless:
        await intake.write(save)
