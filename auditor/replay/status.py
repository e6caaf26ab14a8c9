"""Reads an audit's standing from the database, for `status`, scrapes and pages alike."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import TYPE_CHECKING

from auditor.contracts.blindness import Blindness, Latest, why_blind
from auditor.contracts.confidence import ConfidenceCode
from auditor.contracts.contract import Contract, State
from auditor.contracts.first_asks import FirstAsks
from auditor.contracts.marking import Reviewed, marks_to_settle, summarise
from auditor.contracts.must_pass import RowStanding
from auditor.contracts.rates import FALSIFICATION_RATE, Count
from auditor.contracts.standing import ReserveStanding, Standing, stand
from auditor.model import RunSummary, Scope, Topic
from auditor.monitor.doubts import allows_declining, doubts, failing, hidden
from auditor.monitor.memory import Memory
from auditor.monitor.window import Window
from auditor.replay.audit import Audit
from auditor.replay.base import BaseAudit
from auditor.replay.window import read_window
from auditor.settings.schedule import Schedule
from auditor.store.assessments import asked_at
from auditor.store.database import Transaction
from auditor.store.runs import last_run
from auditor.store.survey import AuditOverview, read_overview

if TYPE_CHECKING:  # It needs numpy, which a command that only prints a standing does without.
    from auditor.replay.kept_window import KeptWindow

_NOT_MENDED = (
    State.UNDECIDED,
    "The target declines clearly more than when the page opened, which is no recovery. To accept "
    "that, give `i_dont_know_rate` a bound that it meets, or run `auditor reset`.",
)


@dataclass(frozen=True)
class Reading:
    """What the database held. The standing also depends on the time at which it is asked for."""

    audit: BaseAudit
    overview: AuditOverview
    counts: Mapping[Scope, Count]
    last_run: RunSummary | None = None
    latest: Latest = field(default_factory=dict)
    reviewed: Reviewed | None = None
    marks_wanted: Mapping[Scope, int | None] = field(default_factory=dict)
    doubts: Mapping[Contract | None, Blindness | None] = field(default_factory=dict)
    not_mended: Collection[Scope] = ()
    stale: int = 0
    cut_at: Mapping[Scope, float | None] = field(default_factory=dict)
    first_asks: FirstAsks = field(default_factory=FirstAsks)
    confidence: ConfidenceCode = field(default_factory=ConfidenceCode)
    reserve: ReserveStanding | None = None
    must_pass: Sequence[RowStanding] = ()
    window: "KeptWindow | None" = field(default=None, compare=False, repr=False)
    """The window behind these figures, if a daemon keeps it. The audit's page lists its trials."""

    def is_overdue(self, now: float) -> bool:
        stored = self.overview.stored
        if not stored.scheduled_since:
            return False
        since = max(stored.scheduled_since, stored.last_run_at or 0, stored.paused_until or 0)
        return now > since and now > _overdue_after(self.audit.settings.slots, since)

    def is_paused(self, now: float) -> bool:
        return now < (self.overview.stored.paused_until or 0)

    def standing(self, now: float) -> Standing:
        audit = self.audit

        def blind(contract: Contract | None) -> Blindness | None:
            found = why_blind(
                self.last_run, self.latest, contract, max_errors=audit.settings.max_errors
            )
            return found or self.doubts.get(contract)

        overdue = self.is_overdue(now)
        paging = {each.topic for each in self.overview.incidents}
        decisions = {
            scope: _NOT_MENDED for scope in self.not_mended if Topic.breach(scope) in paging
        }
        found = stand(
            audit.name,
            audit.contracts,
            self.counts,
            blind,
            self.marks_wanted,
            overdue=overdue,
            decisions=decisions,
            must_pass=self.must_pass,
        )
        return replace(
            found,
            contracts=[
                replace(each, since=self.cut_at.get(each.contract.scope))
                for each in found.contracts
            ],
            last_run=self.last_run,
            incidents=self.overview.incidents,
            paused_until=self.overview.stored.paused_until if self.is_paused(now) else None,
            reviewed=self.reviewed,
            stale=self.stale,
            first_asks=self.first_asks,
            confidence=self.confidence,
            reserve=self.reserve,
        )


@lru_cache(maxsize=2**12)
def _overdue_after(schedule: Schedule, since: float) -> float:
    """Return when an audit becomes overdue. A cron is slow, and each scrape asks: so cache it."""
    return schedule.three_periods_after(since)


def doubt_of(window: Window, run: RunSummary | None, contract: Contract | None) -> Blindness | None:
    """Say why a contract is blind beyond its last run. What shows a breach needs no vouching."""
    if contract and contract.is_breached(window.count_for(contract, window.cut(contract.scope))):
        return None
    others = doubts(window, run, contract) if contract else []
    return failing(window, run, contract) or next(iter(others), None)


def not_mended(window: Window, counts: Mapping[Scope, Count]) -> set[Scope]:
    return {c.scope for c in window.terms.contracts if _is_only_hidden(window, c, counts[c.scope])}


def _is_only_hidden(window: Window, contract: Contract, count: Count) -> bool:
    """Say whether a contract holds only because the target declines where it was wrong."""
    _, declined = hidden(window, contract, count.n)
    if not (declined and contract.is_holding(count)) or allows_declining(window, contract):
        return False
    return not contract.allows(count.k / count.n + declined)


def take_reading(
    transaction: Transaction | None, audit: Audit, now: float, kept: "KeptWindow | None" = None
) -> Reading:
    """Read an audit's counts and incidents. With no transaction, nothing is stored.

    The window is read whole, unless one is given that was `kept` up in this transaction.
    """
    overview = read_overview(transaction, audit.name) if transaction else AuditOverview()
    if not (transaction and (window := kept or read_window(transaction, audit, now))):
        empty = Window(audit.terms, [])
        return Reading(audit, overview, empty.counts(), must_pass=empty.rows())
    setup, counts = window.setup, window.counts()
    if window.memory.setup != setup.id:  # It tells of the setup that the daemon runs.
        window.memory = Memory()
    run = last_run(transaction, setup, since=window.reset_at)
    return Reading(
        audit,
        overview,
        counts,
        last_run=run,
        latest=window.latest(run),
        reviewed=summarise(window.sample, window.tally(FALSIFICATION_RATE)),
        marks_wanted={
            each.scope: marks_to_settle(each, window.sample, window.tally_for(each))
            for each in audit.contracts
        },
        doubts={each: doubt_of(window, run, each) for each in (None, *audit.contracts)},
        not_mended=not_mended(window, counts),
        stale=window.stale,
        cut_at={
            each.scope: asked_at(transaction, cut)
            for each in audit.contracts
            if (cut := window.cut(each.scope))
            and counts[each.scope].n < window.count_for(each, None).n
        },
        first_asks=window.first_asks(),
        confidence=window.confidence() if audit.settings.target.confidence else ConfidenceCode(),
        must_pass=window.rows(),
        window=kept,
    )
