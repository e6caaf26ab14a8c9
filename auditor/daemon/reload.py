"""Keeps the last good config and hold-outs, and takes up a change once it is whole and valid."""

import asyncio
import logging
import math
import time
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from auditor.daemon.events import Faults, log
from auditor.errors import InputError, StoreError
from auditor.holdout.fix import Fix
from auditor.ingest.audit import AnyAudit, LiveAudit, prepare_live
from auditor.ingest.sampling import try_checks
from auditor.judges.pool import JudgePool
from auditor.replay.audit import Audit, prepare
from auditor.replay.check import check_connections, look_ahead
from auditor.replay.fixing import stored_fixes, with_fixes
from auditor.replay.runner import open_runner
from auditor.settings.config import Config, load_config
from auditor.settings.live import LiveAuditSettings
from auditor.store.database import Database
from auditor.store.fixes import read_stamps

Stamps = dict[Path, tuple[int, ...] | None]
_Fixes = dict[str, tuple[Hashable, Sequence[Fix]]]
"""Every audit's fixes after their stamp, whether the config in use has that audit or not."""

REMOVAL_WAIT_S = 20.0
"""How long something must be missing to count as removed. Half a file can be valid in itself."""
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


async def _warn(config: Config, changed: Sequence[AnyAudit]) -> None:
    audits = [each for each in changed if isinstance(each, Audit)]
    warnings = await check_connections(config, audits)
    for audit in audits:
        warnings += [f"{audit.name}: {warning}" for warning in look_ahead(audit).warnings]
    for warning in warnings:
        log("config_warning", warning, logging.WARNING)


def _is_new(audit: AnyAudit, old: AnyAudit | None) -> bool:
    """Say whether an audit's settings or its hold-out have changed, so that it must be tried."""
    if isinstance(audit, Audit) and isinstance(old, Audit):
        return audit.holdout.as_filed is not old.holdout.as_filed
    return old is None or not audit.counts_like(old)


def _fixed(audits: Mapping[str, AnyAudit], fixes: _Fixes) -> dict[str, AnyAudit]:
    """Give each replayed audit its fixes. One that has them already stays the same object."""
    return {
        name: with_fixes(each, fixes.get(name, (None, ()))[1]) if isinstance(each, Audit) else each
        for name, each in audits.items()
    }


def _cut_from(old: object, new: object, *keys: object) -> Iterator[Hashable]:
    """Yield the place of each value of a parsed config that a newer one lacks, or cuts short."""
    old, new = (dict(enumerate(each)) if isinstance(each, list) else each for each in (old, new))
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            yield from _cut_from(value, new.get(key), *keys, key)
    elif old != new and (new is None or str(old).startswith(str(new))):
        yield keys


