"""Runs a program to its end, within a deadline and a size cap, and leaves nothing of it behind."""

import asyncio
import errno
import os
import signal
import time
from asyncio.subprocess import Process
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, NamedTuple

from auditor.errors import AskError, Cause, timeout_cause

_KEPT_STDERR_BYTES = 65_536
_LAST_WORDS_S = 1


class Invocation(NamedTuple):
    arguments: Sequence[bytes]
    environment: dict[bytes, bytes]
    stdin: bytes
    folder: Path


class Finished(NamedTuple):
    status: int
    stdout: bytes
    stderr: str
    """Its end."""


class _Output(asyncio.Protocol):
    """Keeps the last `most_bytes`. If that isn't enough for `whole` output, it ends there."""

    def __init__(self, most_bytes: int, *, whole: bool) -> None:
        self.data = bytearray()
        self.ended = asyncio.Event()
        self.overflowed = False
        self._most_bytes, self._whole = most_bytes, whole

    def data_received(self, data: bytes) -> None:
        self.data += data
        if len(self.data) > self._most_bytes:
            del self.data[: -self._most_bytes]
            self.overflowed = True
            if self._whole:
                self.ended.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self.ended.set()


async def run(invocation: Invocation, *, timeout_s: float, max_bytes: int) -> Finished:
    stdout, stderr = _Output(max_bytes, whole=True), _Output(_KEPT_STDERR_BYTES, whole=False)
    with ExitStack() as pipes:
        starting = asyncio.create_task(_start(invocation, stdout, stderr, pipes))
        try:
            # Shielded, or a cancellation could lose the only record of a process that has begun.
            process = await asyncio.shield(starting)
            await _wait(process, stdout, timeout_s)
        finally:
            await _end(starting)
        if stdout.overflowed:
            raise AskError(
                Cause.TOO_LARGE, f"the output passed `max_reply_size`, {max_bytes:,} bytes"
            )
        with suppress(TimeoutError):
            await asyncio.wait_for(stderr.ended.wait(), _LAST_WORDS_S)
        return Finished(
            await process.wait(), bytes(stdout.data), stderr.data.decode(errors="replace")
        )


async def _start(
    invocation: Invocation, stdout: _Output, stderr: _Output, pipes: ExitStack
) -> Process:
    """The pipes are our own: uvloop's are sockets, which a script can't open as /dev/stderr."""
    loop = asyncio.get_running_loop()
    try:
        with ExitStack() as theirs:

            def pipe(*, we_read: bool) -> tuple[IO[bytes], int]:
                ours, other = os.pipe()[:: 1 if we_read else -1]
                theirs.callback(os.close, other)
                return pipes.enter_context(os.fdopen(ours, "rb" if we_read else "wb", 0)), other

            ends = [pipe(we_read=False), pipe(we_read=True), pipe(we_read=True)]
            pipes.callback((await loop.connect_read_pipe(lambda: stdout, ends[1][0]))[0].close)
            pipes.callback((await loop.connect_read_pipe(lambda: stderr, ends[2][0]))[0].close)
            _feed(ends[0][0], invocation.stdin, pipes)
            return await asyncio.create_subprocess_exec(
                *invocation.arguments,
                stdin=ends[0][1],
                stdout=ends[1][1],
                stderr=ends[2][1],
                env=invocation.environment,
                cwd=invocation.folder,
                start_new_session=True,
            )
    except OSError as error:
        if error.errno == errno.E2BIG:
            raise AskError(Cause.REQUEST, "an argument is too long. Send it on `stdin`") from None
        why = os.strerror(error.errno or errno.EIO)
        raise AskError(Cause.CRASHED, f"can't run the command ({why})") from None


def _feed(file: IO[bytes], data: bytes, pipes: ExitStack) -> None:
    """Writes as fast as the program reads, which it need not do at all."""
    loop, descriptor, rest = asyncio.get_running_loop(), file.fileno(), memoryview(data)

    def stop() -> None:
        if not file.closed:
            loop.remove_writer(descriptor)
            file.close()

    def write() -> None:
        nonlocal rest
        try:
            rest = rest[os.write(descriptor, rest) :]
        except BlockingIOError:
            return
        except OSError:
            rest = rest[:0]
        if not rest:
            stop()

    os.set_blocking(descriptor, False)
    loop.add_writer(descriptor, write)
    pipes.callback(stop)


async def _wait(process: Process, stdout: _Output, timeout_s: float) -> None:
    started = time.monotonic()
    try:
        async with asyncio.timeout(timeout_s):
            await stdout.ended.wait()
            if not stdout.overflowed:
                await process.wait()
    except TimeoutError:
        detail = f"the command did not end within {timeout_s:g} s"
        if process.returncode is not None:
            detail = (
                f"the command ended with status {process.returncode}, but something that it "
                f"started still held its output after {timeout_s:g} s"
            )
        raise AskError(timeout_cause(time.monotonic() - started, timeout_s), detail) from None


async def _end(starting: asyncio.Task[Process]) -> None:
    with suppress(AskError):
        process = await asyncio.shield(starting)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        await process.wait()
