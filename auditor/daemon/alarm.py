"""Decides what one notifier is told when auditing stops or goes on. None of it is stored.

A daemon that starts after a gap, or had to wait for its database, sends the resolution once
auditing goes on, in case the one before it had paged. So a resolution may come with no page before
it. Nothing resolves a page whose key has changed with the config's path or the database.
"""

import json
import socket
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256

from auditor.daemon.snapshot import Snapshot
from auditor.daemon.stalls import Stalls
from auditor.model import IncidentKind
from auditor.notice import WHOLE_DAEMON, Notice
from auditor.notifiers import NOTIFIERS
from auditor.printable import timestamp
from auditor.settings.config import Config
from auditor.settings.notifiers import NotifierSettings
from auditor.store.database import Location
from auditor.store.outbox import REPEAT_RESOLVED_FOR_S

_AUDITS_NAMED = 5
_TELL_AGAIN_AFTER_S = 300


@dataclass(kw_only=True)
class AlarmSource:
    """What a daemon's alarms know of it."""

    stalls: Stalls
    location: Location
    own_url: str
    snapshot: Snapshot
    had_to_wait: bool = False
    inherited: set[str] = field(default_factory=set)
    """The notifiers with which an earlier daemon may have left the incident open."""

    def inherit(self, config: Config) -> None:
        """Work out `inherited`. Call it once the history has been read, and before any run."""
        late = [
            n for n, pulse in self.stalls.pulses.items() if pulse.was_found_late or self.had_to_wait
        ]
        self.inherited = {
            each.name
            for each in config.settings.notify
            if any(each.match.covers(IncidentKind.BLIND, name) for name in late)
        }


class Alarm:
    """Gives a notifier one incident for all the stalled audits that it matches."""

    def __init__(self, source: AlarmSource) -> None:
        self._source = source
        self._unsent: list[Notice] = []
        self._latest: Notice | None = None
        self._told: set[str] = set()
        """The audits named in the incident that is open."""
        self._written_at = self._sent_at = 0.0

    def due(self, config: Config, settings: NotifierSettings) -> tuple[Notice, bool] | None:
        """Return the notice to send now, if any, and whether it is a repeat."""
        self._follow(config, settings)
        if self._unsent:
            return self._unsent[0], False
        every_s, now = NOTIFIERS[settings.type].repeat_every_s, time.monotonic()
        if not (self._latest and every_s and now - self._sent_at > every_s):
            return None
        is_current = self._told or now - self._written_at < REPEAT_RESOLVED_FOR_S
        return (self._latest, True) if is_current else None

    def delivered(self) -> None:
        """Note that the notice which was due has been accepted."""
        self._unsent, self._sent_at = self._unsent[1:], time.monotonic()

    def _follow(self, config: Config, settings: NotifierSettings) -> None:
        pulses = {
            name: pulse
            for name, pulse in self._source.stalls.pulses.items()
            if name in config.settings.audits and settings.match.covers(IncidentKind.BLIND, name)
        }
        stalled = [name for name, pulse in pulses.items() if pulse.is_stalled]
        in_doubt = any(pulse.is_in_doubt for pulse in pulses.values())
        may_be_open = bool(pulses) and settings.name in self._source.inherited
        is_old = time.monotonic() - self._written_at > _TELL_AGAIN_AFTER_S
        # One audit that is stuck must not hide that the others have stopped too.
        if stalled and (not self._told or (is_old and not self._told.issuperset(stalled))):
            notice = self._opening(config, settings, list(pulses), stalled)
            if self._told and self._latest:  # To a receiver, it must stay the same incident.
                notice = replace(self._latest, summary=notice.summary, reason=notice.reason)
            self._told, self._unsent = set(stalled), [notice]
        elif (self._told or may_be_open) and not (stalled or in_doubt):
            notice = replace(
                self._latest or self._opening(config, settings, list(pulses), ()),
                status="resolved",
                closed_at=timestamp(self._source.snapshot.now()),
                summary="Auditing goes on",
                reason="No audit is behind its schedule now, unless it is paused or was removed.",
            )
            self._told, self._unsent = set(), [*self._unsent, notice]
        else:
            return
        self._latest, self._written_at = notice, time.monotonic()
        self._source.inherited.discard(settings.name)

    def _opening(
        self,
        config: Config,
        settings: NotifierSettings,
        matched: Sequence[str],
        stalled: Sequence[str],
    ) -> Notice:
        source, top = self._source, config.settings
        # Replicas and restarts must arrive at one key, with no database to agree in.
        whose = [config.owner, str(source.location), sorted(settings.match.audit or ())]
        more = len(stalled) - _AUDITS_NAMED
        which = ", ".join(stalled[:_AUDITS_NAMED]) + (f" and {more:,} more" if more > 0 else "")
        cause = (
            "Runs take too long, or fail within auditor."
            if source.snapshot.database_up
            else "The database can't be used: it may be down, full, locked or hanging."
        )
        first, *others = (top.audits[name] for name in matched)
        return Notice(
            status="firing",
            kind=IncidentKind.BLIND,
            key=sha256(json.dumps(whose).encode()).hexdigest()[:32],
            audit=WHOLE_DAEMON,
            summary=f"Auditing has stopped for {which}",
            reason=f"No run is being assessed, so wrong answers would page nobody. {cause} "
            f"The log of the daemon on {socket.gethostname()} says more.",
            opened_at=timestamp(source.snapshot.now()),
            link=f"{(top.external_url or source.own_url).rstrip('/')}/api/v1/status",
            runbook=first.runbook if all(o.runbook == first.runbook for o in others) else None,
            labels={
                name: value
                for name, value in first.labels.items()
                if all(other.labels.get(name) == value for other in others)
            },
        )
