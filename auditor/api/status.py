"""Reads an audit's stored standing, for `status`, the pages and the metrics alike."""

import time
from dataclasses import replace

from auditor.contracts.standing import Standing
from auditor.replay.audit import Audit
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
