"""Runs each audit at its slots.

Each audit has one APScheduler job, and nothing else starts a *look*: a claim of whatever run the
database says is due, that run, and a check for memorization if one is due too. The job fires at
the audit's slots, and is brought forward when a look is needed sooner.
"""

import asyncio
import logging
import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from apscheduler.job import Job
from apscheduler.schedulers.asyncio import AsyncIOScheduler
from apscheduler.triggers.base import BaseTrigger

from auditor.daemon.events import Faults, log, log_notices
from auditor.daemon.reload import LoadedConfig
from auditor.daemon.snapshot import Snapshot
from auditor.daemon.traffic import Traffic
from auditor.errors import AuditorError, InputError
from auditor.model import RunStatus
from auditor.notice import Notice
from auditor.replay.audit import Audit
from auditor.replay.rejudging import judge_again, judges_firsts_again
from auditor.replay.run_log import RunLog
from auditor.replay.scheduled import Claim, Duty, NoRun, claim, perform
from auditor.settings.schedule import Schedule
from auditor.store.database import Transaction
from auditor.store.dialect import clock
from auditor.store.runs import status_of
from auditor.store.writing import write
from auditor.studies.memorization.scheduled import check_if_due

LEASE_POLL_S = 3
"""How often an audit is looked at while another process holds its run."""
LOOK_EVERY_S = 15
"""The longest wait: timers stand still while a machine sleeps, and a pause can end at any time."""
_BUSY_PASS_S, _LONGEST_WAIT_FOR_ROOM_S = 0.01, 1
_LONGEST_JUDGING_S = 60


class SlotTrigger(BaseTrigger):  # type: ignore[misc]
    """Fires at a schedule's slots. APScheduler's intervals start from now, and its cron differs."""

    def __init__(self, schedule: Schedule) -> None:
        self.schedule = schedule

    def get_next_fire_time(self, previous: datetime | None, now: datetime) -> datetime:
        return datetime.fromtimestamp(self.schedule.slot_after(now.timestamp()), UTC)


@dataclass
class _AuditJob:
    """Holds one audit's APScheduler job, and the look that is under way, if any."""

    timer: Job
    look: asyncio.Task[None] | None = None
    next_look_at: float = math.inf
    """When the look after this one is needed, on the monotonic clock."""
    stop: asyncio.Event = field(default_factory=asyncio.Event)
    warned: set[str] = field(default_factory=set)
    caught_up_with: str | None = None
    """The judge that was shown the stored answers since the last run. Others may store more."""

    def look_again_in(self, seconds: float) -> None:
        self.next_look_at = min(self.next_look_at, time.monotonic() + seconds)

    def set_timer(self) -> None:
        self.fire_within(min(self.next_look_at - time.monotonic(), LOOK_EVERY_S))

    def fire_within(self, seconds: float) -> None:
        at = datetime.now(UTC) + timedelta(seconds=seconds)
        if at < self.timer.next_run_time:
            self.timer.modify(next_run_time=at)


