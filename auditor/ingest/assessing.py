"""Makes one run of a live audit: takes in what has come since the last, and decides.

A run is one transaction, so it needs no lease, and a crash loses all of it or none.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from auditor.ingest.audit import FINGERPRINT, LiveAudit
from auditor.ingest.ledger import Ledger
from auditor.ingest.run import live_run
from auditor.ingest.taking import Taker
from auditor.ingest.window import LiveWindow, read_ledger
from auditor.model import Expectation, RunStatus, RunSummary
from auditor.monitor import assessment
from auditor.notice import Notice
from auditor.store import runs
from auditor.store.audits import ensure_setup, read_audit, update_audit
from auditor.store.database import Transaction
from auditor.store.live import counting, taking
from auditor.store.live.arrivals import drop_slices
from auditor.store.live.said import SERVICE_FAILED
from auditor.store.survey import read_overview


class Assessed(NamedTuple):
    run_id: int
    summary: RunSummary
    notices: Sequence[Notice]
    is_behind: bool
    """More has come in, so another run is due at once."""


def assess(
    transaction: Transaction, audit: LiveAudit, now: float, own_url: str, *, at_once: bool = False
) -> Assessed | None:
    """Make a run, if its slot has had none, or the last left some answers, or it is `at_once`."""
    setup = ensure_setup(transaction, audit.name, FINGERPRINT, scheduled=True)
    stored, slot = read_audit(transaction, audit.name), audit.settings.slots.latest_slot(now)
    is_taken = runs.is_slot_taken(transaction, stored.id, slot)
    if is_taken and not (at_once or _was_behind(transaction, stored.id)):
        return None
    ledger = read_ledger(transaction, audit, stored, now)
    ledger.keep_text_s = audit.settings.live.keep_text
    taker = Taker(transaction, audit, stored.id, ledger, now)
    taker.skip(until=audit.window_start(now, stored.reset_at), paused_until=stored.paused_until)
    if now < (stored.paused_until or 0):
        update_audit(transaction, stored.id, ledger=ledger.to_json())
        return None
    new = taker.take_new()
    taker.take_feedback(new)
    leads, matured, sampled = taker.leads(new), taker.mature(), taker.take_sample()

    slot = now if is_taken else slot
    while runs.is_slot_taken(transaction, stored.id, slot):
        slot = math.nextafter(slot, math.inf)
    run = runs.start_run(transaction, setup, seed=0, now=now, slot=slot, judge=audit.checks_key)
    taken = taking.note_taken(transaction, stored.id, run.id, new)
    counts = taken.answers, taken.errors, taken.answers - taken.errors, taken.declined
    failure = SERVICE_FAILED if taken.errors else None
    summary = RunSummary(RunStatus.FINISHED, now, *counts, failure, taken.version)
    runs.end_run(transaction, run, summary)

    window = LiveWindow(transaction, audit, stored, setup, ledger, now)
    # Slices come and go, and what is kept of those that went must not pile up.
    window.watches = {s: w for s, w in window.watches.items() if s.part in window.slice_ids}
    elapsed_s = now - ledger.assessed_at if ledger.assessed_at else audit.settings.mean_period_s
    ended = live_run(window, new.start, elapsed_s, leads, matured, sampled)
    notices = assessment.assess(transaction, window, run, ended, audit.base_url(own_url))
    ledger.assessed_at = now
    ledger.had_verdicts |= any(e.outcome.expects is Expectation.ANSWER for e in ended.new.entries())
    if not ledger.is_behind:
        _drop_unused_slices(transaction, window)
    update_audit(transaction, stored.id, ledger=ledger.to_json())
    return Assessed(run.id, summary, notices, ledger.is_behind)


def _was_behind(transaction: Transaction, audit_id: int) -> bool:
    return Ledger.from_json(counting.read_ledger(transaction, audit_id)).is_behind


def _drop_unused_slices(transaction: Transaction, window: LiveWindow) -> None:
    """Drop the slices that have no answer in the window, and are not paging."""
    if unused := [id_ for id_, part in window.slices.items() if not window.kinds(None, part)]:
        incidents = read_overview(transaction, window.audit.name).incidents
        paging = {each.topic.scope.part for each in incidents if each.topic.scope}
        unused = [id_ for id_ in unused if window.slices[id_] not in paging]
        drop_slices(transaction, unused, before=window.ledger.floor)
