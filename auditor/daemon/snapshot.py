"""Keeps a copy of every audit's stored standing, for scrapes, pages and the API.

Each request surveys the database, which is quick and finds every open incident. Windows are slow
to read, so they have a thread of their own, in which they can't hold up a survey.
"""

import asyncio
import logging
import math
import time
from collections.abc import Callable, Collection, Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from auditor.daemon.events import Faults, log
from auditor.daemon.figures import CachedFigures, Lag, read_figures
from auditor.daemon.reload import LoadedConfig
from auditor.errors import StoreError
from auditor.ingest.audit import AnyAudit, LiveAudit
from auditor.replay.keeper import Keeper
from auditor.report.metrics import AuditFigures
from auditor.store.audits import StoredAudit
from auditor.store.database import Database
from auditor.store.dialect import clock_error_s
from auditor.store.outbox import Backlog, Mailbox, read_backlog
from auditor.store.survey import AuditOverview, read_overviews

THREADS = "standings"
_LONGEST_WAIT_S = 3
_FEW = 3
"""A request reads the routine changes itself if no more audits than this have any, or run."""
_HUNG_AFTER_S = 15
_LOOKS_BEFORE_LOGGING = 3
_MID_RUN_EVERY_S = 15
_SHARE_OF_A_CORE = 0.25
_SURVEY = ""
"""Stands for the survey among the names of the audits that can't be read."""


class _Survey(NamedTuple):
    audits: Mapping[str, tuple[AnyAudit, AuditOverview]]
    backlogs: Mapping[str, Backlog | None]
    ended: float
    clock_error_s: float


