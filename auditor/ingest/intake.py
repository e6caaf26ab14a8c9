"""Stores what arrives for one audit. When a method returns, that is in the database."""

import asyncio
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

from auditor.ingest.audit import LiveAudit
from auditor.ingest.grading import Grader
from auditor.ingest.records import Answer, Feedback
from auditor.model import Thumbs
from auditor.store.audits import ensure_audit
from auditor.store.database import Database, Transaction
from auditor.store.dialect import clock
from auditor.store.live.arrivals import Arrival, intake_of, key_of, save_answers
from auditor.store.live.feedback import save_feedback
from auditor.store.totals import add_sums
from auditor.store.writing import write
from auditor.waiting import Pacer

T = TypeVar("T")

_WRITES_QUEUED = 2
"""No more, or the runs' leases would lapse in the queue behind them."""


class Intake:
    """Raises StoreError if the database is away. All that it does bears being done again."""

    def __init__(self, audit: LiveAudit, database: Database) -> None:
        self.audit, self.database, self.grader = audit, database, Grader(audit)
        self._audit_id = 0
        self._turns = asyncio.Semaphore(_WRITES_QUEUED)

    async def take_answers(self, answers: Sequence[Answer], *, refused: int = 0) -> int:
        """Store the answers whose ids are new, and return how many those are."""
        arrivals = await self.graded((each, None) for each in answers)

        def save(transaction: Transaction, audit_id: int) -> int:
            if refused:
                add_sums(transaction, audit_id, {"refused": refused})
            return save_answers(transaction, audit_id, arrivals, clock(transaction))

        return await self.write(save)

    async def take_feedback(self, feedback: Sequence[Feedback], *, refused: int = 0) -> None:
        def masked() -> list[tuple[int, Thumbs]]:
            comment = self.grader.comment
            return [(key_of(e.id), Thumbs(e.is_complaint, comment(e.comment))) for e in feedback]

        def save(transaction: Transaction, audit_id: int) -> None:
            if refused:
                add_sums(transaction, audit_id, {"refused": refused})
            save_feedback(transaction, audit_id, batch, clock(transaction))

        batch = await asyncio.to_thread(masked)
        await self.write(save)

    async def graded(
        self, answers: Iterable[tuple[Answer, Mapping[str, str] | None]]
    ) -> list[Arrival]:
        """Grade answers, and let the event loop turn meanwhile."""
        arrivals, pacer = [], Pacer()
        for answer, unmasked in answers:
            arrivals.append(await self.grader.arrival(answer, unmasked))
            await pacer.pause()
        return arrivals

    async def write(self, work: Callable[[Transaction, int], T]) -> T:
        """Do `work` with the audit's id, under the lock on its arrivals."""

        def with_id(transaction: Transaction) -> tuple[int, T]:
            audit_id = self._audit_id or ensure_audit(transaction, self.audit.name)
            return audit_id, work(transaction, audit_id)

        async with self._turns:
            about = intake_of(self.audit.name)
            self._audit_id, result = await write(self.database, with_id, about=about)
        return result
