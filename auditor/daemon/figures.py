"""One audit's figures, which are slow to read, and how soon they must be read again."""

import math
import time
from dataclasses import dataclass, replace
from enum import Enum, auto

from auditor.api.status import read_standing
from auditor.replay.audit import Audit
from auditor.replay.status import Reading
from auditor.report.metrics import AuditSeries
from auditor.store.audits import find_setup
from auditor.store.database import Database
from auditor.store.survey import AuditOverview, oldest_in_window, read_overview
from auditor.store.totals import read_totals

_RESERVE_FRESH_FOR_S = 60  # Another audit can spend it, which changes no revision of this one.


class Lag(Enum):
    NONE = auto()
    ROUTINE = auto()
    """A scheduled run has stored trials, or some have aged. That befalls all audits at once."""
    URGENT = auto()
    """An incident, a command or a change of the config: whoever looks next must see it."""


@dataclass(frozen=True)
class Figures:
    reading: Reading
    series: AuditSeries
    overview: AuditOverview
    """As it was when they were read."""
    read_at: float
    expires_at: float

    def as_of(self, audit: Audit, overview: AuditOverview) -> Reading:
        """With the latest pages, pause and spending. A late reading is no overdue audit."""
        return replace(
            self.reading,
            audit=audit if self._are_of(audit) else self.reading.audit,
            overview=overview,
        )

    def lag(self, audit: Audit, overview: AuditOverview, now: float) -> Lag:
        then = self.overview
        if not self._are_of(audit) or _events(overview) != _events(then):
            return Lag.URGENT
        if overview.stored != then.stored:
            scheduled = overview.running or then.running or overview.last_slot != then.last_slot
            return Lag.ROUTINE if scheduled else Lag.URGENT
        return Lag.NONE if self.read_at <= now < self.expires_at else Lag.ROUTINE

    def _are_of(self, audit: Audit) -> bool:
        """A reload makes every audit anew, but keeps the hold-out only if the settings stayed."""
        own = self.reading.audit
        return own.holdout is audit.holdout and own.fingerprint == audit.fingerprint


def _events(overview: AuditOverview) -> tuple[object, ...]:
    return overview.incidents, overview.stored.reset_at


def read_figures(database: Database, audit: Audit) -> Figures:
    now, window_s = time.time(), audit.settings.window
    with database.reading() as transaction:
        overview = read_overview(transaction, audit.name)
        reading = read_standing(transaction, audit, now)
        totals = read_totals(transaction, overview.stored.id)
        setup = find_setup(transaction, overview.stored.id, audit.fingerprint)
        since = max(now - window_s, overview.stored.reset_at or 0)
        oldest_at = setup and oldest_in_window(transaction, setup, since=since)
    expires_at = (oldest_at or math.inf) + window_s
    if reading.reserve:
        expires_at = min(expires_at, now + _RESERVE_FRESH_FOR_S)
    series = AuditSeries(totals, overview.stored.last_run_at)
    series.lines(reading, now)  # Here, so that no scrape has to.
    return Figures(reading, series, overview, now, expires_at)
