"""Keeps what `explain` finds of the incidents that people look at, and works it out aside."""

import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field

from auditor.errors import StoreError
from auditor.ingest.audit import AnyAudit, LiveAudit
from auditor.replay.audit import Audit
from auditor.replay.base import BaseAudit
from auditor.store.browse import StoredIncident
from auditor.store.database import Database
from auditor.studies.explain.digest import Digest, digest
from auditor.studies.explain.question import ExplainOptions, is_a_change
from auditor.studies.explain.search import LostPastError, explain

MOST_KEPT = 32
MOST_ROWS = 20_000
"""`explain` reads a hold-out's trials several times over, which the daemon has no memory for."""
FIRST_WAIT_S = 0.3
FRESH_S, FRESH_ONCE_CLOSED_S = 30, 300
QUOTES_KEPT_S = 55
"""From when they were read: their text may have been forgotten a moment later."""
_REST_PER_S_OF_WORK = 10

_GONE = "This audit has left the config, so there is nothing to compare its answers under."
_OTHER_KIND = "This audit has changed between live and replayed since, so it can't be compared."
_NO_CHANGE = (
    "This is a gap between exposed and reserved queries, with no change in time to explain."
)
_TOO_LARGE = "This hold-out is too large to compare within the daemon. Run the command below."
_NO_HISTORY = "No stored run or answer is there to compare."
_LOST = "What came before this incident is gone: {}."
_DATABASE_AWAY = "The database couldn't be read for this. It will be tried again."
_BUG = "An internal error stopped the comparison. The daemon's log says where."


@dataclass
class _Entry:
    found: Digest | str | None = None
    closed_at: float | None = None
    fresh_until: float = 0
    job: tuple[StoredIncident, AnyAudit] | None = None
    """It is waiting its turn, or under way."""
    done: threading.Event = field(default_factory=threading.Event)


class Explanations:
    """One thread explains one incident at a time, and only those that are being asked about."""

    def __init__(
        self, database: Database, contained: Callable[[str], AbstractContextManager[None]]
    ) -> None:
        self._database, self._contained = database, contained
        self._entries: dict[str, _Entry] = {}
        """By key, the least recently wanted first."""
        self._lock, self._is_working = threading.Lock(), False

    def of(self, record: StoredIncident, audit: BaseAudit | None) -> Digest | str | None:
        """Return the latest findings, or why there are none, or None while the first are made."""
        if not isinstance(audit, Audit | LiveAudit):
            return _GONE
        if reason := _why_not(record, audit):
            return reason
        with self._lock:
            known = self._entries.pop(key := record.opening.key, None)
            entry = self._entries[key] = known or _Entry()
            if len(self._entries) > MOST_KEPT:
                del self._entries[next(iter(self._entries))]
            is_stale = entry.closed_at != record.closed_at or time.monotonic() >= entry.fresh_until
            if is_stale and not entry.job:
                entry.job, entry.closed_at = (record, audit), record.closed_at
                if not self._is_working:
                    # The daemon must be able to stop without waiting for it.
                    threading.Thread(target=self._work, name="explain", daemon=True).start()
                    self._is_working = True
        if not known:
            entry.done.wait(FIRST_WAIT_S)
        return entry.found

    def _work(self) -> None:
        while True:
            with self._lock:
                due = [(each, each.job) for each in self._entries.values() if each.job]
                if not due:
                    self._is_working = False
                    return
            entry, job = min(due, key=lambda each: each[0].found is not None)
            self._refresh(entry, *job)

    def _refresh(self, entry: _Entry, record: StoredIncident, audit: AnyAudit) -> None:
        began = time.monotonic()
        found: Digest | str = _BUG
        with self._contained("explaining an incident"):
            found = self._explain(record, audit)
        took_s = time.monotonic() - began
        is_settled = record.closed_at and isinstance(found, Digest) and not found.quotes
        fresh_s = max(FRESH_ONCE_CLOSED_S if is_settled else FRESH_S, took_s * _REST_PER_S_OF_WORK)
        if isinstance(found, Digest) and took_s >= QUOTES_KEPT_S:
            found = found._replace(quotes=None)
        with self._lock:
            entry.found, entry.fresh_until, entry.job = found, began + fresh_s, None
        entry.done.set()
        if isinstance(found, Digest) and found.quotes:
            timer = threading.Timer(QUOTES_KEPT_S - took_s, self._unquote, (entry, found))
            timer.daemon = True
            timer.start()

    def _unquote(self, entry: _Entry, found: Digest) -> None:
        with self._lock:
            if entry.found is found:
                entry.found = found._replace(quotes=None)

    def _explain(self, record: StoredIncident, audit: AnyAudit) -> Digest | str:
        now = time.time()
        try:
            found = explain(audit, self._database, ExplainOptions(record.opening.key))
        except LostPastError as error:
            return _LOST.format(error.loss)
        except StoreError:
            return _DATABASE_AWAY
        return digest(found, now) if found.incident else _NO_HISTORY


def _why_not(record: StoredIncident, audit: AnyAudit) -> str | None:
    if record.opening.live != isinstance(audit, LiveAudit):
        return _OTHER_KIND
    if not is_a_change(record):
        return _NO_CHANGE
    return _TOO_LARGE if isinstance(audit, Audit) and len(audit.queries) > MOST_ROWS else None
