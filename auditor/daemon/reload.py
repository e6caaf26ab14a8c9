"""Keeps the last good config and hold-outs, and takes up a change only once all of it is valid."""

import asyncio
import logging
import math
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

from auditor.daemon.events import Faults, log, log_notices
from auditor.errors import InputError
from auditor.judges.pool import JudgePool
from auditor.notice import Notice
from auditor.replay.audit import Audit, prepare
from auditor.replay.check import check_connections, look_ahead
from auditor.replay.operations import adopt
from auditor.replay.runner import open_runner
from auditor.settings.config import Config, load_config
from auditor.store.database import Database, Transaction
from auditor.store.dialect import clock, clock_error_s
from auditor.store.writing import write

Stamps = dict[Path, tuple[int, ...] | None]

_SETTLE_S = 0.5
_LOOK_EVERY_S = 0.1
_LONGEST_WAIT_S = 2
_RETRY_EVERY_S = 10


def _stamp(paths: Iterable[Path]) -> Stamps:
    stamps: Stamps = {}
    for path in paths:
        try:
            found = path.stat()
            stamps[path] = (found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns)
        except OSError:
            stamps[path] = None
    return stamps


async def _warn(config: Config, audits: Sequence[Audit]) -> None:
    warnings = await check_connections(config, audits)
    for audit in audits:
        warnings += [f"{audit.name}: {warning}" for warning in look_ahead(audit).warnings]
    for warning in warnings:
        log("config_warning", warning, logging.WARNING)


class LiveConfig:
    """Holds the config and audits in use, and reloads them when their files change."""

    def __init__(self, config: Config, database: Database | None, faults: Faults) -> None:
        """With a database, it takes the config's audits for its own to schedule."""
        self.config = config
        self.audits: dict[str, Audit] = {}
        self.judges = JudgePool()
        self.problem: str | None = None
        """Why what is on disk isn't in use."""
        self._database = database
        self._good: Stamps = {}
        self._tried: Stamps = {}
        self._retry_at = math.inf
        self._faults = faults
        self._reloading: asyncio.Task[None] | None = None
        self._wait_until = 0.0
        self._looked_at = -math.inf

    async def start(self) -> None:
        await self._take_up(self.config, _stamp([self.config.document.path]))

    def force(self) -> None:
        """Make the next `refresh` reload, though no file has changed."""
        self._retry_at = 0

    async def refresh(self) -> None:
        """Reload if a file has changed, at one `stat` a file. A slow reload goes on by itself."""
        if self._reloading is None or self._reloading.done():
            # At a slot, every audit's look asks, and each would look at every audit's file.
            if time.monotonic() < min(self._looked_at + _LOOK_EVERY_S, self._retry_at):
                return
            stamps = _stamp(self._tried)
            self._looked_at = time.monotonic()
            if stamps == self._tried and time.monotonic() < self._retry_at:
                return
            self._reloading = asyncio.create_task(self._reload_once_settled(stamps))
            self._wait_until = time.monotonic() + _LONGEST_WAIT_S
        await asyncio.wait([self._reloading], timeout=max(0, self._wait_until - time.monotonic()))

    async def aclose(self) -> None:
        if self._reloading:
            self._reloading.cancel()
            await asyncio.wait([self._reloading])
        await self.judges.aclose()

    async def _reload_once_settled(self, stamps: Stamps) -> None:
        # The first half of a file can be valid, and would seem to remove what follows.
        await asyncio.sleep(_SETTLE_S)
        if stamps != _stamp(stamps):
            return
        self._tried, self._retry_at = stamps, time.monotonic() + _RETRY_EVERY_S
        before, problem = self.config.settings, "an internal error"
        with self._faults.contained("reloading"):
            try:
                config = await asyncio.to_thread(load_config, self.config.document.path)
                await self._take_up(config, stamps)
            except InputError as error:
                problem = error.summary
            else:
                log("reloaded", f"reloaded {config.document.path}", audits=len(self.audits))
                for key in ("database", "listen", "broker"):
                    if getattr(before, key) != getattr(config.settings, key):
                        log("restart_needed", f"`{key}` changes at the next start", logging.WARNING)
                return
        if problem != self.problem:
            log("reload_failed", f"kept the last good config: {problem}", logging.ERROR)
        self.problem = problem

    async def _take_up(self, config: Config, stamps: Stamps) -> None:
        # Each stamp is from before its file is read, so that a write in between isn't missed.
        holdouts = [settings.holdout.path for settings in config.settings.audits.values()]
        stamps = _stamp(holdouts) | stamps
        audits, changed = {}, []
        for name, settings in config.settings.audits.items():
            old, path = self.audits.get(name), settings.holdout.path
            same = old and old.settings == settings and self._good.get(path) == stamps[path]
            holdout = old.holdout if old and same else None
            audits[name] = await asyncio.to_thread(prepare, config, name, holdout)
            if not same:
                changed.append(audits[name])
        if self._database is None:
            # A worker needs no notifier's secret, and leaves the warnings to the daemon.
            for audit in changed:
                async with open_runner(audit):
                    pass
        else:
            await _warn(config, changed)

        watched = [config.document.path, *holdouts, *config.files]
        self._good = self._tried = _stamp(watched) | {p: stamps[p] for p in watched if p in stamps}
        self.config, self.audits, self.problem, self._retry_at = config, audits, None, math.inf
        await self.judges.aclose()
        if self._database is None:
            return

        def take(transaction: Transaction) -> tuple[list[Notice], dict[str, str], float]:
            closed, strays = adopt(transaction, config, audits, clock(transaction))
            return closed, strays, clock_error_s(transaction)

        # After the swap, or a run that ended in between could open what this has just closed.
        closed, strays, error_s = await write(self._database, take, math.inf, about=None)
        if error_s:
            side = "ahead of" if error_s > 0 else "behind"
            wrong = f"this machine's clock is {abs(error_s):,.0f} s {side} the database's. Set it."
            log("clock_wrong", wrong, logging.WARNING)
        log_notices(closed)
        for name, owner in strays.items():
            remedy = f"If no daemon runs that any more, `auditor reset '{name}'` closes it."
            log("stray_incident", f"{name} is paging under {owner}. {remedy}", logging.WARNING)
