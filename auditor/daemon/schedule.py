"""Runs each audit at its slots. APScheduler only wakes its task: the database says what is due."""

import asyncio
import logging
import math
import time
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial

from apscheduler.schedulers.asyncio import AsyncIOScheduler
from apscheduler.triggers.base import BaseTrigger

from auditor.daemon.events import Faults, log, log_notices
from auditor.daemon.reload import LiveConfig
from auditor.daemon.snapshot import Snapshot
from auditor.errors import InputError
from auditor.model import RunStatus
from auditor.notice import Notice
from auditor.replay.audit import Audit
from auditor.replay.run_log import RunLog
from auditor.replay.scheduled import Claim, Duty, NoRun, claim, perform
from auditor.settings.schedule import Schedule
from auditor.store.database import Transaction
from auditor.store.dialect import clock
from auditor.store.runs import status_of
from auditor.store.writing import write
from auditor.studies.memorization.scheduled import check_if_due
from auditor.waiting import wait

_LEASE_POLL_S = 3
# Timers stand still while a machine sleeps, and a pause can end at any time.
_LONGEST_SLEEP_S = 15
_BUSY_PASS_S, _LONGEST_WAIT_FOR_ROOM_S = 0.01, 1


async def wait_for_room() -> None:
    """While each pass of the event loop is slow, one more run would end no sooner.

    It would only slow the scrapes, and add to the latency that every trial measures.
    """
    deadline = time.monotonic() + _LONGEST_WAIT_FOR_ROOM_S
    while (started := time.monotonic()) < deadline:
        await asyncio.sleep(0)
        if time.monotonic() - started < _BUSY_PASS_S:
            return


class SlotTrigger(BaseTrigger):  # type: ignore[misc]
    """APScheduler's own intervals start from now, and its cron isn't cron."""

    def __init__(self, schedule: Schedule) -> None:
        self.schedule = schedule

    def get_next_fire_time(self, previous: datetime | None, now: datetime) -> datetime:
        return datetime.fromtimestamp(self.schedule.slot_after(now.timestamp()), UTC)


class _AuditTask:
    """One audit's task. A slot that falls during a run is taken when that run ends."""

    def __init__(self, name: str, owner: "Scheduler") -> None:
        self._name = name
        self._owner = owner
        self._due = asyncio.Event()
        self._stop_run = asyncio.Event()
        self._retired = False
        self._warned: set[str] = set()
        self.task = asyncio.create_task(self._work())

    async def wake(self) -> None:
        self._due.set()

    def retire(self) -> None:
        self._retired = True
        self._due.set()

    def interrupt(self) -> None:
        self._stop_run.set()

    async def _work(self) -> None:
        while not self._retired:
            self._due.clear()
            sleep_s: float = _LONGEST_SLEEP_S
            with self._owner.faults.contained(f"running {self._name}"):
                sleep_s = min(await self._run_if_due(), sleep_s)
            with self._owner.faults.contained(f"checking {self._name} for memorization"):
                await self._check_if_due()
            await wait(self._due, sleep_s)

    async def _run_if_due(self) -> float:
        """Gives the seconds until it should look again, unless it is woken."""
        loaded, database = self._owner.loaded, self._owner.duty.database
        await loaded.refresh()
        self._stop_run, started = asyncio.Event(), time.monotonic()

        def take(audit: Audit, transaction: Transaction) -> tuple[Claim | NoRun, float]:
            now = clock(transaction)
            next_slot_s = audit.settings.slots.slot_after(now) - now
            claimed = claim(transaction, audit, now, self._owner.seed, just_back=database.just_back)
            return claimed, time.monotonic() + next_slot_s

        def landed(transaction: Transaction, taken: tuple[Claim | NoRun, float]) -> bool:
            return isinstance(taken[0], Claim) and status_of(transaction, taken[0].run) is not None

        async with self._owner.turns:
            # Only now, as the config may have changed during a long wait for the turn.
            if self._retired or not (audit := self._current()):
                return math.inf
            # The timers go by this machine's clock, and the slots by the database's.
            claimed, next_slot = await write(
                database, partial(take, audit), math.inf, about=audit.name, landed=landed
            )
            if isinstance(claimed, Claim):
                await wait_for_room()
        if isinstance(claimed, NoRun):
            return _LEASE_POLL_S if claimed is NoRun.LEASED else next_slot - time.monotonic()
        seen = RunLog(self._stop_run)
        summary, notices = await perform(audit, claimed, seen, self._owner.duty)
        failure = f" ({summary.failure})" if summary.failure else ""
        log(
            "run_ended",
            f"run {summary.status}{failure}",
            logging.INFO if summary.status is RunStatus.FINISHED else logging.WARNING,
            audit=audit.name,
            run=claimed.run.id,
            trials=summary.trials,
            failed=summary.failed,
            seconds=round(time.monotonic() - started, 2),
        )
        for warning in set(seen.warnings()) - self._warned:
            log("run_warning", warning, logging.WARNING, audit=audit.name)
            self._warned.add(warning)
        await self._tell(notices)
        # Whoever has taken over a run that was interrupted may die too.
        return 0 if summary.status is RunStatus.INTERRUPTED else next_slot - time.monotonic()

    async def _check_if_due(self) -> None:
        if self._retired or not (audit := self._current()):
            return
        self._stop_run = asyncio.Event()  # The run before may have lost its lease.
        try:
            checked = await check_if_due(audit, RunLog(self._stop_run), self._owner.duty)
        except InputError as error:
            why = f"no check for memorization: {error.summary}"
            log("check_skipped", why, logging.WARNING, audit=audit.name)
            return
        if checked:
            found, notices = checked
            message = ": ".join(found.decide())
            level = logging.WARNING if found.blind else logging.INFO
            log("check_ended", message, level, audit=audit.name, remaining=found.remaining)
            await self._tell(notices)

    def _current(self) -> Audit | None:
        return self._owner.loaded.audits.get(self._name)

    async def _tell(self, notices: Sequence[Notice]) -> None:
        if notices:
            await self._owner.snapshot.refresh()  # Or it is missed, should the database go away.
        log_notices(notices)


