"""Reads one audit's figures, which is slow, and tells how soon they must be read again."""

import math
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from auditor.api.status import read_standing
from auditor.replay.audit import Audit
from auditor.report.metrics import AuditFigures
from auditor.store.audits import find_setup
from auditor.store.database import Database
from auditor.store.survey import AuditOverview, oldest_in_window
from auditor.store.totals import read_totals

_RESERVE_FRESH_FOR_S = 60  # Another audit can spend it, which changes no revision of this one.


class Lag(Enum):
    NONE = auto()
    ROUTINE = auto()
    """A scheduled run has stored trials, or some have aged. That befalls all audits at once."""
    URGENT = auto()
    """An incident, a command or a change of the config: whoever looks next must see it."""


class CachedFigures(NamedTuple):
    figures: AuditFigures
    read_at: float
    expires_at: float

    def as_of(self, audit: Audit, overview: AuditOverview) -> AuditFigures:
        """Put in the latest incidents, pause and last run: a late reading is no overdue audit."""
        reading = self.figures.reading
        audit = audit if self._are_of(audit) else reading.audit
        return self.figures._replace(reading=replace(reading, audit=audit, overview=overview))

    def lag(self, audit: Audit, overview: AuditOverview, now: float) -> Lag:
        then = self.figures.reading.overview
        was_reset = overview.stored.reset_at != then.stored.reset_at
        if was_reset or overview.incidents != then.incidents or not self._are_of(audit):
            return Lag.URGENT
        if overview.stored != then.stored:
            scheduled = overview.running or then.running or overview.last_slot != then.last_slot
            return Lag.ROUTINE if scheduled else Lag.URGENT
        return Lag.NONE if self.read_at <= now < self.expires_at else Lag.ROUTINE

    def _are_of(self, audit: Audit) -> bool:
        # A reload makes every audit anew, but keeps the hold-out only if the settings stayed.
        own = self.figures.reading.audit
        return own.holdout is audit.holdout and own.judges_like(audit)


def read_figures(database: Database, audit: Audit, now: float) -> CachedFigures:
    """Read an audit's figures. They expire when the oldest trial leaves the window by age."""
    window_s = audit.settings.window
    with database.reading() as transaction:
        reading = read_standing(transaction, audit, now)
        stored = reading.overview.stored
        totals = read_totals(transaction, stored.id)
        setup = find_setup(transaction, stored.id, *audit.fingerprints)
        since = audit.window_start(now, stored.reset_at)
        oldest_at = setup and oldest_in_window(transaction, setup, since=since)
    expires_at = (oldest_at or math.inf) + window_s
    if reading.reserve:
        expires_at = min(expires_at, now + _RESERVE_FRESH_FOR_S)
    ends = stored.last_run_at, reading.last_run and reading.last_run.ended_at
    last_run_at = max(filter(None, ends), default=None)
    return CachedFigures(AuditFigures(reading, totals, last_run_at), now, expires_at)
