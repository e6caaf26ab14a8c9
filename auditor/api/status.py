"""Reads an audit's stored standing, for `status`, the pages and the metrics alike."""

import logging
import time
from contextlib import aclosing
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from auditor.contracts.standing import Standing
from auditor.errors import AuditorError
from auditor.ingest.audit import AnyAudit, LiveAudit
from auditor.ingest.status import take_live_reading
from auditor.judges.pool import JudgePool
from auditor.replay.audit import Audit
from auditor.replay.rejudging import judge_again
from auditor.replay.status import Reading, take_reading
from auditor.store.database import Database, Transaction, reading_if_any
from auditor.studies.memorization.reserve import reserve_standing

if TYPE_CHECKING:
    from auditor.replay.kept_window import KeptWindow


def read_standing(
    transaction: Transaction | None, audit: AnyAudit, now: float, kept: "KeptWindow | None" = None
) -> Reading:
    if isinstance(audit, LiveAudit):
        return take_live_reading(transaction, audit, now)
    reading = take_reading(transaction, audit, now, kept)
    if transaction and audit.settings.holdout.reserve:
        remaining = kept.kept.exposure.remaining if kept else None
        reserve = reserve_standing(transaction, audit, reading.overview.stored, remaining)
        return replace(reading, reserve=reserve)
    return reading


def stored_standing(
    audit: AnyAudit, database: Database | None, now: float | None = None
) -> Standing:
    now = now or time.time()
    with reading_if_any(database) as transaction:
        return read_standing(transaction, audit, now).standing(now)


async def catch_up(audit: Audit, database: Database, **options: Any) -> None:
    """Have a changed judge see the stored answers. If it can't, their earlier verdicts stand."""
    try:
        async with aclosing(JudgePool()) as judges:
            await judge_again(audit, database, judges, **options)
    except AuditorError as error:
        said = "%s: the judge has changed, and could not judge the stored answers again: %s"
        logging.getLogger("auditor").warning(said, audit.name, error.summary)
