"""Fixes reach daemons and workers, also in the middle of a run."""

import asyncio
import time

import pytest

from auditor.daemon.events import Faults
from auditor.daemon.reload import LoadedConfig
from auditor.model import Place, RunStatus
from auditor.replay.fixing import as_fixed
from auditor.review import fixes
from auditor.store import runs
from auditor.store.actions import Actor
from auditor.store.history import read_trials
from tests.daemons import BRISK, Daemon, Worker
from tests.support import counts, on_both_databases, right, wait_until, wrong_below

EVERY_SECOND = {"schedule": "every 1s", "contracts": {"falsification_rate": {"max": 0.9}}}


def count(daemon):
    return counts(daemon.standing("faq"))


@pytest.mark.slow
@on_both_databases
def test_replicas_start_with_the_fixes_follow_them_and_take_the_exported_file(desk, serve):
    desk.url = (server := serve(wrong_below(3))).url
    desk.configure(10, **EVERY_SECOND)
    flag = desk.flag("q0")
    daemons = [Daemon(desk.project, constants=BRISK) for _ in range(2)]
    wait_until(lambda: count(daemons[0]) == (2, 9))
    assert 0 not in {each.number for each in server.seen}

    desk.accept("q1", "Something else"), desk.flag("q2"), desk.undo(flag)
    wait_until(lambda: [*map(count, daemons)] == [(1, 9)] * 2)
    assert not any(each.events("reloaded") for each in daemons)

    (draft := desk.path.with_name("draft")).write_bytes(desk.export())
    draft.replace(desk.path)
    for daemon in daemons:
        wait_until(lambda daemon=daemon: daemon.events("reloaded"))
        assert (count(daemon), daemon.events("reload_waits")) == ((1, 9), [])


def test_following_fixes_reads_no_file_and_leaves_other_audits_as_they_are(desk):
    desk.configure(3, more={"peer": {}})

    async def follow():
        loaded = LoadedConfig(desk.audit.config, Faults(), desk.database)
        await loaded.start()
        peer = loaded.audits["peer"]
        desk.path.unlink()
        desk.flag("q1")
        await asyncio.to_thread(desk.add, "New?")
        await loaded.follow_fixes()
        audits = loaded.audits
        await loaded.follow_fixes()
        assert loaded.audits is audits
        assert audits["peer"] is peer
        assert [each.text for each in audits["faq"].holdout] == ["question 0", "question 2", "New?"]
        await loaded.aclose()

    asyncio.run(follow())


def test_a_run_that_is_taken_over_after_a_fix_goes_on_and_counts_no_fixed_row(bot):
    bot.configure(10, schedule="every 1h")
    bot.run(reply=wrong_below(10))
    claimed = bot.claim(after_s=3600)
    with bot.database.writing() as transaction:
        actor = Actor("Ann", time.time())
        fixes.flag(transaction, bot.audit, Place(1, 0), actor)
        fixes.accept(transaction, bot.audit, Place(1, 1), "Something else", actor)
        runs.release_lease(transaction, claimed.run)
        bot.audit = as_fixed(transaction, bot.audit)

    again = bot.claim(after_s=0)

    assert (again.run.id, again.queries) == (claimed.run.id, claimed.queries)
    assert bot.perform(again)[0].status is RunStatus.FINISHED
    assert bot.standing().rates["falsification_rate"].count[:2] == (8, 8)


def test_a_run_whose_every_row_is_flagged_meanwhile_still_ends(bot):
    bot.configure(2, sample=1)
    bot.run(2, reply=wrong_below(2))
    claimed, as_begun = bot.claim(), bot.audit
    with bot.database.writing() as transaction:
        run = 1 + (next(read_trials(transaction, 2)).query.key == claimed.queries[0].key)
        fixes.flag(transaction, bot.audit, Place(run, 0), Actor("Ann", time.time()))
        bot.audit = as_fixed(transaction, bot.audit)

    assert bot.perform(claimed, as_begun)[0].status is RunStatus.FINISHED
    assert bot.standing().rates["falsification_rate"].count[:2] == (1, 1)


def test_a_worker_asks_a_run_that_was_drawn_with_fixes_it_had_not_seen(desk, serve, redis):
    desk.url = serve(right).url
    desk.configure(10, top={"broker": redis.url}, **EVERY_SECOND)
    worker = Worker(desk.project)
    desk.accept("q1", "other"), desk.add("question 77", "fact 77")

    daemon = Daemon(desk.project, constants=BRISK)

    wait_until(lambda: count(daemon) == (0, 10))
    daemon.wait_for_runs(2)
    assert not worker.events("run_declined")