class Snapshot:
    def __init__(self, loaded: LoadedConfig, database: Database, faults: Faults) -> None:
        self._loaded = loaded
        self._database = database
        self._faults = faults
        self.keeper = Keeper(database)
        self._survey = _Survey({}, {}, -math.inf, 0)
        self._figures: dict[str, CachedFigures] = {}
        self._read_began: dict[str, float] = {}
        self._surveyor, self._reader = (ThreadPoolExecutor(1, THREADS) for _ in range(2))
        self._next_survey: Future[None] | None = None
        self._failing: set[str] = set()
        self._looks_down = 0

    @property
    def audits(self) -> dict[str, AuditFigures]:
        return {
            name: figures.as_of(audit, overview)
            for name, (audit, overview) in self._survey.audits.items()
            if (figures := self._figures.get(name))
        }

    @property
    def backlogs(self) -> Mapping[str, Backlog | None]:
        return self._survey.backlogs

    @property
    def database_up(self) -> bool:
        hung = time.monotonic() - self._survey.ended > _HUNG_AFTER_S
        return not (self._failing or self._database.writes_fail or hung)

    @property
    def rows(self) -> dict[str, StoredAudit]:
        return {name: overview.stored for name, (_, overview) in self._survey.audits.items()}

    def now(self) -> float:
        """Return the database's time, even while it is away. This machine's may be wrong."""
        return time.time() - self._survey.clock_error_s

    def read(self) -> None:
        """Read everything, in this thread. Raises StoreError if the database can't be read."""
        self._take_survey()
        for name, (audit, _) in self._survey.audits.items():
            if not isinstance(audit, LiveAudit):
                self.keeper.wait_for(audit)
            self._read(name)

    async def refresh(self, wanted: Collection[str] = ()) -> None:
        """Read what a request must see, and any change at all to the audits that are `wanted`.

        If the database is slow or away, the last snapshot stands: no open incident goes missing.
        """
        with suppress(TimeoutError):
            async with asyncio.timeout(_LONGEST_WAIT_S):
                await _outcome(self._start_survey())
                behind = self._behind(survey := self._survey)
                due = [name for name, lag in behind.items() if lag is Lag.URGENT or name in wanted]
                running = {
                    name for name, (_, overview) in survey.audits.items() if overview.running
                }
                if len((running | behind.keys()) - set(due)) <= _FEW:
                    due = list(behind)
                if due and _SURVEY not in self._failing:
                    await _outcome(self._reader.submit(self._read_each, due, survey))

    async def watch(self) -> None:
        """Start a survey, and log when the database has gone or is back. Call it every second."""
        # A database that hangs gives no error to log. Nor does one look prove an outage.
        looks_down = 0 if self.database_up else self._looks_down + 1
        if looks_down == _LOOKS_BEFORE_LOGGING:
            log("database_down", "the database fails or doesn't answer", logging.WARNING)
        elif not looks_down and self._looks_down >= _LOOKS_BEFORE_LOGGING:
            log("database_up", "the database is back")
        self._looks_down = looks_down
        self._start_survey()

    async def catch_up(self) -> None:
        """Read the figures that requests have left, on a bounded share of a core."""
        survey = self._survey
        for name, lag in self._behind(survey).items():
            recent = survey.ended - self._read_began.get(name, 0) < _MID_RUN_EVERY_S
            can_wait = lag is not Lag.URGENT and recent and survey.audits[name][1].running
            if not can_wait and _SURVEY not in self._failing:
                began = time.monotonic()
                cpu_s = await asyncio.wrap_future(
                    self._reader.submit(self._read_each, [name], survey)
                )
                await asyncio.sleep(max(0, began + cpu_s / _SHARE_OF_A_CORE - time.monotonic()))

    def close(self) -> None:
        for thread in (self._surveyor, self._reader):
            thread.shutdown(wait=False, cancel_futures=True)

    def _start_survey(self) -> Future[None]:
        # One that has begun may be from before an incident. One that hasn't can be shared.
        survey = self._next_survey
        if survey is None or survey.running() or survey.done():
            survey = self._next_survey = self._surveyor.submit(
                self._try, _SURVEY, self._take_survey
            )
        return survey

    def _take_survey(self) -> None:
        config, audits = self._loaded.config, self._loaded.audits
        mailboxes = {each.label: Mailbox.of(config, each.name) for each in config.settings.notify}
        with self._database.reading() as transaction:
            overviews = read_overviews(transaction)
            backlogs = {label: read_backlog(transaction, box) for label, box in mailboxes.items()}
            error_s = clock_error_s(transaction)
        found = {
            name: (audit, overviews.get(name, AuditOverview())) for name, audit in audits.items()
        }
        self._survey = _Survey(found, backlogs, time.monotonic(), error_s)
        for name in self._figures.copy().keys() - found.keys():
            del self._figures[name]
        self._failing &= {_SURVEY, *found}
        self.keeper.keep_only(found)

    def _behind(self, survey: _Survey) -> dict[str, Lag]:
        """Return the audits whose figures lag, with those read longest ago first."""
        now, behind = self.now(), {}
        for name, (audit, overview) in survey.audits.items():
            figures = self._figures.get(name)
            lag = figures.lag(audit, overview, now) if figures else Lag.URGENT
            if lag is not Lag.NONE or name in self._failing:
                behind[name] = lag
        return dict(sorted(behind.items(), key=lambda each: self._read_began.get(each[0], 0)))

    def _read_each(self, names: Iterable[str], survey: _Survey) -> float:
        """Read these audits' figures, and return the seconds of CPU that it took."""
        began = time.thread_time()
        for name in names:
            # Another request may have had it read while this one was in the queue.
            is_due = self._read_began.get(name, 0) < survey.ended
            audit = survey.audits[name][0]
            if is_due and (isinstance(audit, LiveAudit) or self.keeper.is_ready(audit)):
                self._try(name, partial(self._read, name))
        return time.thread_time() - began

    def _read(self, name: str) -> None:
        if surveyed := self._survey.audits.get(name):
            self._read_began[name] = time.monotonic()
            self._figures[name] = read_figures(self._database, surveyed[0], self.now(), self.keeper)

    def _try(self, name: str, read: Callable[[], None]) -> None:
        with self._faults.contained("reading the standings"), suppress(StoreError):
            read()
            self._failing.discard(name)
            return
        self._failing.add(name)


async def _outcome(work: Future[Any]) -> None:
    """Wait for the work. It goes on if this is cancelled, as others may be waiting for it."""
    await asyncio.wait([asyncio.wrap_future(work)])
