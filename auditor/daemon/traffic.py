"""Does what live audits need between requests: runs, costly checks, traces and old text."""

import asyncio
import math
import time
from collections.abc import Mapping
from contextlib import suppress

from auditor.daemon.events import Faults, log
from auditor.daemon.reload import LoadedConfig
from auditor.errors import StoreError
from auditor.ingest.assessing import Assessed, assess
from auditor.ingest.audit import LiveAudit
from auditor.ingest.expiry import expire
from auditor.ingest.intake import Intake
from auditor.ingest.sampling import check_sample, waiting_jobs
from auditor.replay.batches import Broker
from auditor.store.database import Database, Transaction
from auditor.store.dialect import clock
from auditor.store.live import pieces
from auditor.store.writing import write

_WAIT_FOR_WORKERS_S, _LOOK_EVERY_S = 3, 0.2
_EXPIRE_EVERY_S = 60
_LONGEST_GAP_S = 10


class Traffic:
    def __init__(
        self, loaded: LoadedConfig, database: Database, faults: Faults, broker: Broker | None = None
    ) -> None:
        self._loaded, self._database, self._faults, self._broker = loaded, database, faults, broker
        self._audits: object = None
        self._intakes: dict[str, Intake] = {}
        self._checking: dict[str, asyncio.Task[None]] = {}
        self._stop = asyncio.Event()
        self._expired_at = self._looked_at = self._steady_since = -math.inf

    def intakes(self) -> Mapping[str, Intake]:
        """Return the intake of each live audit in the config as it now is."""
        if (audits := self._loaded.audits) is not self._audits:
            own = (each for each in audits.values() if isinstance(each, LiveAudit))
            self._audits, self._intakes = audits, {a.name: Intake(a, self._database) for a in own}
        return self._intakes

    async def assess(self, name: str, own_url: str) -> tuple[Assessed | None, float]:
        """Make the run that is due. Also return the seconds until the next is."""

        def run(transaction: Transaction) -> tuple[Assessed | None, float]:
            # Only now, as the config may have changed during a wait for the database.
            if not isinstance(audit := self._loaded.audits.get(name), LiveAudit):
                return None, math.inf
            made = assess(transaction, audit, now := clock(transaction), own_url)
            if made and made.is_behind:
                return made, 0
            return made, audit.settings.slots.slot_after(now) - clock(transaction)

        made, wait_s = await write(self._database, run, math.inf, about=name)
        intake, task = self.intakes().get(name), self._checking.get(name)
        if made and intake and intake.audit.costly_checks and (not task or task.done()):
            self._checking[name] = asyncio.create_task(self._have_checked(intake, made.run_id))
        return made, wait_s

    async def end_traces(self) -> None:
        """Take the traces that will never be whole as they are. Call it every second."""

        def any_waits() -> bool:
            with self._database.reading() as transaction:
                return pieces.has_pieces(transaction)

        began, is_steady = time.monotonic(), not self._database.just_back
        if not is_steady or began - self._looked_at > _LONGEST_GAP_S:
            self._steady_since = began
        with suppress(StoreError):  # The snapshot logs it.
            is_due = await asyncio.to_thread(any_waits) if self.intakes() else False
            # While this daemon or its database was away, senders could not bring the rest.
            if is_due and began - self._steady_since >= pieces.QUIET_AFTER_ROOT_S:
                from auditor.ingest.traces import end_overdue

                for intake in self.intakes().values():
                    while await end_overdue(intake):
                        pass
                began = time.monotonic()
            self._looked_at = began

    async def expire(self) -> None:
        """Delete the text and the answers that are past their time. Call it every second."""
        audits = self._loaded.config.settings.live.values()
        every_s = min([_EXPIRE_EVERY_S, *(each.live.keep_text for each in audits)])
        if self._loaded.is_waiting or time.monotonic() - self._expired_at < every_s:
            return
        self._expired_at = time.monotonic()
        with suppress(StoreError):
            async for name, what, number in expire(self._database, lambda: self._loaded.config):
                log("live_expired", f"{name}: dropped {what}", audit=name, number=number)

    async def aclose(self) -> None:
        """Stop checking. What was in hand is free for others once its lease lapses."""
        self._stop.set()
        if tasks := [*self._checking.values()]:
            _, late = await asyncio.wait(tasks, timeout=1)
            for task in late:
                task.cancel()
            await asyncio.wait(tasks)

    async def _have_checked(self, intake: Intake, run_id: int) -> None:
        """Offer the drawn answers to the workers. If none takes any, check them here."""
        with self._faults.contained(f"checking {intake.audit.name}"), suppress(StoreError):
            if not (free := await waiting_jobs(intake)):
                return
            if broker := self._broker:
                broker.offer(run_id, range(free))
                deadline = time.monotonic() + _WAIT_FOR_WORKERS_S
                while broker.is_up and time.monotonic() < deadline:
                    await asyncio.sleep(_LOOK_EVERY_S)
                    if await waiting_jobs(intake) < free:
                        return
            await check_sample(intake, self._stop)
