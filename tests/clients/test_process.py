"""A program is run the same way on either loop, and in any thread."""

import asyncio
import os
from pathlib import Path

import pytest

from auditor.clients import process
from auditor.errors import AskError, Cause
from tests.targets.asking import wait_for_the_end_of


@pytest.fixture
def call(tmp_path):
    def call(*words, timeout_s=20):
        given = {"stdin": b"x" * 200_000, "environment": dict(os.environb), "folder": tmp_path}
        return process.run(words, **given, timeout_s=timeout_s, max_bytes=200_000)

    return call


def test_a_script_can_open_its_streams_by_name(call, run):
    script = b"cat /dev/stdin > /dev/stdout; seq 50000 > /dev/stderr; exit 3"
    status, stdout, stderr = run(call(b"sh", b"-c", script))
    assert (status, stdout, len(stderr)) == (3, b"x" * 200_000, 65_536)
    assert stderr.endswith("49999\n50000\n")


@pytest.mark.parametrize(
    ("script", "cause"), [(b"wait", Cause.TIMEOUT), (b"cat; echo; wait", Cause.TOO_LARGE)]
)
def test_passing_a_limit_kills_the_whole_group(call, run, tmp_path, script, cause):
    with pytest.raises(AskError) as raised:
        run(call(b"sh", b"-c", b"sleep 60 & echo $$ $! > pids; " + script, timeout_s=0.5))
    assert raised.value.cause is cause
    wait_for_the_end_of(tmp_path)


def test_a_cancellation_at_any_moment_leaves_no_child_and_no_pipe(call, run, tmp_path):
    async def cancel(turns, *words):
        task = asyncio.create_task(call(*words))
        for _ in range(turns):
            await asyncio.sleep(0 if turns < 19 else 0.02)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task

    async def main():
        assert len((await call(b"cat")).stdout) == 200_000
        await asyncio.sleep(0.05)
        before = len(list(Path("/dev/fd").iterdir()))
        for turns in range(20):
            await cancel(turns, b"sh", b"-c", b"echo $$ >> pids; exec sleep 60")
        await cancel(1, b"./absent")
        with pytest.raises(AskError, match="can't run the command"):
            await call(b"./absent")
        await asyncio.sleep(0.05)
        assert len(list(Path("/dev/fd").iterdir())) <= before

    run(main())
    wait_for_the_end_of(tmp_path)
