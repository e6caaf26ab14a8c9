"""Sends each notifier its notices until it accepts them: those in the outbox, and its alarm.

Notices go in order. A failure holds up all of that notifier's, and waits for `Retry-After` or a
doubling backoff. A notice that the receiver rejects holds up only its own incident, and is tried
again later, at a restart, or when the notifier's settings change.

A notice is sent twice if the daemon dies between the receiver's answer and noting it, if that
answer comes too late, or if replicas can read the database but not write to it.
"""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import partial
from typing import Any

from auditor.daemon.alarm import Alarm, AlarmSource
from auditor.daemon.events import Faults, log
from auditor.daemon.reload import LoadedConfig
from auditor.errors import InputError, StoreError
from auditor.notice import Notice
from auditor.notifiers import NOTIFIERS, make_notifier
from auditor.notifiers.base import SEND_TIMEOUT_S, DeliveryError
from auditor.settings.config import Config
from auditor.settings.notifiers import NotifierSettings
from auditor.store.database import Database, Transaction
from auditor.store.outbox import (
    ACKNOWLEDGED,
    LONGEST_HOLD_S,
    Mailbox,
    PendingNotice,
    claim_notice,
    next_notice,
    settle_notice,
)
from auditor.store.writing import write
from auditor.waiting import wait

_POLL_S = 0.5
_CLAIM_S = SEND_TIMEOUT_S + 5
_LONGEST_BACKOFF_S = 15
_RETRY_REJECTED_S = 600


