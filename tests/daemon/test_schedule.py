"""When runs start, as their target sees it."""

import asyncio
import time
from contextlib import asynccontextmanager, closing
from dataclasses import replace
from datetime import datetime, timedelta

import pytest
from apscheduler.schedulers import base
from apscheduler.schedulers.asyncio import AsyncIOScheduler

from auditor.daemon import schedule
from auditor.daemon.events import Faults
from auditor.daemon.reload import LoadedConfig
from auditor.daemon.snapshot import Snapshot
from auditor.daemon.traffic import Traffic
from auditor.replay.operations import pause
from auditor.store.actions import Actor
from tests.support import on_sqlite, right, wait_until

pytestmark = [on_sqlite, pytest.mark.waits]

ONE_SLOT = "every 1000d"


@asynccontextmanager
async def scheduling(bot, copies=1):
    """Runs the bot's schedule, under that many names, and follows its config as a daemon does."""
    live = LoadedConfig(bot.audit.config, faults := Faults())
    await live.start()
    live.audits |= {f"bot-{n}": replace(bot.audit, name=f"bot-{n}") for n in range(1, copies)}
    duty = replace(bot.duty(live.judges), current=lambda name: live.audits.get(name))

    async def follow():
        while True:
            scheduler.follow_config()
            await asyncio.sleep(0.1)
            await live.refresh()

    with closing(Snapshot(live, bot.database, faults)) as snapshot:
        traffic = Traffic(live, bot.database, faults)
        scheduler = schedule.Scheduler(live, duty, traffic, snapshot, faults, seed=0)
        following = asyncio.create_task(follow())
        yield live
        following.cancel()
        await scheduler.drain(20, 5)
        await live.aclose()
    assert not faults.count


def asked(server, times):
    """Waits for less than the periodic look takes, so that this can't stand in for a slot."""
    return asyncio.to_thread(wait_until, lambda: len(server.seen) >= times, 10)


def run_until_asked(bot, times):
    async def run():
        async with scheduling(bot):
            await asked(bot.server, times)

    asyncio.run(run())


def test_each_slot_gets_one_run(bot):
    bot.configure(1, schedule="every 1s")
    began = time.time()
    run_until_asked(bot, 3)
    assert 3 <= len(bot.server.seen) <= int(time.time()) - int(began) + 1


@pytest.mark.parametrize("runs", [0, 1])
def test_no_run_starts_once_apscheduler_stops_waking(bot, monkeypatch, runs):
    async def run():
        async with scheduling(bot):
            await asked(bot.server, runs)
            monkeypatch.setattr(AsyncIOScheduler, "wakeup", lambda _: None)
            await asyncio.sleep(1.5)  # A wake-up that was set already may still come.
            before = len(bot.server.seen)
            await asyncio.sleep(2)
            assert len(bot.server.seen) == before and bool(before) == bool(runs)

    bot.configure(1, schedule="every 1s")
    monkeypatch.setattr(schedule, "LOOK_EVERY_S", 0.2)
    if not runs:
        monkeypatch.setattr(AsyncIOScheduler, "wakeup", lambda _: None)
    asyncio.run(run())


def test_a_slot_that_falls_during_a_run_is_taken_when_that_run_ends(bot):
    times = []

    async def past_the_next_slot(seen):
        times.append(time.time())
        if len(times) == 1:
            await asyncio.sleep(4.1 - time.time() % 4)
        return right(seen)

    bot.configure(1, schedule="every 4s")
    bot.server.reply = past_the_next_slot
    run_until_asked(bot, 2)
    assert times[1] // 4 == times[0] // 4 + 1


def test_a_pause_that_ends_between_slots_is_noticed(bot, monkeypatch):
    bot.configure(1, schedule=ONE_SLOT)
    monkeypatch.setattr(schedule, "LOOK_EVERY_S", 0.2)
    with bot.database.writing() as transaction:
        pause(transaction, "bot", until := time.time() + 1.5, Actor("Ada", time.time()))
    run_until_asked(bot, 1)
    assert time.time() > until


def test_a_run_whose_process_died_is_taken_over_soon_after_its_lease_lapses(bot):
    bot.configure(1, schedule=ONE_SLOT)
    bot.claim()
    with bot.database.writing() as transaction:
        transaction.exec_driver_sql(f"UPDATE runs SET lease_until = {(until := time.time() + 1.5)}")
    run_until_asked(bot, 1)
    assert time.time() > until


def test_runs_go_on_when_this_machines_clock_is_set_back(bot, monkeypatch):
    class DayEarlier(datetime):
        @classmethod
        def now(cls, tz):
            return datetime.now(tz) - timedelta(days=1)

    async def run():
        async with scheduling(bot):
            await asked(bot.server, 1)
            await asyncio.sleep(0.5)
            for module in (base, schedule):
                monkeypatch.setattr(module, "datetime", DayEarlier)
            await asked(bot.server, len(bot.server.seen) + 2)

    bot.configure(1, schedule="every 2s")
    monkeypatch.setattr(schedule, "LOOK_EVERY_S", 2)
    asyncio.run(run())


def test_a_new_schedule_takes_effect_without_a_restart(bot):
    async def run():
        async with scheduling(bot):
            await asked(bot.server, 1)
            bot.configure(schedule="every 1s")
            await asked(bot.server, 3)

    bot.configure(1, schedule=ONE_SLOT)
    asyncio.run(run())


def test_a_busy_loop_delays_a_run_but_cannot_keep_it_from_starting(bot):
    async def run():
        async with scheduling(bot), asyncio.timeout(30):
            while not bot.server.seen:
                time.sleep(0.012)
                await asyncio.sleep(0)

    bot.configure(1, schedule=ONE_SLOT)
    asyncio.run(run())
    with bot.database.reading() as transaction:
        waited = "SELECT asked_at - started_at FROM trials, runs"
        assert transaction.exec_driver_sql(waited).scalar_one() >= 1


def test_a_run_that_waited_for_its_turn_starts_on_the_config_as_it_then_is(bot, serve):
    old, new, names = bot.server, serve(right), ["bot", "bot-1", "bot-2", "bot-3"]

    async def run():
        async with scheduling(bot, len(names)) as live:
            with bot.database.writing():  # Two audits get a turn, and wait for this lock.
                await asyncio.sleep(0.3)
                live.audits = {name: replace(moved, name=name) for name in names}
            await asked(new, 2)

    bot.configure(1, {"url": new.url}, schedule=ONE_SLOT)
    moved = bot.audit
    bot.configure(1, schedule=ONE_SLOT)
    asyncio.run(run())
    assert len(old.seen) == 2
