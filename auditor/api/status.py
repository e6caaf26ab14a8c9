"""Reads an audit's stored standing, for `status`, the pages and the metrics alike."""

import logging
import time
from contextlib import aclosing
from dataclasses import replace
from typing import Any

from auditor.contracts.standing import Standing
from auditor.errors import AuditorError
from auditor.judges.pool import JudgePool
from auditor.replay.audit import Audit
from auditor.replay.rejudging import judge_again
from auditor.replay.status import Reading, take_reading
from auditor.store.database import Database, Transaction, reading_if_any
from auditor.studies.memorization.reserve import reserve_standing


def read_standing(transaction: Transaction | None, audit: Audit, now: float) -> Reading:
    reading = take_reading(transaction, audit, now)
    if transaction and audit.settings.holdout.reserve:
        reserve = reserve_standing(transaction, audit, reading.overview.stored)
        return replace(reading, reserve=reserve)
    return reading


def stored_standing(audit: Audit, database: Database | None, now: float | None = None) -> Standing:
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
