"""The stored standings, for scrapes, pages and the API.

Each request surveys the database, which is quick and finds every open incident. Windows are slow
to read, so they have a thread of their own, in which they can't hold up a survey.
"""

import asyncio
import logging
import time
from collections.abc import Callable, Collection, Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from auditor.daemon.events import Faults, log
from auditor.daemon.figures import Figures, Lag, read_figures
from auditor.daemon.reload import LiveConfig
from auditor.errors import StoreError
from auditor.replay.audit import Audit
from auditor.replay.status import Reading
from auditor.report.metrics import AuditSeries
from auditor.store.database import Database
from auditor.store.outbox import Backlog, Mailbox, read_backlog
from auditor.store.survey import AuditOverview, read_overviews

THREADS = "standings"
_LONGEST_WAIT_S = 3
_FEW = 3
"""A request reads the routine changes itself if no more audits than this have any, or run."""
_SURVEY_EVERY_S = 1
_HUNG_AFTER_S = 15
_LOOKS_BEFORE_LOGGING = 3
_MID_RUN_EVERY_S = 15
_TURN_S, _SHARE_OF_A_CORE = 0.05, 0.25
_SURVEY = ""
"""Stands for it among the names of the audits that can't be read."""


class _Survey(NamedTuple):
    audits: Mapping[str, tuple[Audit, AuditOverview]]
    backlogs: Mapping[str, Backlog | None]
    ended: float


class Snapshot:
    def __init__(self, live: LiveConfig, database: Database, faults: Faults) -> None:
        self._live = live
        self._database = database
        self._faults = faults
        self._survey = _Survey({}, {}, 0)
        self._figures: dict[str, Figures] = {}
        self._read_began: dict[str, float] = {}
        self._surveyor, self._reader = (ThreadPoolExecutor(1, THREADS) for _ in range(2))
        self._next_survey: Future[None] | None = None
        self._failing: set[str] = set()

    @property
    def audits(self) -> dict[str, tuple[Reading, AuditSeries]]:
        return {
            name: (figures.as_of(audit, overview), figures.series)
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

    def read(self) -> None:
        """All of it, in this thread."""
        self._take_survey()
        for name in self._survey.audits:
            self._read(name)

    async def refresh(self, wanted: Collection[str] = ()) -> None:
        """If the database is slow or away, the last snapshot stands: no open page goes missing.

        Any change to the audits that are `wanted` is read, routine or not.
        """
        with suppress(TimeoutError):
            async with asyncio.timeout(_LONGEST_WAIT_S):
                await self._survey_anew()
                behind = self._behind(survey := self._survey)
                due = [name for name, lag in behind.items() if lag is Lag.URGENT or name in wanted]
                running = {
                    name for name, (_, overview) in survey.audits.items() if overview.running
                }
                if len((running | behind.keys()) - set(due)) <= _FEW:
                    due = list(behind)
                if due and _SURVEY not in self._failing:
                    await _outcome(self._reader.submit(self._read_each, due, survey))

    async def follow(self) -> None:
        """Reads what requests have left, on a bounded share of a core, until it is cancelled."""
        while True:
            await asyncio.sleep(_SURVEY_EVERY_S)
            with self._faults.contained("following the standings"):
                await self._survey_anew()
                await self._catch_up(self._survey)

    async def log_outages(self) -> None:
        """A database that hangs gives no error to log. Nor does one look prove an outage."""
        looks_down = 0
        while True:
            await asyncio.sleep(_SURVEY_EVERY_S)
            if not self.database_up:
                if (looks_down := looks_down + 1) == _LOOKS_BEFORE_LOGGING:
                    log("database_down", "the database fails or doesn't answer", logging.WARNING)
                continue
            if looks_down >= _LOOKS_BEFORE_LOGGING:
                log("database_up", "the database is back")
            looks_down = 0

    def close(self) -> None:
        for thread in (self._surveyor, self._reader):
            thread.shutdown(wait=False, cancel_futures=True)

    async def _catch_up(self, survey: _Survey) -> None:
        def can_wait(name: str) -> bool:
            recent = survey.ended - self._read_began.get(name, 0) < _MID_RUN_EVERY_S
            return recent and survey.audits[name][1].running

        left = [
            name
            for name, lag in self._behind(survey).items()
            if lag is Lag.URGENT or not can_wait(name)
        ]

        def take_turn() -> float:
            started, cpu_s = time.monotonic(), time.thread_time()
            while left and time.monotonic() - started < _TURN_S:
                self._read_each([left.pop(0)], survey)
            return started + (time.thread_time() - cpu_s) / _SHARE_OF_A_CORE

        while left and _SURVEY not in self._failing:
            rest_until = await asyncio.wrap_future(self._reader.submit(take_turn))
            await asyncio.sleep(max(0, rest_until - time.monotonic()))
            if time.monotonic() - self._survey.ended > _SURVEY_EVERY_S:
                await self._survey_anew()

    async def _survey_anew(self) -> None:
        # One that has begun may be from before an incident. One that hasn't can be shared.
        survey = self._next_survey
        if survey is None or survey.running() or survey.done():
            survey = self._surveyor.submit(self._try, _SURVEY, self._take_survey)
            self._next_survey = survey
        await _outcome(survey)

    def _take_survey(self) -> None:
        config, audits = self._live.config, self._live.audits
        mailboxes = (Mailbox.of(config, each.name) for each in config.settings.notify)
        with self._database.reading() as transaction:
            overviews = read_overviews(transaction)
            backlogs = {box.notifier: read_backlog(transaction, box) for box in mailboxes}
        found = {
            name: (audit, overviews.get(name, AuditOverview())) for name, audit in audits.items()
        }
        self._survey = _Survey(found, backlogs, time.monotonic())
        for name in self._figures.copy().keys() - found.keys():
            del self._figures[name]
        self._failing &= {_SURVEY, *found}

    def _behind(self, survey: _Survey) -> dict[str, Lag]:
        """Those that were read longest ago come first."""
        now, behind = time.time(), {}
        for name, (audit, overview) in survey.audits.items():
            figures = self._figures.get(name)
            lag = figures.lag(audit, overview, now) if figures else Lag.URGENT
            if lag is not Lag.NONE or name in self._failing:
                behind[name] = lag
        return dict(sorted(behind.items(), key=lambda each: self._read_began.get(each[0], 0)))

    def _read_each(self, names: Iterable[str], survey: _Survey) -> None:
        for name in names:
            # Another request may have had it read while this one was in the queue.
            if self._read_began.get(name, 0) < survey.ended:
                self._try(name, partial(self._read, name))

    def _read(self, name: str) -> None:
        if surveyed := self._survey.audits.get(name):
            self._read_began[name] = time.monotonic()
            self._figures[name] = read_figures(self._database, surveyed[0])

    def _try(self, name: str, read: Callable[[], None]) -> None:
        with self._faults.contained("reading the standings"), suppress(StoreError):
            read()
            self._failing.discard(name)
            return
        self._failing.add(name)


async def _outcome(work: Future[None]) -> None:
    """The work goes on if this is cancelled, as others may be waiting for it."""
    await asyncio.wait([asyncio.wrap_future(work)])
