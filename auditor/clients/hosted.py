"""Calls a user's Python function, plain or async, in a child process that can be killed."""

import asyncio
import json
import sys
import time
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import aclosing, asynccontextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any, Self

from auditor.clients.process import kill_group
from auditor.errors import AskError, Cause, InputError, timeout_cause
from auditor.files import MIB
from auditor.settings.function import FunctionSettings
from auditor.settings.secrets import Secrets

_HOST_PROGRAM = Path(__file__).with_name("python_host.py")


class _NotBegunError(AskError):
    """The process ended before it began a call, so the call is safe to make again."""


def result_of(outcome: Mapping[str, Any]) -> Any:
    """Return the result in one of `python_host`'s outcomes, or raise its failure as AskError."""
    if "cause" in outcome:
        raise AskError(Cause(outcome["cause"]), outcome["detail"], outcome.get("quote", ""))
    return outcome["result"]


class _Host:
    """One child process. After a timeout it is retired, and is killed when its last call ends."""

    def __init__(self, process: Process) -> None:
        self.retired = False
        self._process = process
        self._ids = count()
        self._waiting: dict[int, asyncio.Future[dict[str, Any]]] = {}
        self._begun: set[int] = set()
        self.exit_status = asyncio.create_task(self._listen())

    async def call(self, message: dict[str, Any] | None, timeout_s: float) -> Any:
        """Send a call, and return its result. The first has no message, and awaits the import."""
        call_id, started = next(self._ids), time.monotonic()
        assert self._process.stdin
        if message and not self._process.stdin.is_closing():
            self._process.stdin.write(json.dumps({"id": call_id, **message}).encode() + b"\n")
        outcome = self._waiting[call_id] = asyncio.get_running_loop().create_future()
        try:
            either: list[asyncio.Future[Any]] = [outcome, self.exit_status]
            await asyncio.wait(either, timeout=timeout_s, return_when=asyncio.FIRST_COMPLETED)
            if outcome.done():
                return result_of(outcome.result())
            self.retired = True
            if self.exit_status.done():
                detail = f"the function's process ended with status {self.exit_status.result()}"
                error_type = AskError if call_id in self._begun else _NotBegunError
                raise error_type(Cause.CRASHED, detail)
            cause = timeout_cause(time.monotonic() - started, timeout_s)
            raise AskError(cause, f"no result within {timeout_s:g} s")
        finally:
            del self._waiting[call_id]
            self._begun.discard(call_id)
            if self.retired and not self._waiting:
                self._kill()

    async def aclose(self) -> None:
        self._kill()
        await asyncio.shield(self.exit_status)

    def _kill(self) -> None:
        self.retired = True
        if not self.exit_status.done():
            kill_group(self._process)

    async def _listen(self) -> int:
        assert self._process.stdout and self._process.stdin
        with suppress(ValueError, RecursionError):  # The last line was cut off, or nests too deep.
            async for line in self._process.stdout:
                match json.loads(line):
                    case {"begun": call_id} if call_id in self._waiting:
                        self._begun.add(call_id)
                    case {"id": call_id} as outcome if call_id in self._waiting:
                        self._waiting[call_id].set_result(outcome)
        self._kill()
        self._process.stdin.close()
        return await self._process.wait()


class HostedFunction:
    """A function in a child process, which is replaced when it dies or a call times out."""

    def __init__(
        self, settings: FunctionSettings, folder: Path, max_result_bytes: int = 8 * MIB
    ) -> None:
        self._settings = settings
        self._folder = folder.absolute()
        self._max_result_bytes = max_result_bytes
        self._hosts: list[_Host] = []
        self._starting = asyncio.Lock()

    @asynccontextmanager
    async def opened(self, secrets: Secrets) -> AsyncIterator[Self]:
        """Import the function, or raise InputError. Kill its processes on the way out."""
        async with aclosing(self):
            try:
                await self._ready_host()
            except AskError as error:
                raise InputError(
                    f"can't load `{self._settings.function}` ({error.summary}). Put "
                    "the module beside the config, or set `interpreter` to a Python that has it "
                    "and its packages; a slow import needs a longer `start_timeout`.",
                    secrets.redact(error.quote),
                ) from None
            yield self

    async def aclose(self) -> None:
        await asyncio.gather(*(host.aclose() for host in self._hosts))

    async def call(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        """Return the function's result, as JSON carries it. Raises AskError."""
        message = {"args": args, "kwargs": kwargs}
        host = await self._ready_host()
        with suppress(_NotBegunError):
            return await host.call(message, self._settings.timeout)
        return await (await self._ready_host()).call(message, self._settings.timeout)

    async def _ready_host(self) -> _Host:
        """Return a live child, starting one if need be. Its import counts toward no `timeout`."""
        async with self._starting:
            if not self._hosts or self._hosts[-1].retired:
                host = _Host(await self._spawn())
                self._hosts = [*(old for old in self._hosts if not old.exit_status.done()), host]
                try:
                    await host.call(None, self._settings.start_timeout)
                except BaseException:
                    await host.aclose()
                    raise
            return self._hosts[-1]

    async def _spawn(self) -> Process:
        settings = self._settings
        interpreter = settings.interpreter.absolute() if settings.interpreter else sys.executable
        arguments = (settings.function, self._folder, self._max_result_bytes)
        try:
            # Run as text: as a file, it would put our modules on the user's import path.
            return await asyncio.create_subprocess_exec(
                interpreter,
                "-c",
                _HOST_PROGRAM.read_text("utf-8"),
                *map(str, arguments),
                stdin=PIPE,
                stdout=PIPE,
                cwd=self._folder,
                limit=self._max_result_bytes + MIB,
                start_new_session=True,
            )
        except OSError as error:
            raise AskError(Cause.CRASHED, f"can't run {interpreter} ({error.strerror})") from None
