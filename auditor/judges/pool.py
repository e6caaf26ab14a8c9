"""Keeps judges open from one run to the next, so that what a judge loads is loaded once."""

from collections.abc import AsyncIterator, Collection
from contextlib import AsyncExitStack, asynccontextmanager
from typing import NamedTuple

from auditor.clients.context import ClientContext
from auditor.judges import JUDGES, Judge
from auditor.settings.judges import JudgeSettings


class _Held(NamedTuple):
    settings: JudgeSettings
    judge: Judge
    stack: AsyncExitStack


class JudgePool:
    """Holds each audit's judge between runs. Use it within one event loop, and close it."""

    def __init__(self) -> None:
        self._idle: dict[str, _Held] = {}

    @asynccontextmanager
    async def lend(
        self, audit: str, settings: JudgeSettings, context: ClientContext
    ) -> AsyncIterator[Judge]:
        """Lend the audit's judge to one run.

        It is opened anew when `settings` is a new object, as it is after each reload.
        A judge that asks an endpoint is never kept: all it holds is that run's credentials and
        its share of the daily cap.
        """
        held = self._idle.pop(audit, None)
        if held and held.settings is not settings:
            await held.stack.aclose()
            held = None
        if held is None:
            stack = AsyncExitStack()
            judge = await stack.enter_async_context(JUDGES[settings.type](settings, context))
            held = _Held(settings, judge, stack)
        try:
            yield held.judge
        finally:
            if settings.paid_endpoint() or self._idle.setdefault(audit, held) is not held:
                await held.stack.aclose()

    async def aclose(self, *, but: Collection[str] = ()) -> None:
        """Close the idle judges, except those of the audits named."""
        for held in [self._idle.pop(name) for name in self._idle.keys() - set(but)]:
            await held.stack.aclose()