class Scheduler:
    def __init__(
        self,
        loaded: LiveConfig,
        duty: Duty,
        snapshot: Snapshot,
        faults: Faults,
        *,
        seed: int | None,
    ) -> None:
        self.loaded = loaded
        self.duty = duty
        self.snapshot = snapshot
        self.faults = faults
        self.seed = seed
        self.turns = asyncio.Semaphore(2 * duty.database.driver.writers)
        """To claim a run. Were all audits to queue at once, leases would lapse behind them."""
        self._workers: dict[str, _AuditTask] = {}
        self._timers = AsyncIOScheduler(
            timezone=UTC,
            job_defaults={"coalesce": True, "max_instances": 100, "misfire_grace_time": None},
        )
        self._timers.start()

    def follow_config(self) -> None:
        audits = self.loaded.audits
        for job in self._timers.get_jobs():
            if job.id not in audits or job.trigger.schedule != audits[job.id].settings.slots:
                job.remove()
        for name, worker in list(self._workers.items()):
            if worker.task.done():
                del self._workers[name]
            elif name not in audits:
                worker.retire()
                worker.interrupt()
        for name, audit in audits.items():
            is_new = name not in self._workers
            if is_new:
                self._workers[name] = _AuditTask(name, self)
            if is_new or self._timers.get_job(name) is None:
                trigger = SlotTrigger(audit.settings.slots)
                self._timers.add_job(
                    self._workers[name].wake, trigger, id=name, replace_existing=True
                )

    async def drain(self, finish_s: float, save_s: float) -> None:
        """Runs under way get `finish_s` to end, and then `save_s` to save their trials."""
        self._timers.shutdown(wait=False)
        tasks = [worker.task for worker in self._workers.values()]
        for worker in self._workers.values():
            worker.retire()
        await asyncio.wait(tasks, timeout=finish_s)
        for worker in self._workers.values():
            worker.interrupt()
        _, stuck = await asyncio.wait(tasks, timeout=save_s)
        for task in stuck:
            task.cancel()
        if stuck:
            log("runs_abandoned", "runs were cut off before they were saved", logging.ERROR)
            await asyncio.wait(stuck)
