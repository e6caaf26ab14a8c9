"""The check for memorization on its own schedule, and the incident that it opens or closes."""

import asyncio
import math
import random
from collections.abc import Callable
from functools import partial

from auditor.model import MEMORIZATION
from auditor.monitor import notices
from auditor.notice import Notice
from auditor.replay.asking import open_asker
from auditor.replay.audit import Audit
from auditor.replay.recorder import write
from auditor.replay.run_log import RunLog
from auditor.settings.schedule import Schedule
from auditor.stats.percent import percent
from auditor.store.audits import read_audit, update_audit
from auditor.store.database import Database, Transaction
from auditor.store.dialect import clock
from auditor.store.incidents import close_incident, open_incident, open_incidents, save_evidence
from auditor.store.runs import status_of
from auditor.studies.memorization.check import Check, Memorization, begin, perform_check
from auditor.studies.memorization.gap import Finding

_SCHEDULED_SAMPLE = 100


async def check_if_due(
    audit: Audit,
    database: Database,
    *,
    current: Callable[[], Audit | None],
    base_url: str,
    stop: asyncio.Event,
) -> tuple[Memorization, list[Notice]] | None:
    """Raises InputError if the check can't be made, as when the reserve is spent."""
    if not (slots := audit.settings.memorization_slots):
        return None
    if not await write(
        database, partial(_take_slot, audit=audit, slots=slots), math.inf, about=audit.name
    ):
        return None
    changes: list[Notice] = []

    def start(transaction: Transaction) -> Check:
        terms = audit.settings.memorization
        most, seed = terms.sample or _SCHEDULED_SAMPLE, random.getrandbits(32)
        return begin(transaction, audit, most, terms.margin, seed)

    def landed(transaction: Transaction, check: Check) -> bool:
        """A second start would spend more of the reserve."""
        return status_of(transaction, check.run) is not None

    def page(transaction: Transaction, found: Memorization) -> None:
        latest = current()
        if latest and latest.settings.memorization_slots:
            changes[:] = _decide(transaction, latest, found, base_url)

    async with open_asker(audit) as asker:
        check = await write(database, start, math.inf, about=audit.name, landed=landed)
        found = await perform_check(
            audit, check, asker, database, log=RunLog(), stop=stop, patience_s=math.inf, on_end=page
        )
    return found, changes


def _take_slot(transaction: Transaction, audit: Audit, slots: Schedule) -> bool:
    """The first slot is passed over: a new audit has had no time to be learned."""
    stored, now = read_audit(transaction, audit.name), clock(transaction)
    slot = slots.latest_slot(now)
    if now < (stored.paused_until or 0) or slot <= (stored.memorization_slot or 0):
        return False
    update_audit(transaction, stored.id, memorization_slot=slot)
    return stored.memorization_slot is not None


def _decide(
    transaction: Transaction, audit: Audit, found: Memorization, base_url: str
) -> list[Notice]:
    audit_id, now = found.check.run.setup.audit_id, clock(transaction)
    paging = {each.scope: notice for each, notice in open_incidents(transaction, audit_id)}
    opening, (finding, reason) = paging.get(MEMORIZATION), found.decide()
    if opening and finding is Finding.GENERALIZING:
        notice = notices.resolved(opening, reason, now)
        close_incident(transaction, audit_id, notice, now)
    elif not opening and finding is Finding.MEMORIZING:
        exposed, reserved = (f"{percent(k / n)} ({k:,} of {n:,})" for k, n, _ in found.gap[:2])
        summary = (
            f"{audit.name} has memorized its hold-out: right on {exposed} of queries that it had "
            f"been sent, and {reserved} of new ones"
        )
        reason += " Replace the exposed rows. A check that finds it generalizing closes this."
        notice = notices.firing(
            audit, base_url, now, since=None, kind="memorization", summary=summary, reason=reason
        )
        open_incident(transaction, audit_id, notice, now)
        save_evidence(transaction, notice.key, found.missed)
        notices.announce_open(transaction, audit, audit_id, now)
    else:
        return []
    return [notice]
