"""Runs `auditor worker`, which asks the batches of the runs that the broker names."""

import asyncio
import logging
import os
import signal
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from auditor import __version__
from auditor.daemon.broker import consume
from auditor.daemon.events import Faults, log
from auditor.daemon.reload import LoadedConfig
from auditor.daemon.startup import wait_for_database
from auditor.errors import InputError, StoreError
from auditor.ingest.audit import FINGERPRINT, LiveAudit
from auditor.ingest.intake import Intake
from auditor.ingest.sampling import check_sample
from auditor.replay.batch_work import work_on
from auditor.settings.config import Config
from auditor.settings.server_url import ServerUrl
from auditor.store.batches import Draw, read_draw
from auditor.store.database import Database
from auditor.store.spans import PastRun, read_run
from auditor.waiting import wait

_FOLLOW_EVERY_S = 1
_REPEAT_WARNING_S = 300
_FINISH_BATCHES_S, _SAVE_BATCHES_S = 20, 4


class _Worker:
    """Works on the batches of up to `most_runs` runs at once."""

    def __init__(
        self, loaded: LoadedConfig, database: Database, faults: Faults, most_runs: int
    ) -> None:
        self._loaded, self._database, self._faults = loaded, database, faults
        self._loop = asyncio.get_running_loop()
        self._room = threading.Semaphore(most_runs)
        self._runs: dict[int, tuple[asyncio.Task[None], asyncio.Event]] = {}
        self._finish = asyncio.Event()
        self._quiet_until: dict[tuple[str | None, str], float] = {}

    def on_run(self, run_id: int) -> None:
        """Join a run once there is room. The broker's thread calls this, and waits till then."""
        self._room.acquire()
        with suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(self._join, run_id)

    async def drain(self) -> None:
        self._finish.set()
        if not (tasks := [task for task, _ in self._runs.values()]):
            return
        await asyncio.wait(tasks, timeout=_FINISH_BATCHES_S)
        for _, stop in self._runs.values():
            stop.set()
        await asyncio.wait(tasks, timeout=_SAVE_BATCHES_S)

    def _join(self, run_id: int) -> None:
        if self._finish.is_set():
            return  # It keeps the room, so that few more messages are taken.
        if run_id in self._runs:
            self._room.release()
            return
        stop = asyncio.Event()
        self._runs[run_id] = asyncio.create_task(self._work(run_id, stop)), stop

    async def _work(self, run_id: int, stop: asyncio.Event) -> None:
        with self._faults.contained(f"working on run {run_id}"):
            try:
                if draw := await asyncio.to_thread(self._read, run_id):
                    await self._work_on(draw, stop)
                elif run := await asyncio.to_thread(self._read_run, run_id):
                    await self._check_sample(run)
            except (InputError, StoreError) as error:
                why = f"left a run to others: {error.summary}"
                self._warn("run_declined", run_id, None, why)
        del self._runs[run_id]
        self._room.release()

    def _warn(self, event: str, run_id: int, audit: str | None, message: str) -> None:
        """Log a warning, but not again for a while: a run is offered every few seconds."""
        if time.monotonic() >= self._quiet_until.get(key := (audit, message), 0):
            self._quiet_until[key] = time.monotonic() + _REPEAT_WARNING_S
            log(event, message, logging.WARNING, audit=audit, run=run_id)

    def _read(self, run_id: int) -> Draw | None:
        with self._database.reading() as transaction:
            return read_draw(transaction, run_id)

    def _read_run(self, run_id: int) -> PastRun | None:
        with self._database.reading() as transaction:
            return read_run(transaction, run_id)

    async def _check_sample(self, run: PastRun) -> None:
        """Run the costly checks on the answers that a live audit has drawn."""
        if run.fingerprint != FINGERPRINT:
            return
        audit = self._loaded.audits.get(run.audit)
        if not isinstance(audit, LiveAudit) or audit.checks_key != run.judge:
            raise InputError(
                f"the daemon's `{run.audit}` has other checks. Give this worker the same."
            )
        await check_sample(Intake(audit, self._database), self._finish, is_worker=True)

    async def _work_on(self, draw: Draw, stop: asyncio.Event) -> None:
        await self._loaded.read_fixes()  # Now, so that it has all that the draw was made with.
        audit = self._loaded.replayed(draw.audit)
        if not audit or audit.limits != draw.limits or not (queries := audit.drawn(draw)):
            raise InputError(
                f"the daemon's `{draw.audit}` has another config or hold-out. Give this worker "
                "the same."
            )
        warn = partial(self._warn, "run_warning", draw.run.id, audit.name)
        await work_on(
            audit,
            draw.run,
            queries,
            self._database,
            self._loaded.judges,
            stop=stop,
            finish=self._finish,
            warn=warn,
            name=f"the worker on {socket.gethostname()} (pid {os.getpid()})",
        )


async def work(
    config: Config,
    database: Database,
    broker: ServerUrl,
    most_runs: int,
    *,
    stop: asyncio.Event,
    on_ready: Callable[[], None],
) -> None:
    faults = Faults()
    loaded = LoadedConfig(config, faults, database, is_worker=True)
    asyncio.get_running_loop().add_signal_handler(signal.SIGHUP, loaded.force)
    await loaded.start()
    worker = _Worker(loaded, database, faults, most_runs)
    started = f"auditor {__version__} is taking batches from {broker}"
    on_ready()
    if await wait_for_database(partial(asyncio.to_thread, database.bring_up_to_date), stop):
        consume(broker, worker.on_run, lambda: log("started", started, pid=os.getpid()))
    while not stop.is_set():
        await loaded.refresh()
        await wait(stop, _FOLLOW_EVERY_S)
    log("stopping", f"stopping: batches under way get {_FINISH_BATCHES_S} s to finish")
    await worker.drain()
    await loaded.aclose()
    log("stopped", "stopped")
