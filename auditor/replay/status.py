"""An audit's standing, from what is stored. `status`, scrapes and the API all come through here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from auditor.contracts.blindness import Latest
from auditor.contracts.confidence import ConfidenceCode
from auditor.contracts.first_asks import FirstAsks
from auditor.contracts.rates import Count, Rate
from auditor.contracts.reviews import Reviewed, weigh
from auditor.contracts.standing import Standing, stand
from auditor.model import Incident, RunSummary, Scope
from auditor.monitor.window import Window
from auditor.replay.audit import Audit
from auditor.replay.pool import Pool
from auditor.settings.schedule import Schedule
from auditor.store.audits import StoredAudit, find_setup
from auditor.store.confidence import latest_confidences
from auditor.store.database import Database, Transaction
from auditor.store.reserve import last_finding
from auditor.store.runs import last_run
from auditor.store.spending import Spending
from auditor.store.survey import read_overview
from auditor.store.trials import asked_at
from auditor.store.watches import read_watches
from auditor.studies.memorization.gap import ReserveStanding


@dataclass(frozen=True)
class Reading:
    """What the database held. The standing also depends on the time at which it is asked for."""

    audit: Audit
    stored: StoredAudit = field(default_factory=StoredAudit)
    incidents: Sequence[Incident] = ()
    spent: Spending = field(default_factory=Spending)
    counts: Mapping[Scope, Count] = field(default_factory=dict)
    last_run: RunSummary | None = None
    latest: Latest = field(default_factory=dict)
    reviewed: Reviewed | None = None
    cut_at: Mapping[Scope, float | None] = field(default_factory=dict)
    first_asks: FirstAsks = field(default_factory=FirstAsks)
    confidence: ConfidenceCode = field(default_factory=ConfidenceCode)
    reserve: ReserveStanding | None = None

    def is_overdue(self, now: float) -> bool:
        stored = self.stored
        if not stored.scheduled_since:
            return False
        since = max(stored.scheduled_since, stored.last_run_at or 0, stored.paused_until or 0)
        return now > since and now > _overdue_after(self.audit.settings.slots, since)

    def is_paused(self, now: float) -> bool:
        return now < (self.stored.paused_until or 0)

    def standing(self, now: float) -> Standing:
        audit = self.audit
        standing = stand(
            audit.name,
            audit.contracts,
            self.counts,
            self.last_run,
            self.latest,
            max_errors=audit.settings.max_errors,
            overdue=self.is_overdue(now),
            cut_at=self.cut_at,
        )
        return replace(
            standing,
            incidents=self.incidents,
            paused_until=self.stored.paused_until if self.is_paused(now) else None,
            reviewed=self.reviewed,
            first_asks=self.first_asks,
            confidence=self.confidence,
            reserve=self.reserve,
        )


@lru_cache(maxsize=2**12)
def _overdue_after(schedule: Schedule, since: float) -> float:
    """A cron is slow to work out, and each scrape asks this of every audit."""
    return schedule.three_periods_after(since)


def read_standing(transaction: Transaction, audit: Audit, now: float) -> Reading:
    stored, incidents, spent, *_ = read_overview(transaction, audit.name)
    setup = find_setup(transaction, stored.id, audit.fingerprint)
    reading = Reading(audit, stored, incidents, spent)
    if audit.settings.holdout.reserve:
        found = setup and last_finding(transaction, setup, since=stored.reset_at or 0)
        remaining = Pool(audit, transaction, stored.id).remaining
        reading = replace(reading, reserve=ReserveStanding(remaining, *found or ()))
    if setup is None:
        return reading
    window = Window(transaction, audit, stored, setup, now)
    watches = read_watches(transaction, setup)
    counts = window.counts(watches)
    cut_at = {
        each.scope: asked_at(transaction, watch.cut)
        for each in audit.contracts
        if (watch := watches.get(each.scope))
        and watch.cut
        and counts[each.scope].n < window.count_for(each, None).n
    }
    run = last_run(transaction, setup, since=stored.reset_at or 0)
    # Reviews are drawn from the latest trials, whichever the contract counts.
    cut = window.cut(Rate.FALSIFICATION, watches)
    confidence = ConfidenceCode()
    if audit.settings.target.confidence:
        reported = latest_confidences(transaction, setup)
        for mark, _, outcome in window.entries(cut):
            confidence.add(outcome.verdict, reported.get(mark))
    return replace(
        reading,
        counts=counts,
        last_run=run,
        latest=window.latest(run),
        reviewed=weigh(window.reviews(), window.count(Rate.FALSIFICATION, None, cut)),
        cut_at=cut_at,
        first_asks=window.first_asks(),
        confidence=confidence,
    )


def stored_standing(audit: Audit, database: Database | None, now: float) -> Standing:
    if database is None:
        return Reading(audit).standing(now)
    with database.reading() as transaction:
        return read_standing(transaction, audit, now).standing(now)
