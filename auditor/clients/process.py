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
from typing import NamedTuple

from auditor.errors import AskError, Cause, timeout_cause

_KEPT_STDERR_BYTES = 65_536
_STDERR_GRACE_S = 1


class Finished(NamedTuple):
    status: int
    stdout: bytes
    stderr_tail: str


async def run(
    arguments: Sequence[bytes],
    *,
    stdin: bytes,
    environment: dict[bytes, bytes],
    folder: Path,
    timeout_s: float,
    max_bytes: int,
) -> Finished:
    """Run a program, then kill its process group. Raises AskError if it passes a limit."""
    stdout, stderr, tail = asyncio.StreamReader(), asyncio.StreamReader(), bytearray()

    async def start() -> Process:
        try:
            # These are real pipes: uvloop's `PIPE` is a socket, which /dev/stdin can't open.
            with ExitStack() as their_ends:
                return await asyncio.create_subprocess_exec(
                    *arguments,
                    stdin=await _pipe_from(stdin, their_ends),
                    stdout=await _pipe_to(stdout, their_ends, cleanup),
                    stderr=await _pipe_to(stderr, their_ends, cleanup),
                    env=environment,
                    cwd=folder,
                    start_new_session=True,
                )
        except OSError as error:
            if error.errno == errno.E2BIG:
                detail = "an argument is too long. Send it on `stdin`"
                raise AskError(Cause.REQUEST, detail) from None
            why = os.strerror(error.errno or errno.EIO)
            raise AskError(Cause.CRASHED, f"can't run the command ({why})") from None

    with ExitStack() as cleanup:
        starting = asyncio.create_task(start())
        tailing = asyncio.create_task(_keep_tail(stderr, tail))
        cleanup.callback(tailing.cancel)
        try:
            # Shielded, or a cancellation could lose the only record of a process that has begun.
            process = await asyncio.shield(starting)
            output = await _read_to_exit(process, stdout, timeout_s, max_bytes)
        finally:
            with suppress(AskError):  # It never started.
                kill_group(process := await asyncio.shield(starting))
                status = await process.wait()
        await asyncio.wait([tailing], timeout=_STDERR_GRACE_S)
        return Finished(status, output, tail.decode(errors="replace"))


def kill_group(process: Process) -> None:
    """Kill a process that leads its own session, and all that it started."""
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)


async def _pipe_from(data: bytes, their_ends: ExitStack) -> int:
    theirs, ours = os.pipe()
    their_ends.callback(os.close, theirs)
    loop = asyncio.get_running_loop()
    pipe, _ = await loop.connect_write_pipe(asyncio.Protocol, os.fdopen(ours, "wb", 0))
    pipe.write(data)
    pipe.close()
    return theirs


async def _pipe_to(reader: asyncio.StreamReader, their_ends: ExitStack, our_ends: ExitStack) -> int:
    ours, theirs = os.pipe()
    their_ends.callback(os.close, theirs)
    loop, protocol = asyncio.get_running_loop(), asyncio.StreamReaderProtocol(reader)
    pipe, _ = await loop.connect_read_pipe(lambda: protocol, os.fdopen(ours, "rb", 0))
    our_ends.callback(pipe.close)
    return theirs


async def _keep_tail(stream: asyncio.StreamReader, tail: bytearray) -> None:
    while chunk := await stream.read(_KEPT_STDERR_BYTES):
        tail[:] = (tail + chunk)[-_KEPT_STDERR_BYTES:]


async def _read_to_exit(
    process: Process, stdout: asyncio.StreamReader, timeout_s: float, max_bytes: int
) -> bytes:
    started = time.monotonic()
    try:
        async with asyncio.timeout(timeout_s):
            try:
                await stdout.readexactly(max_bytes + 1)
            except asyncio.IncompleteReadError as ended:
                await process.wait()
                return ended.partial
    except TimeoutError:
        detail = f"the command did not end within {timeout_s:g} s"
        if process.returncode is not None:
            detail = (
                f"the command ended with status {process.returncode}, but something that it "
                f"started still held its output after {timeout_s:g} s"
            )
        raise AskError(timeout_cause(time.monotonic() - started, timeout_s), detail) from None
    raise AskError(Cause.TOO_LARGE, f"the output passed `max_reply_size`, {max_bytes:,} bytes")
