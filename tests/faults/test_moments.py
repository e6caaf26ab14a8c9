"""Faults whose moment is too short to hit from outside, in this process on a real database."""

import asyncio
import logging
import time
from contextlib import aclosing, contextmanager
from dataclasses import replace
from itertools import cycle

import pytest

from auditor.daemon import schedule
from auditor.daemon.events import Faults
from auditor.daemon.reload import LoadedConfig
from auditor.daemon.snapshot import Snapshot
from auditor.daemon.traffic import Traffic
from auditor.errors import StoreError
from auditor.judges.pool import JudgePool
from auditor.monitor.notices import drill, resolved
from auditor.replay import batches, recorder
from auditor.replay.run_log import RunLog
from auditor.store import database, incidents, writing
from auditor.store.audits import ensure_audit
from auditor.store.batches import create_batches, read_batches, take_batch
from auditor.store.outbox import Mailbox, claim_notice, next_notice, settle_notice
from auditor.store.writing import write
from tests.support import on_sqlite, right, wait_until, wrong_below

pytestmark = on_sqlite

ONE_SLOT = "every 1000d"


def until(condition):
    return asyncio.to_thread(wait_until, condition)


def execute(bot, statement):
    with bot.database.writing() as transaction:
        transaction.exec_driver_sql(statement)


def start_scheduler(bot, names=("bot",)):
    live = LoadedConfig(bot.audit.config, faults := Faults())
    live.audits = {name: replace(bot.audit, name=name) for name in names}
    duty = replace(bot.duty(live.judges), current=live.audits.get)
    snapshot = Snapshot(live, bot.database, faults)
    traffic = Traffic(live, bot.database, faults)
    scheduler = schedule.Scheduler(live, duty, traffic, snapshot, faults, seed=None)
    scheduler.follow_config()
    return scheduler


def test_commits_that_seem_to_fail_are_neither_repeated_nor_forgotten(bot, monkeypatch, caplog):
    bot.configure(40, schedule=ONE_SLOT)
    bot.server.reply, begin, is_lost = wrong_below(20), bot.database.writing, cycle([True, False])

    @contextmanager
    def losing_the_reply(about):
        with begin(about) as transaction:
            yield transaction
        if next(is_lost):
            raise StoreError("the connection was lost.")

    async def run():
        scheduler = start_scheduler(bot)
        await until(lambda: bot.server.seen)
        await scheduler.drain(30, 1)

    monkeypatch.setattr(bot.database, "writing", losing_the_reply)
    monkeypatch.setattr(writing, "_RETRY_EVERY_S", 0)
    monkeypatch.setattr(schedule, "LEASE_POLL_S", 600)
    with caplog.at_level(logging.INFO, "auditor"):
        asyncio.run(run())
    assert "run finished" in caplog.text and caplog.text.count("FIRING") == 1
    assert len(bot.project.export()) == len(bot.server.seen) == 40


def test_a_write_does_not_queue_behind_the_claims_of_every_audit(bot):
    bot.configure(1, schedule=ONE_SLOT)

    def count_runs(transaction):
        return transaction.exec_driver_sql("SELECT count(*) FROM runs").scalar()

    async def run():
        with bot.database.writing():
            scheduler = start_scheduler(bot, [f"bot-{n}" for n in range(20)])
            await asyncio.sleep(0.3)  # Until each audit's job has fired.
            renewal = asyncio.create_task(write(bot.database, count_runs, about="bot"))
            await asyncio.sleep(0)
        ahead = await renewal
        await scheduler.drain(30, 1)
        return ahead

    assert 0 < asyncio.run(run()) <= 2


def test_a_lost_lease_does_not_cut_off_the_check_for_memorization(bot, monkeypatch):
    bot.configure(1, schedule=ONE_SLOT)
    stopped = []

    async def revoking(_):
        execute(bot, "UPDATE runs SET status = 'interrupted'")
        await asyncio.sleep(600)

    async def check_if_due(_audit, log, _duty):
        stopped.append(log.stop.is_set())

    async def run():
        scheduler = start_scheduler(bot)
        await until(lambda: stopped)
        await scheduler.drain(30, 1)

    bot.server.reply = revoking
    monkeypatch.setattr(schedule, "check_if_due", check_if_due)
    monkeypatch.setattr(recorder, "LEASE_S", 0.2)
    asyncio.run(run())
    assert not stopped[0]


