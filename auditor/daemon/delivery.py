"""Empties the outbox: each notifier's notices in order, until it accepts them."""

import asyncio
import logging
import math
import time
from collections import Counter
from functools import partial

from auditor.daemon.events import Faults, log
from auditor.daemon.reload import LiveConfig
from auditor.errors import InputError, StoreError
from auditor.notifiers import NOTIFIERS, make_notifier
from auditor.notifiers.base import SEND_TIMEOUT_S, DeliveryError
from auditor.settings.config import Config
from auditor.settings.notifiers import NotifierSettings
from auditor.store.database import Database, Transaction
from auditor.store.outbox import Mailbox, PendingNotice, claim_notice, next_notice, settle_notice
from auditor.store.writing import write
from auditor.waiting import wait

_POLL_S = 0.5
_CLAIM_S = SEND_TIMEOUT_S + 5
_LONGEST_BACKOFF_S = 15
_RETRY_REJECTED_S = 600


def _lock(settings: NotifierSettings) -> str:
    return f"notifier:{settings.name}"


class Delivery:
    """Keeps a task for each notifier, which sends it what waits in the outbox."""

    def __init__(self, live: LiveConfig, database: Database, faults: Faults) -> None:
        self.failures: Counter[str] = Counter()
        self._live = live
        self._database = database
        self._faults = faults
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._draining = asyncio.Event()

    def follow_config(self) -> None:
        for notifier in self._live.config.settings.notify:
            task = self._tasks.get(notifier.name)
            if task is None or task.done():
                self._tasks[notifier.name] = asyncio.create_task(self._serve(notifier))

    async def drain(self, most_s: float) -> None:
        """Send what can be sent at once. The rest waits in the outbox for the next start."""
        self._draining.set()
        if self._tasks:
            await asyncio.wait(self._tasks.values(), timeout=most_s)
        for task in self._tasks.values():
            task.cancel()
        await asyncio.gather(*self._tasks.values(), return_exceptions=True)

    async def _serve(self, settings: NotifierSettings) -> None:
        """Send one notifier its notices, until its settings change or the daemon stops."""
        rejected_until: dict[str, float] = {}
        backoff_s = 1
        while settings in (config := self._live.config).settings.notify:
            last_look, now = self._draining.is_set(), time.monotonic()
            rejected_until = {key: until for key, until in rejected_until.items() if until > now}
            with self._faults.contained(f"delivering to {settings.name}"):
                if pending := await self._claim(settings, rejected_until):
                    error = await self._send(config, settings, pending)
                    retry_in_s: float | None
                    if error is None:
                        backoff_s, retry_in_s = 1, None
                    elif error.rejected:
                        # It must not hold up the pages of other incidents, nor be dropped.
                        rejected_until[pending.notice.key] = now + _RETRY_REJECTED_S
                        retry_in_s = 0
                    else:
                        retry_in_s = error.wait_s or backoff_s
                        backoff_s = min(backoff_s * 2, _LONGEST_BACKOFF_S)
                    await self._settle(settings, pending, retry_in_s)
                    await asyncio.sleep(NOTIFIERS[settings.type].pause_s)
                    continue
            if last_look:
                return
            await wait(self._draining, _POLL_S)

    async def _settle(
        self, settings: NotifierSettings, pending: PendingNotice, retry_in_s: float | None
    ) -> None:
        def settle(transaction: Transaction) -> None:
            settle_notice(transaction, pending, retry_in_s=retry_in_s)

        await write(self._database, settle, math.inf, about=_lock(settings))

    async def _claim(
        self, settings: NotifierSettings, skip: dict[str, float]
    ) -> PendingNotice | None:
        repeat_every_s = NOTIFIERS[settings.type].repeat_every_s
        find = partial(
            next_notice,
            mailbox=Mailbox.of(self._live.config, settings.name),
            repeat_every_s=repeat_every_s,
            skip=list(skip),
        )

        def peek() -> PendingNotice | None:
            with self._database.reading() as transaction:
                return find(transaction)

        def take(transaction: Transaction) -> tuple[PendingNotice | None, float]:
            taken, pending = time.monotonic(), find(transaction)
            return pending and claim_notice(transaction, pending, _CLAIM_S), taken

        try:
            if not await asyncio.to_thread(peek):
                return None
            pending, taken = await write(self._database, take, about=_lock(settings))
        except StoreError:
            return None  # The runs log it, and a metric shows it.
        # After a freeze it may be another replica's, which has gone on to resolve the incident.
        return pending if time.monotonic() - taken < _CLAIM_S - SEND_TIMEOUT_S else None

    async def _send(
        self, config: Config, settings: NotifierSettings, pending: PendingNotice
    ) -> DeliveryError | None:
        notice, failure = pending.notice, None
        try:
            await make_notifier(config, settings).send(notice)
        except InputError as error:
            failure = DeliveryError(str(error))
        except DeliveryError as error:
            failure = error
        fields = {"notifier": settings.name, "audit": notice.audit, "key": notice.key}
        if failure:
            self.failures[settings.name] += 1
            log("notice_failed", f"not delivered yet: {failure}", logging.WARNING, **fields)
        elif not pending.is_repeat:
            log("notice_delivered", f"delivered: {notice.status}", logging.INFO, **fields)
        return failure
