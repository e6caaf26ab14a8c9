"""Notices the audits whose slots pass with no assessed run, whatever the cause.

It works from memory, as the database may be what has failed.
"""

import logging
import time
from dataclasses import dataclass

from auditor.daemon.events import log
from auditor.daemon.reload import LoadedConfig
from auditor.daemon.snapshot import Snapshot
from auditor.settings.audits import BaseAuditSettings
from auditor.store.audits import StoredAudit

LEAST_PATIENCE_S = 20.0
"""Time for a replica to take a run over, however short the period."""
_MOST_PATIENCE_UNREAD_S = 300
"""With no history to go by, any number of slots may have passed already."""


@dataclass
class Pulse:
    """Counts one audit's slots since its last assessed run.

    It has stalled when the `blind_after`th has come, and its run has had a period in which to end.
    """

    is_stalled: bool = False
    was_found_late: bool = False
    """It had stalled before this daemon started, and has not run since."""
    _basis: object = None
    _since: float | None = None
    _next_slot: float = 0
    _slots_left: int = 0
    _overdue_from: float | None = None
    _is_late: bool = False
    _late_runs: int = 0

    @property
    def is_in_doubt(self) -> bool:
        """Whether it has yet to show that it runs: its history is unread, or ends in a stall."""
        return self.was_found_late or not self._since

    def update(
        self, settings: BaseAuditSettings, stored: StoredAudit, now: float, tick: float
    ) -> None:
        """Take in what is stored. `now` is the database's time, and `tick` a monotonic one."""
        # A time that lies ahead is from before the clock was set back.
        past = [at for at in (stored.last_run_at, stored.scheduled_since) if at and at <= now + 1]
        since = max([*past, stored.paused_until or 0]) or None
        is_first_reading = since and not self._since
        if since and self._since and since > self._since:
            self._late_runs = self._late_runs + 1 if self._is_late and since in past else 0
            self._is_late = self.was_found_late = False
        if (basis := (settings.slots, settings.blind_after, since)) != self._basis:
            self._basis, self._since, self._overdue_from = basis, since, None
            self._slots_left = settings.blind_after if since else 0
            self._next_slot = settings.slots.slot_after(since or now)
        patience_s = max(settings.mean_period_s, LEAST_PATIENCE_S)
        if not since:
            patience_s = min(patience_s, _MOST_PATIENCE_UNREAD_S)
        while self._slots_left and (slot := self._next_slot) <= now:
            self._slots_left, self._next_slot = (
                self._slots_left - 1,
                settings.slots.slot_after(slot),
            )
            if is_first_reading and not self._slots_left:
                self.was_found_late = now > slot + patience_s
        if self._slots_left:
            self._is_late = self.was_found_late = False
        elif self._overdue_from is None:
            self._overdue_from = tick
        elif tick - self._overdue_from >= patience_s:
            self._is_late = True
        # An audit whose every run is late would otherwise page for each of them.
        self.is_stalled = self._is_late or self._late_runs > 1


class Stalls:
    """Keeps the pulse of each audit in the config."""

    def __init__(self, loaded: LoadedConfig, snapshot: Snapshot) -> None:
        self.pulses: dict[str, Pulse] = {}
        self._loaded, self._snapshot = loaded, snapshot

    async def watch(self) -> None:
        """Update the pulses, and log each audit that stops or goes on. Call it every second."""
        self.pulses = {name: self.pulses.get(name) or Pulse() for name in self._loaded.audits}
        stored, now = self._snapshot.rows, self._snapshot.now()
        for name, audit in self._loaded.audits.items():
            was_stalled = (pulse := self.pulses[name]).is_stalled
            pulse.update(audit.settings, stored.get(name, StoredAudit()), now, time.monotonic())
            if pulse.is_stalled and not was_stalled:
                log(
                    "auditing_stopped", "slots pass with no run assessed", logging.ERROR, audit=name
                )
            elif was_stalled and not pulse.is_stalled:
                log("auditing_resumed", "auditing goes on", audit=name)