class LoadedConfig:
    """Holds the config and audits in use, and reloads them when their files change."""

    def __init__(
        self,
        config: Config,
        faults: Faults,
        database: Database | None = None,
        *,
        is_worker: bool = False,
    ) -> None:
        self.config = config
        self.audits: dict[str, AnyAudit] = {}
        self.judges = JudgePool()
        self.problem: str | None = None
        """Why what is on disk isn't in use."""
        self._is_worker = is_worker
        self._good: Stamps = {}
        self._tried: Stamps = {}
        self._retry_at = math.inf
        self._faults = faults
        self._reloading: asyncio.Task[None] | None = None
        self._wait_until = 0.0
        self._looked_at = -math.inf
        self._forced = False
        self._missing: set[Hashable] = set()
        self._missing_until = 0.0
        self._database = database
        self._fixes: _Fixes = {}
        # Two locks, so that a database that hangs holds up no reload.
        self._following, self._swapping = asyncio.Lock(), asyncio.Lock()

    @property
    def is_waiting(self) -> bool:
        """Whether a change that removes something is being held back."""
        return bool(self._missing)

    def replayed(self, name: str) -> Audit | None:
        return audit if isinstance(audit := self.audits.get(name), Audit) else None

    async def start(self) -> None:
        stamps = _stamp([self.config.document.path])
        await self._take_up(self.config, *await self._prepare(self.config, stamps))

    def force(self) -> None:
        """Make the next `refresh` take up the files as they are, changed or not."""
        self._retry_at, self._forced = 0, True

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

    async def follow_fixes(self) -> None:
        """Give the audits the fixes that are stored now. Without the database, they keep theirs."""
        with suppress(StoreError):
            await self.read_fixes()

    async def read_fixes(self) -> None:
        """Do as `follow_fixes` does, but raise StoreError if the database can't be read."""
        async with self._following:
            found = await asyncio.to_thread(self._stored_fixes)
            if found != self._fixes:
                async with self._swapping:
                    self.audits = await asyncio.to_thread(_fixed, self.audits, found)
                    self._fixes = found

    def _stored_fixes(self) -> _Fixes:
        found: _Fixes = {}
        if not self._database:
            return found
        with self._database.reading() as transaction:
            for name, stamp in read_stamps(transaction).items():
                known, fixes = self._fixes.get(name, (None, ()))
                found[name] = stamp, fixes if known == stamp else stored_fixes(transaction, name)
        return found

    async def aclose(self) -> None:
        if self._reloading:
            self._reloading.cancel()
            await asyncio.wait([self._reloading])
        await self.judges.aclose()

    async def _reload_once_settled(self, stamps: Stamps) -> None:
        await asyncio.sleep(_SETTLE_S)
        if stamps != _stamp(stamps):
            return
        self._tried, self._retry_at = stamps, time.monotonic() + _RETRY_EVERY_S
        forced, self._forced = self._forced, False
        was_missing, self._missing = self._missing, set()
        before, problem = self.config.settings, "an internal error"
        with self._faults.contained("reloading"):
            try:
                config = await asyncio.to_thread(load_config, self.config.document.path)
                audits, stamps = await self._prepare(config, stamps)
                missing = await asyncio.to_thread(self._missing_from, config, audits)
                if missing and missing != was_missing:
                    self._missing_until = time.monotonic() + REMOVAL_WAIT_S
                if missing and not forced and time.monotonic() < self._missing_until:
                    self._missing, self._retry_at = missing, self._missing_until - _SETTLE_S
                    if not was_missing:
                        why = "the change removes something, so it may be half written"
                        log("reload_waits", f"{why}: it waits {REMOVAL_WAIT_S:g} s, or for SIGHUP")
                    return
                await self._take_up(config, audits, stamps)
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

    def _missing_from(self, config: Config, audits: Mapping[str, AnyAudit]) -> set[Hashable]:
        """Return the settings, queries and slices in use that these files lack."""
        missing = set(_cut_from(self.config.document.data, config.document.data))
        for name, old in self.audits.items():
            new = audits.get(name)
            if isinstance(old, Audit) and isinstance(new, Audit) and _is_new(new, old):
                missing |= {(name, key) for key in old.queries.keys() - new.queries.keys()}
                slices = {each.slice for each in new.contracts}
                missing |= {(name, c.slice) for c in old.contracts if c.slice not in slices}
        return missing

    async def _prepare(self, config: Config, stamps: Stamps) -> tuple[dict[str, AnyAudit], Stamps]:
        # Each stamp is from before its file is read, so that a write in between isn't missed.
        holdouts = [settings.holdout.path for settings in config.settings.replayed.values()]
        stamps = _stamp(holdouts) | stamps
        audits: dict[str, AnyAudit] = {}
        for name, settings in config.settings.audits.items():
            if isinstance(settings, LiveAuditSettings):
                audits[name] = await asyncio.to_thread(prepare_live, config, name)
                continue
            old, path = self.replayed(name), settings.holdout.path
            same = old and old.settings == settings and self._good.get(path) == stamps[path]
            holdout = old.holdout if old and same else None
            audits[name] = await asyncio.to_thread(prepare, config, name, holdout)
        # With the fixes, so that a file which now has them lacks nothing that is in use.
        return await asyncio.to_thread(_fixed, audits, self._fixes), stamps

    async def _take_up(self, config: Config, audits: dict[str, AnyAudit], stamps: Stamps) -> None:
        changed = [each for name, each in audits.items() if _is_new(each, self.audits.get(name))]
        for audit in changed:
            if isinstance(audit, LiveAudit):
                await try_checks(audit)
        if self._is_worker:
            # A worker needs no notifier's secret, and leaves the warnings to the daemon.
            for audit in (each for each in changed if isinstance(each, Audit)):
                async with open_runner(audit):
                    pass
        else:
            await _warn(config, changed)
        holdouts = [path for audit in audits.values() for path in audit.files]
        watched = [config.document.path, *holdouts, *config.files]
        stamps = _stamp(watched) | {path: stamps[path] for path in watched if path in stamps}
        async with self._swapping:  # A fix may have come meanwhile.
            audits = await asyncio.to_thread(_fixed, audits, self._fixes)
            self._good = self._tried = stamps
            self.config, self.audits, self.problem, self._retry_at = config, audits, None, math.inf
        await self.judges.aclose()
