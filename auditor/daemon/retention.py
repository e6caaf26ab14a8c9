"""Sweeps each audit that has a `retention`, a batch at a time, with room for other writers.

Only a daemon sweeps, and replicas share the work. An audit that has left the config is not swept.
"""

import asyncio
import logging
import math
import time
from collections import Counter

from auditor.daemon.events import Faults, log
from auditor.daemon.reload import LoadedConfig
from auditor.errors import StoreError
from auditor.store.database import Database, Transaction
from auditor.store.dialect import clock
from auditor.store.retention import next_stretches, sweep
from auditor.store.writing import write

_SWEEP_EVERY_S = 60
_REST_PER_SECOND_OF_WORK = 3


class Sweeper:
    def __init__(self, loaded: LoadedConfig, database: Database, faults: Faults) -> None:
        self._loaded, self._database, self._faults = loaded, database, faults
        self._done_at: dict[str, float] = {}
        self._dropped: Counter[str] = Counter()

    async def sweep(self) -> None:
        """Drop all that is due. Audits take turns, so one with years to drop holds up no other."""
        while any([await self._take_turn(name) for name in list(self._loaded.audits)]):
            pass

    async def _take_turn(self, name: str) -> bool:
        """Drop one batch of the audit's old trials, and return whether it may have more."""
        # As the config is at this batch: a `retention` typed too short can be taken back.
        settings, began = self._loaded.config.settings, time.monotonic()
        keep_s = settings.retention_s(name) if name in settings.audits else None
        if self._loaded.is_waiting:
            return False
        if not keep_s or began - self._done_at.get(name, -math.inf) < min(keep_s, _SWEEP_EVERY_S):
            return False
        with self._faults.contained(f"dropping old trials of {name}"):
            if (dropped := await self._sweep_batch(name, keep_s)) is not None:
                self._dropped[name] += dropped
                await asyncio.sleep((time.monotonic() - began) * _REST_PER_SECOND_OF_WORK)
                return True
        self._done_at[name] = time.monotonic()
        if total := self._dropped.pop(name, 0):
            log("trials_dropped", f"{name}: dropped {total:,} old trials", audit=name, trials=total)
        return False

    async def _sweep_batch(self, name: str, keep_s: float) -> int | None:
        def is_due() -> bool:
            with self._database.reading() as transaction:
                return bool(next_stretches(transaction, name, clock(transaction) - keep_s))

        def drop(transaction: Transaction) -> int | None:
            return sweep(transaction, name, clock(transaction) - keep_s)

        try:
            if await asyncio.to_thread(is_due):  # Most looks find nothing, and need no lock.
                return await write(self._database, drop, about=name)
        except StoreError as error:
            said = f"{name}: old trials are left for a later sweep: {error}"
            log("sweep_failed", said, logging.WARNING, audit=name)
        return None
