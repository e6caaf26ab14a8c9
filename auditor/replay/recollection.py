"""Looks up what a judge or a check has said of an answer before, so that it is paid for once."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from auditor.errors import StoreError
from auditor.model import Finding, Grade, Observation, Query, Result, Verdict
from auditor.replay.redaction import is_whole
from auditor.store.database import Database
from auditor.store.judgements import Judgement, read_judgement

_WITHIN_S = 2


@dataclass(frozen=True)
class Recollection:
    """If the database is away, nothing is recalled."""

    database: Database
    audit_id: int
    judge: str

    async def result(self, query: Query, answer: str) -> Result | None:
        said = await self._recall(self.judge, query, answer)
        return said and Result(Verdict(said.verdict), said.reason, screened=True, turn=said.turn)

    async def finding(self, seen: Observation, memo: str) -> Finding | None:
        said = await self._recall(memo, seen.query, seen.reply.answer or "")
        return said and Finding(Grade(said.verdict), said.reason, turn=said.turn)

    async def _recall(self, who: str, query: Query, answer: str) -> Judgement | None:
        def read() -> Judgement | None:
            with self.database.reading() as transaction:
                return read_judgement(transaction, self.audit_id, who, query.key, answer)

        if is_whole(answer) and not self.database.writes_fail:
            with suppress(StoreError, TimeoutError):
                return await asyncio.wait_for(asyncio.to_thread(read), _WITHIN_S)
        return None
