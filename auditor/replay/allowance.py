"""Enforces the rate limits and the daily cap. Each request is counted before it is sent."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import Any, Literal

from auditor.clients.context import Meter
from auditor.errors import CapError, StoreError
from auditor.settings.audits import CapSettings
from auditor.settings.target_base import BaseTarget, LiveTarget
from auditor.store.database import Database, Transaction
from auditor.store.dialect import clock
from auditor.store.spending import Spending, read_spending, save_spending
from auditor.store.writing import write

Clock = Literal["target_asked_at", "judge_asked_at"]
SpendingStep = Callable[[Spending, float], tuple[Spending, float]]
"""From today's spending and the time, gives the new spending and the seconds to wait."""


class Allowance:
    """Counts what one audit sends: in memory and from nothing, until `stored_in` is used."""

    def __init__(self, cap: CapSettings | None) -> None:
        self.cap = cap
        self.unsaved_tokens = 0
        self.uncounted_replies = 0
        self._spent = Spending()
        self._store: tuple[Database, int, float] | None = None

    def meter(self, endpoint: BaseTarget | None, clock: Clock) -> Meter | None:
        """Return the endpoint's meter, or None if it has no limit and so needs no transaction."""
        if isinstance(endpoint, LiveTarget) and (self.cap or endpoint.rate_limit):
            return _Meter(self, endpoint, clock)
        return None

    @asynccontextmanager
    async def stored_in(
        self, database: Database, audit_id: int, patience_s: float
    ) -> AsyncIterator[None]:
        """Count in this database from now on."""
        self._store = database, audit_id, patience_s
        yield
        if self.unsaved_tokens:
            await self.take(lambda spent, _: (spent, 0))

    def warnings(self) -> list[str]:
        if self.uncounted_replies and self.cap and self.cap.tokens:
            return [
                "some replies didn't say how many tokens they used, so `daily_cap.tokens` can't "
                "count them. Look with `auditor probe`, or set `daily_cap.requests` too."
            ]
        return []

    async def take(self, step: SpendingStep) -> float:
        """Apply a step to today's spending, add the unsaved tokens, and return the wait."""
        tokens, self.unsaved_tokens = self.unsaved_tokens, 0

        def advance(spent: Spending, now: float) -> tuple[Spending, float]:
            spent = spent.on_day_of(now)
            return step(spent._replace(tokens=spent.tokens + tokens), now)

        def in_store(transaction: Transaction, audit_id: int) -> float:
            spent, wait_s = advance(read_spending(transaction, audit_id), clock(transaction))
            save_spending(transaction, audit_id, spent)
            return wait_s

        try:
            if self._store is None:
                self._spent, wait_s = advance(self._spent, time.time())
                return wait_s
            database, audit_id, patience_s = self._store
            counting = partial(in_store, audit_id=audit_id)
            return await write(database, counting, patience_s, about=f"spending:{audit_id}")
        except BaseException:
            # A write that was cancelled may have landed. Counting twice errs on the cheap side.
            self.unsaved_tokens += tokens
            raise


class _Meter:
    """Admits one endpoint's requests in turn, within its rate limit and the daily cap."""

    def __init__(self, allowance: Allowance, endpoint: LiveTarget, clock: Clock) -> None:
        self._allowance = allowance
        self._gap_s = 1 / endpoint.rate_limit if endpoint.rate_limit else 0
        self._reports_tokens = endpoint.reports_tokens
        self._clock = clock
        self._queue = asyncio.Lock()

    async def admit(self) -> None:
        async with self._queue:
            try:
                while wait_s := await self._allowance.take(self._step):
                    await asyncio.sleep(wait_s)
            except StoreError as error:
                raise CapError(f"requests can't be counted. {error}") from None

    def charge(self, tokens: int | None) -> None:
        self._allowance.unsaved_tokens += tokens or 0
        self._allowance.uncounted_replies += tokens is None and self._reports_tokens

    def _step(self, spent: Spending, now: float) -> tuple[Spending, float]:
        for unit, most in self._allowance.cap or ():
            if most and getattr(spent, unit) >= most:
                raise CapError(
                    f"today's {most:,} {unit} are spent. It starts again at 00:00 UTC; "
                    f"or raise `daily_cap.{unit}`."
                )
        # A time ahead of now was written before the clock was set back.
        asked_at = min(getattr(spent, self._clock), now)
        wait_s = max(0, asked_at + self._gap_s - now)
        changes: dict[str, Any] = {self._clock: asked_at}
        if not wait_s:
            changes = {self._clock: now, "requests": spent.requests + 1}
        return spent._replace(**changes), wait_s
