"""Saving trials while a run asks for more."""

import asyncio
import threading
import time
from contextlib import nullcontext

import pytest

from auditor.errors import StoreError
from auditor.replay.recorder import MOST_DURING_A_SAVE, Recorder
from auditor.replay.run_log import RunLog
from auditor.replay.runner import open_runner
from auditor.store.runs import renew_lease
from tests.support import on_sqlite, right, wait_until

pytestmark = on_sqlite


def record(bot, log, renew):
    """Ask one run's queries. Each save starts by calling `renew`."""
    claimed = bot.claim()

    async def run():
        recorder = Recorder(bot.database, bot.audit, claimed.run, log, patience_s=0, renew=renew)
        async with open_runner(bot.audit) as runner, recorder:
            return await runner.run(claimed.queries, log, recorder=recorder)

    return asyncio.run(run())


@pytest.mark.slow
@pytest.mark.parametrize("fails", [False, True])
def test_asking_waits_for_a_save_that_falls_behind(bot, fails):
    most, saving, asked_by_then = 1 + MOST_DURING_A_SAVE, threading.Event(), []

    async def reply(seen):
        if len(bot.server.seen) == 2:
            await asyncio.to_thread(saving.wait, 30)
        return right(seen)

    def slow_at_first(transaction, run):
        if not saving.is_set():
            saving.set()
            wait_until(lambda: len(bot.server.seen) >= most)
            time.sleep(0.3)
            asked_by_then.append(len(bot.server.seen))
        if fails:
            raise StoreError("the disk is full.")
        return renew_lease(transaction, run)

    bot.configure(most + 40, {"concurrency": 1}, sample=most + 40)
    bot.server.reply, log = reply, RunLog()
    with pytest.raises(StoreError, match="disk is full") if fails else nullcontext():
        record(bot, log, slow_at_first)
    assert asked_by_then == [most]
    assert log.trials == (most if fails else most + 40)
    assert len(bot.project.export()) == (0 if fails else most + 40)


def test_a_run_that_has_lost_its_lease_stops_asking_and_saves_nothing(bot):
    bot.configure(10, {"concurrency": 1})
    bot.server.reply = lambda seen: right(seen) if len(bot.server.seen) < 3 else asyncio.sleep(600)
    assert record(bot, RunLog(), lambda *_: False) == "interrupted"
    assert bot.project.export() == []
