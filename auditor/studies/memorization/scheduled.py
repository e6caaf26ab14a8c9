"""The check for memorization on its own schedule, and the incident that it opens or closes."""

import math
import random
from functools import partial

from auditor.model import MEMORIZATION
from auditor.monitor.pager import Pager
from auditor.notice import Notice
from auditor.replay.audit import Audit
from auditor.replay.run_log import RunLog
from auditor.replay.runner import open_runner
from auditor.replay.scheduled import Duty
from auditor.settings.schedule import Schedule
from auditor.stats.percent import percent
from auditor.store.audits import read_audit, update_audit
from auditor.store.database import Transaction
from auditor.store.dialect import clock
from auditor.store.writing import write
from auditor.studies.memorization.check import Memorization, run_check
from auditor.studies.memorization.gap import Finding

_SCHEDULED_SAMPLE = 100


async def check_if_due(
    audit: Audit, log: RunLog, duty: Duty
) -> tuple[Memorization, list[Notice]] | None:
    """Make the check if its slot has come. Raises InputError if, say, the reserve is spent."""
    slots, database = audit.settings.memorization_slots, duty.database
    if not slots or not await write(
        database, partial(_take_slot, audit=audit, slots=slots), math.inf, about=audit.name
    ):
        return None
    changes: list[Notice] = []

    def page(transaction: Transaction, found: Memorization) -> None:
        latest = duty.current(audit.name)
        if latest and latest.settings.memorization_slots:
            changes[:] = _decide(transaction, latest, found, latest.base_url(duty.own_url))

    sample, seed = audit.settings.memorization.sample or _SCHEDULED_SAMPLE, random.getrandbits(32)
    async with open_runner(audit, duty.judges) as runner:
        found = await run_check(
            runner, database, log, seed=seed, sample=sample, on_end=page, waits_for_database=True
        )
    return found, changes


def _take_slot(transaction: Transaction, audit: Audit, slots: Schedule) -> bool:
    """Claim the latest slot. The first is passed over: a new audit has not been learned yet."""
    stored, now = read_audit(transaction, audit.name), clock(transaction)
    slot = slots.latest_slot(now)
    if now < (stored.paused_until or 0) or slot <= (stored.memorization_slot or 0):
        return False
    update_audit(transaction, stored.id, memorization_slot=slot)
    return stored.memorization_slot is not None


def _decide(
    transaction: Transaction, audit: Audit, found: Memorization, base_url: str
) -> list[Notice]:
    """Open or close the memorization incident as the finding requires, and give the notices."""
    audit_id, (finding, reason) = found.check.run.setup.audit_id, found.decide()
    pager = Pager(transaction, audit.terms, audit_id, base_url, clock(transaction))
    if MEMORIZATION in pager.paging and finding is Finding.GENERALIZING:
        pager.close(MEMORIZATION, reason)
    elif MEMORIZATION not in pager.paging and finding is Finding.MEMORIZING:
        exposed, reserved = (f"{percent(k / n)} ({k:,} of {n:,})" for k, n, _ in found.gap[:2])
        summary = (
            f"{audit.name} has memorized its hold-out: right on {exposed} of queries that it had "
            f"been sent, and {reserved} of new ones"
        )
        reason += " Replace the exposed rows. A check that finds it generalizing closes this."
        pager.open(MEMORIZATION, found.missed, summary=summary, reason=reason)
    return pager.announce()
