import asyncio
import time
from contextlib import closing

import pytest

from auditor.daemon.events import Faults
from auditor.daemon.reload import LiveConfig
from auditor.daemon.schedule import Scheduler, wait_for_room
from auditor.daemon.snapshot import Snapshot
from auditor.replay.scheduled import Duty
from auditor.settings.config import load_config
from auditor.store.database import open_database
from tests.support import numbered, right


def slow_passes_before_a_run_starts(most):
    passes = 0

    async def hog():
        nonlocal passes
        while passes < most:
            time.sleep(0.02)
            passes += 1
            await asyncio.sleep(0)

    async def start_a_run():
        hogging = asyncio.create_task(hog())
        await wait_for_room()
        hogging.cancel()

    asyncio.run(start_a_run())
    return passes


def test_a_run_starts_once_the_loop_has_room():
    assert slow_passes_before_a_run_starts(most=5) == 5


@pytest.mark.waits
def test_a_loop_that_stays_busy_cannot_keep_a_run_from_starting():
    assert slow_passes_before_a_run_starts(most=500) <= 51


def test_a_run_that_waited_for_its_turn_starts_on_the_config_as_it_then_is(project, serve):
    old, new, faults = serve(right), serve(right), Faults()
    project.configure({"url": old.url}, numbered(5), schedule="every 365d")

    async def change_the_target_meanwhile(database):
        loaded = LiveConfig(load_config(project.config), database, faults)
        await loaded.start()
        with closing(Snapshot(loaded, database, faults)) as snapshot:
            duty = Duty(
                database=database,
                current=lambda name: loaded.audits.get(name),
                own_url="",
                judges=loaded.judges,
            )
            scheduler = Scheduler(loaded, duty, snapshot, faults, seed=0)
            scheduler.turns = asyncio.Semaphore(0)
            scheduler.follow_config()
            await asyncio.sleep(0.05)
            before = loaded.config
            project.configure({"url": new.url}, schedule="every 365d")
            async with asyncio.timeout(30):
                while loaded.config is before:
                    await asyncio.sleep(0.05)
                    await loaded.refresh()
                scheduler.turns.release()
                while not (old.seen or new.seen):
                    await asyncio.sleep(0.05)
            await scheduler.drain(20, 5)

    with closing(open_database(project.database)) as database:
        asyncio.run(change_the_target_meanwhile(database))
    assert (len(old.seen), len(new.seen), faults.count) == (0, 5, 0)