class Scheduler:
    """Starts the runs of the config's audits, one at a time for each audit."""

    def __init__(
        self,
        loaded: LoadedConfig,
        duty: Duty,
        traffic: Traffic,
        snapshot: Snapshot,
        faults: Faults,
        *,
        seed: int | None,
    ) -> None:
        self._loaded, self._duty, self._snapshot, self._faults = loaded, duty, snapshot, faults
        self._traffic, self._seed = traffic, seed
        # Were all audits to queue for a claim at once, leases would lapse behind them.
        self._turns = asyncio.Semaphore(2 * duty.database.driver.writers)
        self._jobs: dict[str, _AuditJob] = {}
        self._draining = False
        # No firing may be skipped: neither a late one, nor one on the heels of the last.
        defaults = {"misfire_grace_time": None, "max_instances": 100}
        self._timers = AsyncIOScheduler(timezone=UTC, job_defaults=defaults)
        self._timers.start()

    def follow_config(self) -> None:
        """Add, change and remove jobs to match the config. Call it every second or so."""
        audits = self._loaded.audits
        for name in self._jobs.keys() - audits.keys():
            self._jobs[name].stop.set()
            if not self._jobs[name].look:
                self._jobs.pop(name).timer.remove()
        for name, audit in audits.items():
            trigger = SlotTrigger(audit.settings.slots)
            if not (job := self._jobs.get(name)):
                self._jobs[name] = _AuditJob(self._timers.add_job(self._fire, trigger, [name]))
                self._jobs[name].fire_within(0)
                continue
            if job.timer.trigger.schedule != trigger.schedule:
                job.timer.reschedule(trigger)
                job.set_timer()
            if not job.look:
                # APScheduler goes by the wall clock, and would sit out all that it is set back by.
                job.fire_within(LOOK_EVERY_S)

    async def drain(self, finish_s: float, save_s: float) -> None:
        """Stop. Runs under way get `finish_s` to end, and then `save_s` to save their trials."""
        self._draining = True
        self._timers.pause()
        if looks := [job.look for job in self._jobs.values() if job.look]:
            await asyncio.wait(looks, timeout=finish_s)
            for job in self._jobs.values():
                job.stop.set()
            _, stuck = await asyncio.wait(looks, timeout=save_s)
            for look in stuck:
                look.cancel()
            if stuck:
                log("runs_abandoned", "runs were cut off before they were saved", logging.ERROR)
                await asyncio.wait(stuck)
        self._timers.shutdown(wait=False)

    def _current(self, name: str) -> Audit | None:
        """Return the audit as it now is, or None if nothing more of it may be asked."""
        return None if self._draining else self._loaded.replayed(name)

    async def _fire(self, name: str) -> None:
        """Start a look. A slot that falls during one is taken when that one ends."""
        if not self._draining and name in self._loaded.audits and (job := self._jobs.get(name)):
            if job.look:
                job.look_again_in(0)
            else:
                job.next_look_at = math.inf
                job.look = asyncio.create_task(self._look(name, job))

    async def _look(self, name: str, job: _AuditJob) -> None:
        try:
            with self._faults.contained(f"assessing {name}"):
                await self._assess_if_due(name, job)
            with self._faults.contained(f"judging the stored answers of {name}"):
                await self._judge_again(name, job)
            with self._faults.contained(f"running {name}"):
                await self._run_if_due(name, job)
            with self._faults.contained(f"checking {name} for memorization"):
                await self._check_if_due(name, job)
        finally:
            job.look = None
        job.set_timer()

    async def _assess_if_due(self, name: str, job: _AuditJob) -> None:
        await self._loaded.refresh()
        if name not in self._traffic.intakes():
            return
        started = time.monotonic()
        made, wait_s = await self._traffic.assess(name, self._duty.own_url)
        job.look_again_in(wait_s)
        if made:
            run, summary = made.run_id, made.summary
            seconds = round(time.monotonic() - started, 2)
            log(
                "run_ended",
                "run finished",
                audit=name,
                run=run,
                trials=summary.trials,
                failed=summary.failed,
                seconds=seconds,
            )
            await self._report(made.notices)

    async def _judge_again(self, name: str, job: _AuditJob) -> None:
        """Show the judge the stored answers that it hasn't seen, as far as a slot allows."""
        await self._loaded.refresh()
        if not (audit := self._current(name)) or job.caught_up_with == audit.judge_key:
            return

        def on_progress(done: int, total: int) -> None:
            if not done:
                log("judging_again", "the judge has changed", audit=name, answers=total)

        job.stop, job.caught_up_with = asyncio.Event(), audit.judge_key
        window = await self._duty.keeper.catch_up(lambda: audit)
        if window and not window.has_unseen(firsts=judges_firsts_again(audit)):
            return
        within_s = min(audit.settings.mean_period_s / 4, _LONGEST_JUDGING_S)
        try:
            if not await judge_again(
                audit,
                self._duty.database,
                self._duty.judges,
                on_progress=on_progress,
                stop=job.stop,
                within_s=within_s,
            ):
                job.caught_up_with = None
                job.look_again_in(0)
        except AuditorError as error:
            said = f"stored answers keep an earlier judge's verdicts for now: {error.summary}"
            log("judging_failed", said, logging.WARNING, audit=name)

    async def _run_if_due(self, name: str, job: _AuditJob) -> None:
        await self._loaded.refresh()
        job.stop, started = asyncio.Event(), time.monotonic()
        with self._faults.contained(f"reading the window of {name}"):
            await self._duty.keeper.catch_up(lambda: self._current(name))
        async with self._turns:
            # Only now, as the config may have changed during a long wait for the turn.
            if not (audit := self._current(name)):
                return
            claimed, next_slot_at = await self._claim(audit)
            if isinstance(claimed, Claim):
                await _wait_for_room()
        job.look_again_in(next_slot_at - time.monotonic())
        if claimed is NoRun.LEASED:
            job.look_again_in(LEASE_POLL_S)
        if isinstance(claimed, NoRun):
            return
        run_log, job.caught_up_with = RunLog(job.stop), None
        summary, notices = await perform(audit, claimed, run_log, self._duty)
        if summary.status is RunStatus.INTERRUPTED:
            job.look_again_in(0)  # Whoever has taken the run over may die too.
        failure = f" ({summary.failure})" if summary.failure else ""
        log(
            "run_ended",
            f"run {summary.status}{failure}",
            logging.INFO if summary.status is RunStatus.FINISHED else logging.WARNING,
            audit=name,
            run=claimed.run.id,
            trials=summary.trials,
            failed=summary.failed,
            seconds=round(time.monotonic() - started, 2),
        )
        for warning in set(run_log.warnings()) - job.warned:
            log("run_warning", warning, logging.WARNING, audit=name)
            job.warned.add(warning)
        await self._report(notices)

    async def _claim(self, audit: Audit) -> tuple[Claim | NoRun, float]:
        """Claim the run that is due. Also return the next slot's time on the monotonic clock."""
        database = self._duty.database

        def take(transaction: Transaction) -> tuple[Claim | NoRun, float]:
            # The timers go by this machine's clock, and the slots by the database's.
            now = clock(transaction)
            next_slot_at = time.monotonic() + audit.settings.slots.slot_after(now) - now
            kept, just_back = self._duty.keeper.last(audit.name), database.just_back
            claimed = claim(transaction, audit, now, self._seed, just_back=just_back, kept=kept)
            return claimed, next_slot_at

        def landed(transaction: Transaction, taken: tuple[Claim | NoRun, float]) -> bool:
            return isinstance(taken[0], Claim) and status_of(transaction, taken[0].run) is not None

        return await write(database, take, math.inf, about=audit.name, landed=landed)

    async def _check_if_due(self, name: str, job: _AuditJob) -> None:
        if not (audit := self._current(name)):
            return
        job.stop = asyncio.Event()  # The run before may have lost its lease.
        try:
            checked = await check_if_due(audit, RunLog(job.stop), self._duty)
        except InputError as error:
            why = f"no check for memorization: {error.summary}"
            log("check_skipped", why, logging.WARNING, audit=name)
            return
        if checked:
            found, notices = checked
            message = ": ".join(found.decide())
            level = logging.WARNING if found.blind else logging.INFO
            log("check_ended", message, level, audit=name, remaining=found.remaining)
            await self._report(notices)

    async def _report(self, notices: Sequence[Notice]) -> None:
        """Log these notices, once scrapes will show them even if the database goes away."""
        if notices:
            await self._snapshot.refresh()
        log_notices(notices)


async def _wait_for_room() -> None:
    """Wait, for a second at most, until a pass of the event loop is quick.

    While passes are slow, one more run would end no sooner. It would only slow the scrapes, and
    add to the latency that every trial measures.
    """
    deadline = time.monotonic() + _LONGEST_WAIT_FOR_ROOM_S
    while (started := time.monotonic()) < deadline:
        await asyncio.sleep(0)
        if time.monotonic() - started < _BUSY_PASS_S:
            return
