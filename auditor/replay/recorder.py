"""Saves a run's trials in batches, and renews its lease meanwhile."""

import asyncio
import math
import time
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Self

from auditor.model import Trial
from auditor.replay.audit import Audit
from auditor.replay.redaction import withheld
from auditor.replay.run_log import RunLog
from auditor.store.database import Database, Transaction
from auditor.store.dialect import clock_error_s
from auditor.store.runs import LEASE_S, Run, renew_lease
from auditor.store.trials import save_trials
from auditor.store.writing import write
from auditor.waiting import wait

MOST_DURING_A_SAVE = 1_000
_SAVE_EVERY_S = 0.5


@dataclass
class Recorder:
    """Saves the trials that are added. Leaving its `async with` saves the rest, or raises.

    If saving is given up (StoreError), or the lease is lost, it sets `log.stop` and saves no more.
    """

    database: Database
    audit: Audit
    run: Run
    log: RunLog
    _: KW_ONLY
    patience_s: float = math.inf
    renew: Callable[[Transaction, Run], bool] = renew_lease

    async def __aenter__(self) -> Self:
        self.keeps_up = asyncio.Event()
        """Clear while asking must wait: a busy loop starves the thread that holds the lock."""
        self.keeps_up.set()
        self._measured = [each.name for each in self.audit.checks if each.settings.is_measurement]
        self._pending: list[Trial] = []
        self._most_pending = math.inf
        self._leaving = asyncio.Event()
        self._saver = asyncio.create_task(self._keep_saving())
        self._saver.add_done_callback(self._stop_if_given_up)
        return self

    async def __aexit__(self, error: object, *_: object) -> None:
        self._leaving.set()
        if error:
            self._saver.cancel()
        else:
            await self._saver

    def add(self, trial: Trial) -> None:
        settings = self.audit.settings
        if not settings.store_answers:
            trial = withheld(trial, settings.target, self._measured)
        self._pending.append(trial)
        if len(self._pending) >= self._most_pending:
            self.keeps_up.clear()

    def _stop_if_given_up(self, _saver: object) -> None:
        if not self._leaving.is_set():
            self.log.stop.set()

    async def _keep_saving(self) -> None:
        # A batch rewrites index pages all over the hold-out, so batches must grow with the run.
        every_s = min(max(self.log.planned / 40_000, _SAVE_EVERY_S), LEASE_S / 2)
        saved_at = time.monotonic()
        while self._pending or not self._leaving.is_set():
            await wait(self._leaving, every_s)
            if self._pending or time.monotonic() - saved_at > LEASE_S / 5:
                self._most_pending = len(self._pending) + MOST_DURING_A_SAVE
                saved, still_ours = await write(
                    self.database, self._save, self.patience_s, about=self.audit.name
                )
                del self._pending[:saved]
                self._most_pending, saved_at = math.inf, time.monotonic()
                self.keeps_up.set()
                if not still_ours:
                    self.log.stop.set()

    def _save(self, transaction: Transaction) -> tuple[int, bool]:
        batch = self._pending.copy()
        if still_ours := self.renew(transaction, self.run):
            # The trials of a machine whose clock is behind could fall outside the window.
            if batch and (error_s := clock_error_s(transaction)):
                batch = [_earlier(trial, error_s) for trial in batch]
            save_trials(transaction, self.run, batch, self.audit.judge_key)
        return len(batch), still_ours


def _earlier(trial: Trial, by_s: float) -> Trial:
    seen = trial.observation
    return trial._replace(observation=seen._replace(asked_at=seen.asked_at - by_s))