class Delivery:
    """Keeps two tasks for each notifier, so that a database that hangs can't hold up its alarm."""

    def __init__(self, loaded: LoadedConfig, database: Database, faults: Faults) -> None:
        self.failures: Counter[str] = Counter()
        self._loaded = loaded
        self._database = database
        self._faults = faults
        self._tasks: dict[tuple[str, str], asyncio.Task[None]] = {}
        self._draining = asyncio.Event()

    def follow_outbox(self) -> None:
        """Start sending each new notifier what waits for it in the outbox."""
        self._start("outbox", self._empty_outbox)

    def follow_alarms(self, source: AlarmSource) -> None:
        """Start telling each new notifier when auditing stops."""
        self._start("alarm", partial(self._sound_alarm, source))

    async def drain(self, most_s: float) -> None:
        """Send what can be sent at once. The rest waits in the outbox for the next start."""
        self._draining.set()
        if self._tasks:
            await asyncio.wait(self._tasks.values(), timeout=most_s)
        for task in self._tasks.values():
            task.cancel()
        await asyncio.gather(*self._tasks.values(), return_exceptions=True)

    def _start(self, job: str, work: Callable[[str], Coroutine[Any, Any, None]]) -> None:
        for notifier in self._loaded.config.settings.notify:
            task = self._tasks.get((job, notifier.name))
            if task is None or task.done():
                self._tasks[job, notifier.name] = asyncio.create_task(work(notifier.name))

    def _current(self, name: str) -> NotifierSettings | None:
        return next(
            (each for each in self._loaded.config.settings.notify if each.name == name), None
        )

    async def _sound_alarm(self, source: AlarmSource, name: str) -> None:
        alarm, backoff_s = Alarm(source), 1
        while settings := self._current(name):
            last_look, wait_s = self._draining.is_set(), _POLL_S
            with self._faults.contained(f"raising the alarm with {settings.label}"):
                if due := alarm.due(self._loaded.config, settings):
                    if not (error := await self._send(self._loaded.config, settings, *due)):
                        alarm.delivered()
                        backoff_s = 1
                        continue
                    wait_s = min(error.wait_s or backoff_s, LONGEST_HOLD_S)
                    backoff_s = min(backoff_s * 2, _LONGEST_BACKOFF_S)
            if last_look:
                return
            await wait(self._draining, wait_s)

    async def _empty_outbox(self, name: str) -> None:
        """Send one notifier its notices in order, until it is removed or the daemon stops."""
        rejected_until: dict[str, float] = {}
        unnoted: dict[int, PendingNotice] = {}  # Delivered, while the database took no writes.
        backoff_s, known = 1, None
        while settings := self._current(name):
            last_look, now = self._draining.is_set(), time.monotonic()
            config = self._loaded.config
            if settings != known:
                rejected_until, known = {}, settings
            rejected_until = {key: until for key, until in rejected_until.items() if until > now}
            with self._faults.contained(f"delivering to {settings.label}"):
                await self._note(name, unnoted)
                if pending := await self._claim(settings, list(rejected_until), list(unnoted)):
                    error = await self._deliver(config, settings, pending)
                    if error is None:
                        backoff_s, unnoted[pending.id] = 1, pending
                        await self._note(name, unnoted)
                    elif error.rejected:
                        # It must not hold up the pages of other incidents, nor be dropped.
                        rejected_until[pending.notice.key] = now + _RETRY_REJECTED_S
                        await self._settle(name, pending, 0)
                    else:
                        wait_s = min(error.wait_s or backoff_s, LONGEST_HOLD_S)
                        backoff_s = min(backoff_s * 2, _LONGEST_BACKOFF_S)
                        if not await self._settle(name, pending, wait_s):
                            await asyncio.sleep(wait_s)
                    await asyncio.sleep(NOTIFIERS[settings.type].pause_s)
                    continue
            if last_look:
                return
            await wait(self._draining, _POLL_S)

    async def _note(self, name: str, unnoted: dict[int, PendingNotice]) -> None:
        """Store in order that these were delivered, and drop those for which that works."""
        for pending in list(unnoted.values()):
            if not await self._settle(name, pending, None):
                return
            del unnoted[pending.id]

    async def _settle(self, name: str, pending: PendingNotice, retry_in_s: float | None) -> bool:
        settle = partial(settle_notice, letter=pending, retry_in_s=retry_in_s)
        try:
            await write(self._database, settle, about=f"notifier:{name}")
        except StoreError:
            return False
        return True

    async def _claim(
        self, settings: NotifierSettings, skip: list[str], sent: list[int]
    ) -> PendingNotice | None:
        """Claim the next notice. If the database can only be read, give it with no claim."""
        find = partial(
            next_notice,
            mailbox=Mailbox.of(self._loaded.config, settings.name),
            repeat_every_s=NOTIFIERS[settings.type].repeat_every_s,
            skip=skip,
            sent=sent,
        )

        def peek() -> PendingNotice | None:
            # The runs log a failure, and a metric shows it.
            with suppress(StoreError), self._database.reading() as transaction:
                return find(transaction)
            return None

        def take(transaction: Transaction) -> tuple[PendingNotice | None, float]:
            taken, pending = time.monotonic(), find(transaction)
            return pending and claim_notice(transaction, pending, _CLAIM_S), taken

        if not await asyncio.to_thread(peek):
            return None
        try:
            pending, taken = await write(self._database, take, about=f"notifier:{settings.name}")
        except StoreError:
            # Each replica may now send it, which is better than none. A repeat can wait.
            pending = await asyncio.to_thread(peek)
            return pending if pending and not pending.is_repeat else None
        # After a freeze it may be another replica's, which has gone on to resolve the incident.
        return pending if time.monotonic() - taken < _CLAIM_S - SEND_TIMEOUT_S else None

    async def _deliver(
        self, config: Config, settings: NotifierSettings, pending: PendingNotice
    ) -> DeliveryError | None:
        """Send what waits in the outbox. Return None if nothing more is to be done about it."""
        if not pending.is_acknowledgement:
            return await self._send(config, settings, pending.notice, pending.is_repeat)
        if not NOTIFIERS[settings.type].takes_acknowledgements:
            return None
        error = await self._send(config, settings, pending.notice, acknowledge=True)
        if error and error.rejected:
            fields = {"notifier": settings.label, "key": pending.notice.key}
            why = "the acknowledgement was refused, and is given up so that the resolution can go"
            log("acknowledgement_dropped", why, logging.WARNING, **fields)
            return None
        return error

    async def _send(
        self,
        config: Config,
        settings: NotifierSettings,
        notice: Notice,
        is_repeat: bool = False,
        *,
        acknowledge: bool = False,
    ) -> DeliveryError | None:
        failure = None
        try:
            await make_notifier(config, settings).send(notice, acknowledge=acknowledge)
        except InputError as error:
            failure = DeliveryError(str(error))
        except DeliveryError as error:
            failure = error
        fields = {"notifier": settings.label, "audit": notice.audit, "key": notice.key}
        if failure:
            self.failures[settings.label] += 1
            log("notice_failed", f"not delivered yet: {failure}", logging.WARNING, **fields)
        elif not is_repeat:
            status = ACKNOWLEDGED if acknowledge else notice.status
            log("notice_delivered", f"delivered: {status}", logging.INFO, **fields)
        return failure
