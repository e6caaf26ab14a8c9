"""Reads one audit's figures, which is slow, and tells how soon they must be read again."""

import math
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from auditor.api.status import read_standing
from auditor.ingest.audit import AnyAudit, LiveAudit
from auditor.replay.keeper import Keeper
from auditor.report.metrics import AuditFigures
from auditor.store.database import Database
from auditor.store.survey import AuditOverview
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

    def as_of(self, audit: AnyAudit, overview: AuditOverview) -> AuditFigures:
        """Put in the latest incidents, pause and last run: a late reading is no overdue audit."""
        reading = self.figures.reading
        # A live audit's reading has the contracts of its slices too.
        is_current = not isinstance(audit, LiveAudit) and reading.audit.counts_like(audit)
        own = audit if is_current else reading.audit
        return self.figures._replace(reading=replace(reading, audit=own, overview=overview))

    def lag(self, audit: AnyAudit, overview: AuditOverview, now: float) -> Lag:
        then = self.figures.reading.overview
        was_reset = overview.stored.reset_at != then.stored.reset_at
        if (
            was_reset
            or overview.incidents != then.incidents
            or not self.figures.reading.audit.counts_like(audit)
        ):
            return Lag.URGENT
        if overview.stored != then.stored:
            scheduled = overview.running or then.running or overview.last_slot != then.last_slot
            return Lag.ROUTINE if scheduled else Lag.URGENT
        return Lag.NONE if self.read_at <= now < self.expires_at else Lag.ROUTINE


def read_figures(
    database: Database, audit: AnyAudit, now: float, keeper: Keeper | None = None
) -> CachedFigures:
    """Read an audit's figures. They expire when the oldest trial leaves the window by age."""
    if isinstance(audit, LiveAudit):  # Each of its runs changes its row, so they don't expire.
        with database.reading() as transaction:
            reading = read_standing(transaction, audit, now)
            stored = reading.overview.stored
            totals = read_totals(transaction, stored.id)
        return CachedFigures(AuditFigures(reading, totals, stored.last_run_at), now, math.inf)
    window_s = audit.settings.window
    with (keeper or Keeper(database)).reading(audit, now) as (transaction, window):
        reading = read_standing(transaction, audit, now, window)
        stored = reading.overview.stored
        totals = read_totals(transaction, stored.id)
    expires_at = window.oldest_at() + window_s if window else math.inf
    if reading.reserve:
        expires_at = min(expires_at, now + _RESERVE_FRESH_FOR_S)
    ends = stored.last_run_at, reading.last_run and reading.last_run.ended_at
    last_run_at = max(filter(None, ends), default=None)
    return CachedFigures(AuditFigures(reading, totals, last_run_at), now, expires_at)
