"""A user's Python function, plain or async, kept in a child process that can be killed."""

import asyncio
import json
import os
import signal
import sys
import time
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import aclosing, asynccontextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any, Self

from auditor.errors import AskError, Cause, InputError, timeout_cause
from auditor.files import MIB
from auditor.settings.function import FunctionSettings
from auditor.settings.secrets import Secrets

_HOST_PROGRAM = Path(__file__).with_name("python_host.py")


class _Host:
    """One child process. Once a call has hung in it, it takes no more, and dies with the last."""

    def __init__(self, process: Process) -> None:
        self.retired = False
        self._process = process
        self._ids = count()
        self._waiting: dict[int, asyncio.Future[dict[str, Any]]] = {}
        self._listener = asyncio.create_task(self._listen())

    async def call(self, message: dict[str, Any] | None, timeout_s: float) -> Any:
        """The first call has no message: it waits for the import."""
        call_id = next(self._ids)
        future = self._waiting[call_id] = asyncio.get_running_loop().create_future()
        assert self._process.stdin
        if message and not self._process.stdin.is_closing():
            self._process.stdin.write(json.dumps({"id": call_id, **message}).encode() + b"\n")
        started = time.monotonic()
        try:
            async with asyncio.timeout(timeout_s):
                reply = await future
        except TimeoutError:
            self.retired = True
            cause = timeout_cause(time.monotonic() - started, timeout_s)
            raise AskError(cause, f"no result within {timeout_s:g} s") from None
        finally:
            del self._waiting[call_id]
            if self.retired and not self._waiting:
                self._kill()
        if "cause" in reply:
            raise AskError(Cause(reply["cause"]), reply["detail"], reply.get("quote", ""))
        return reply["result"]

    async def aclose(self) -> None:
        self._kill()
        await self._listener

    def _kill(self) -> None:
        if not self._listener.done():
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)

    async def _listen(self) -> None:
        assert self._process.stdout and self._process.stdin
        with suppress(ValueError, RecursionError):  # The last line was cut off, or nests too deep.
            async for line in self._process.stdout:
                reply = json.loads(line)
                if (future := self._waiting.get(reply["id"])) and not future.done():
                    future.set_result(reply)
        self.retired = True
        self._kill()
        self._process.stdin.close()
        detail = f"the function's process ended with status {await self._process.wait()}"
        for future in self._waiting.values():
            if not future.done():
                future.set_result({"cause": "crashed", "detail": detail})


@dataclass
class HostedFunction:
    settings: FunctionSettings
    folder: Path
    max_result_bytes: int = 8 * MIB
    _hosts: list[_Host] = field(default_factory=list, init=False)
    _starting: asyncio.Lock = field(default_factory=asyncio.Lock, init=False)

    @asynccontextmanager
    async def opened(self, secrets: Secrets) -> AsyncIterator[Self]:
        """Imports the function, or raises InputError. Its processes die on the way out."""
        async with aclosing(self):
            try:
                await self._ready_host()
            except AskError as error:
                raise InputError(
                    f"can't load `{self.settings.function}` ({error.summary}). Put "
                    "the module beside the config, or set `interpreter` to a Python that has it "
                    "and its packages; a slow import needs a longer `start_timeout`.",
                    secrets.redact(error.quote),
                ) from None
            yield self

    async def aclose(self) -> None:
        await asyncio.gather(*(host.aclose() for host in self._hosts))

    async def call(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        """What the function returned, as JSON carries it. Raises AskError."""
        host = await self._ready_host()
        return await host.call({"args": args, "kwargs": kwargs}, self.settings.timeout)

    async def _ready_host(self) -> _Host:
        """The time that an import takes counts toward no query's timeout."""
        async with self._starting:
            if not self._hosts or self._hosts[-1].retired:
                self._hosts.append(host := _Host(await self._spawn()))
                try:
                    await host.call(None, self.settings.start_timeout)
                except AskError:
                    await host.aclose()
                    raise
            return self._hosts[-1]

    async def _spawn(self) -> Process:
        folder = self.folder.absolute()
        chosen = self.settings.interpreter
        interpreter = chosen.absolute() if chosen else sys.executable
        try:
            # Run as text: as a file, its folder would put our `http.py` ahead of Python's own.
            return await asyncio.create_subprocess_exec(
                interpreter,
                "-c",
                _HOST_PROGRAM.read_text("utf-8"),
                *map(str, (self.settings.function, folder)),
                *map(str, (self.settings.concurrency, self.max_result_bytes)),
                stdin=PIPE,
                stdout=PIPE,
                cwd=folder,
                limit=self.max_result_bytes + MIB,
                start_new_session=True,
            )
        except OSError as error:
            raise AskError(Cause.CRASHED, f"can't run {interpreter} ({error.strerror})") from None
