"""Reads the bodies of requests that bring live traffic, within one budget of memory."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from typing import TypeVar

from aiohttp import web

from auditor.errors import AuditorError, InputError
from auditor.files import MIB
from auditor.ingest.bodies import MAX_BODY_BYTES, inflate
from auditor.ingest.records import TooLargeError

T = TypeVar("T")

BUDGET_BYTES = 2 * MAX_BODY_BYTES
"""For all the bodies in hand, as they were sent."""
_LEAST_BYTES = 65_536
"""What a request is charged however small it is, which limits how many may wait."""
_SMALL_BYTES = 262_144
_SMALL_AT_ONCE = 4
_SENT_WITHIN_S = 30
_TURN_WITHIN_S = 5
"""Under the 10 s after which OpenTelemetry's exporters give up on a request."""
_TOO_MANY = "too many requests are waiting. Send this one again."


class OverloadError(AuditorError):
    """The daemon has all the requests that it can hold. None of this one was stored."""


class Bodies:
    """Parsing takes several times a body's size, so few have their turn at once."""

    def __init__(self) -> None:
        self._held_bytes = 0
        self._turns = asyncio.Semaphore(_SMALL_AT_ONCE)
        self._large_turn = asyncio.Lock()

    @asynccontextmanager
    async def parsed(self, request: web.Request, parse: Callable[[bytes], T]) -> AsyncIterator[T]:
        """Read, inflate and parse a body. It keeps its turn until the block ends."""
        chunks, charged = [], 0

        def charge(size_bytes: int) -> None:
            nonlocal charged
            if size_bytes > MAX_BODY_BYTES:
                limit = f"the limit of {MAX_BODY_BYTES // MIB} MiB"
                raise TooLargeError(f"the body is past {limit}. Send smaller batches.")
            if self._held_bytes + (more := max(0, size_bytes - charged)) > BUDGET_BYTES:
                raise OverloadError(_TOO_MANY)
            self._held_bytes, charged = self._held_bytes + more, charged + more

        try:
            # Not the length that it declares, or a few senders that stall would shut out the rest.
            declared = request.content_length or 0
            charge(declared if declared > MAX_BODY_BYTES else _LEAST_BYTES)
            try:
                async with asyncio.timeout(_SENT_WITHIN_S):
                    size_bytes = 0
                    async for chunk in request.content.iter_any():
                        charge(size_bytes := size_bytes + len(chunk))
                        chunks.append(chunk)
            except TimeoutError:
                raise OverloadError(f"the body took over {_SENT_WITHIN_S} s to come.") from None
            except (web.RequestPayloadError, ConnectionError):
                raise InputError("the body broke off. Send it again.") from None
            body, encoding = b"".join(chunks), request.headers.get("Content-Encoding", "")
            chunks.clear()
            is_small = len(body) < _SMALL_BYTES and not encoding
            async with AsyncExitStack() as turns:
                try:
                    async with asyncio.timeout(_TURN_WITHIN_S):
                        for turn in (self._turns,) if is_small else (self._large_turn, self._turns):
                            await turns.enter_async_context(turn)
                except TimeoutError:
                    raise OverloadError(_TOO_MANY) from None
                if is_small:
                    yield parse(body)
                else:
                    yield await asyncio.to_thread(lambda: parse(inflate(body, encoding)))
        finally:
            self._held_bytes -= charged