@pytest.mark.parametrize("hangs", [False, True])
def test_after_an_outage_a_holder_has_time_to_renew_before_its_run_is_taken(
    bot, monkeypatch, hangs
):
    bot.configure(10, schedule=ONE_SLOT)
    bot.claim()
    execute(bot, "UPDATE runs SET lease_until = 1")
    begin, ended, asked = bot.database.driver.begin_writing, [], []

    def begin_once_it_is_back(*arguments):
        if not ended:
            time.sleep(0.6 * hangs)
            ended.append(time.monotonic())
            if not hangs:
                raise StoreError("the server is down.")
        begin(*arguments)

    async def run():
        scheduler = start_scheduler(bot)
        await until(lambda: asked)
        await scheduler.drain(30, 1)

    bot.server.reply = lambda seen: asked.append(time.monotonic()) or right(seen)
    monkeypatch.setattr(bot.database.driver, "begin_writing", begin_once_it_is_back)
    monkeypatch.setattr(database, "_GRACE_S", 0.5)
    monkeypatch.setattr(writing, "_RETRY_EVERY_S", 0)
    monkeypatch.setattr(schedule, "LEASE_POLL_S", 0.05)
    asyncio.run(run())
    assert asked[0] - ended[0] >= 0.5 and len(bot.project.export()) == 10


def test_a_lapsed_batch_is_taken_last_and_not_just_after_an_outage(bot):
    bot.configure(16)
    run = bot.claim().run
    with bot.database.writing() as transaction:
        create_batches(transaction, run, 16, 8)
        transaction.exec_driver_sql("UPDATE batches SET holder = 1 WHERE start = 0")
        assert take_batch(transaction, run, just_back=False).start == 8
        assert all(batch.holder for batch in read_batches(transaction, run, just_back=True))
        assert take_batch(transaction, run, just_back=True) is None
        assert take_batch(transaction, run, just_back=False).start == 0


class DeadBroker:
    is_up = False

    def offer(self, *_):
        pass


def hand_out(bot, log=None):
    claimed = bot.claim()

    async def handed_out():
        saving = recorder.Recorder(bot.database, bot.audit, claimed.run, log or RunLog())
        async with aclosing(JudgePool()) as judges, saving:
            return await batches.hand_out(saving, claimed.queries, DeadBroker(), judges)

    return asyncio.create_task(handed_out())


def test_a_daemon_that_has_lost_a_batch_goes_on_to_take_others(bot):
    def robbing(seen):
        if len(bot.server.seen) == 1:  # A worker took it over, and died.
            execute(bot, "UPDATE batches SET holder = 1, lease_until = 0")
        return right(seen)

    async def run():
        return await asyncio.wait_for(hand_out(bot), 30)

    bot.configure(16)
    bot.server.reply = robbing
    assert asyncio.run(run()) == "finished"
    assert len(bot.project.export()) == 16


def test_a_daemon_that_asks_its_own_batches_still_warns_of_a_misspelt_flag(bot):
    async def run():
        await hand_out(bot, log)

    bot.configure(16, {"abstained": "misspelt"})
    log = RunLog()
    asyncio.run(run())
    assert "no reply carried the `abstained` flag" in log.warnings()[0]


def test_handing_out_can_be_cancelled_while_the_database_is_away(bot):
    async def run():
        task = hand_out(bot)
        await until(lambda: bot.server.seen)
        away = bot.project.database.rename(bot.project.folder / "away")
        task.cancel()
        await asyncio.wait([task], timeout=10)
        away.rename(bot.project.database)
        return task.cancelled()

    bot.configure(16)
    bot.server.reply = lambda _: asyncio.sleep(600)
    assert asyncio.run(run())


@pytest.fixture
def outbox(bot):
    """With both ends of an incident. Gives a transaction, and a function that claims the next."""
    with bot.database.writing() as transaction:
        audit_id, notice = ensure_audit(transaction, "bot"), drill("http://127.0.0.1:1", 0)
        incidents.insert(transaction, audit_id, notice, None, (), 0)
        incidents.announce(transaction, notice, ["hook"], 0)
        incidents.close(transaction, audit_id, resolved(notice, "Over.", 1), 1, recovered=True)

        def claim(for_s=15):
            mailbox = Mailbox("hook", "", ["bot"])
            pending = next_notice(transaction, mailbox, repeat_every_s=None, skip=[])
            return pending and claim_notice(transaction, pending, for_s)

        yield transaction, claim


@pytest.mark.parametrize("retry_in_s", [None, 0])
def test_a_sender_that_has_lost_its_claim_can_not_end_the_next_one(outbox, retry_in_s):
    transaction, claim = outbox
    frozen, _ = claim(-1), claim()
    settle_notice(transaction, frozen, retry_in_s=retry_in_s)
    assert claim() is None


@pytest.mark.parametrize("on_its_way", [False, True])
def test_a_resolution_is_sent_again_after_a_firing_that_may_have_come_late(outbox, on_its_way):
    transaction, claim = outbox
    frozen = claim(-1)
    settle_notice(transaction, claim(), retry_in_s=None)
    resolution = claim(-5)
    for pending in (frozen, resolution) if on_its_way else (resolution, frozen):
        settle_notice(transaction, pending, retry_in_s=None)
    assert claim().notice.status == "resolved"


def test_a_claim_from_before_the_clock_was_set_back_holds_up_no_page(outbox):
    _, claim = outbox
    assert claim(3600).id == claim().id
