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
    def __init__(self, loaded: LiveConfig, database: Database, faults: Faults) -> None:
        self.failures: Counter[str] = Counter()
        self._loaded = loaded
        self._database = database
        self._faults = faults
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._draining = asyncio.Event()

    def follow_config(self) -> None:
        for notifier in self._loaded.config.settings.notify:
            task = self._tasks.get(notifier.name)
            if task is None or task.done():
                self._tasks[notifier.name] = asyncio.create_task(self._serve(notifier))

    async def drain(self, most_s: float) -> None:
        """Sends what can be sent at once. The rest waits in the outbox for the next start."""
        self._draining.set()
        if self._tasks:
            await asyncio.wait(self._tasks.values(), timeout=most_s)
        for task in self._tasks.values():
            task.cancel()
        await asyncio.gather(*self._tasks.values(), return_exceptions=True)

    async def _serve(self, settings: NotifierSettings) -> None:
        """Ends when the notifier's settings change, and with it the memory of what was rejected."""
        rejected_until: dict[str, float] = {}
        backoff_s = 1
        while settings in (config := self._loaded.config).settings.notify:
            last_look, now = self._draining.is_set(), time.monotonic()
            rejected_until = {key: until for key, until in rejected_until.items() if until > now}
            with self._faults.contained(f"delivering to {settings.name}"):
                if letter := await self._claim(settings, rejected_until):
                    error = await self._send(config, settings, letter)
                    retry_in_s: float | None
                    if error is None:
                        backoff_s, retry_in_s = 1, None
                    elif error.rejected:
                        # It must not hold up the pages of other incidents, nor be dropped.
                        rejected_until[letter.notice.key] = now + _RETRY_REJECTED_S
                        retry_in_s = 0
                    else:
                        retry_in_s = error.wait_s or backoff_s
                        backoff_s = min(backoff_s * 2, _LONGEST_BACKOFF_S)
                    settle = partial(settle_notice, letter=letter, retry_in_s=retry_in_s)
                    await write(self._database, settle, math.inf, about=_lock(settings))
                    await asyncio.sleep(NOTIFIERS[settings.type].pause_s)
                    continue
            if last_look:
                return
            await wait(self._draining, _POLL_S)

    async def _claim(
        self, settings: NotifierSettings, skip: dict[str, float]
    ) -> PendingNotice | None:
        repeat_every_s = NOTIFIERS[settings.type].repeat_every_s
        find = partial(
            next_notice,
            mailbox=Mailbox.of(self._loaded.config, settings.name),
            repeat_every_s=repeat_every_s,
            skip=list(skip),
        )

        def peek() -> PendingNotice | None:
            with self._database.reading() as transaction:
                return find(transaction)

        def take(transaction: Transaction) -> tuple[PendingNotice | None, float]:
            taken, letter = time.monotonic(), find(transaction)
            return letter and claim_notice(transaction, letter, _CLAIM_S), taken

        try:
            if not await asyncio.to_thread(peek):
                return None
            letter, taken = await write(self._database, take, about=_lock(settings))
        except StoreError:
            return None  # The runs log it, and a metric shows it.
        # After a freeze it may be another replica's, which has gone on to resolve the incident.
        return letter if time.monotonic() - taken < _CLAIM_S - SEND_TIMEOUT_S else None

    async def _send(
        self, config: Config, settings: NotifierSettings, letter: PendingNotice
    ) -> DeliveryError | None:
        notice, failure = letter.notice, None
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
        elif not letter.is_repeat:
            log("notice_delivered", f"delivered: {notice.status}", logging.INFO, **fields)
        return failure
