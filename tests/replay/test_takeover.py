"""A run whose process has died, or only seems to have."""

import asyncio

import pytest

from auditor.judges.pool import JudgePool
from auditor.model import Observation, Reply, Result, Trial, Verdict
from auditor.replay.run_log import RunLog
from auditor.replay.scheduled import NoRun, perform
from auditor.store.trials import save_trials
from tests.scheduling import ends
from tests.support import counts, on_both_databases, wrong_below

pytestmark = on_both_databases


def half_done(bot):
    bot.configure(100, schedule="every 1000d")
    claimed = bot.claim()
    asked = (Observation(query, Reply("No."), bot.now, 0) for query in claimed.queries[:50])
    trials = [Trial(n, seen, Result(Verdict.WRONG)) for n, seen in enumerate(asked)]
    with bot.database.writing() as transaction:
        save_trials(transaction, claimed.run, trials)
    return claimed


def test_another_daemon_goes_on_with_the_slots_run_and_decides_on_all_of_it(bot):
    dead = half_done(bot)
    assert bot.claim(5) is NoRun.LEASED
    summary, notices = bot.perform(heir := bot.claim(10))
    assert (heir.run.id, summary.trials, len(bot.server.seen)) == (dead.run.id, 100, 50)
    assert ends(notices) == [("breach", "firing")]
    assert counts(bot.project.standing("status")) == (50, 100)
    assert bot.claim() is NoRun.NOT_DUE


@pytest.mark.parametrize("heir_has_ended", [False, True])
def test_a_holder_that_wakes_after_its_lease_has_gone_writes_nothing(bot, heir_has_ended):
    frozen = half_done(bot)
    heir = bot.claim(15)
    if heir_has_ended:
        bot.perform(heir)
    before = bot.project.export()
    summary, notices = bot.perform(frozen)
    assert (summary.status, notices, bot.project.export()) == ("interrupted", [], before)


def test_a_run_is_not_taken_over_with_another_hold_out(bot):
    half_done(bot)
    bot.configure(60, schedule="every 1000d")
    assert bot.claim(15) is NoRun.NOT_DUE
    assert {trial["run_status"] for trial in bot.project.export()} == {"interrupted"}


def test_a_daemon_that_is_told_to_stop_leaves_its_run_to_the_next_at_once(bot):
    bot.configure(100, schedule="every 1000d")
    bot.server.reply, first, stop = wrong_below(50), bot.claim(), asyncio.Event()
    stop.set()
    asyncio.run(perform(bot.audit, first, RunLog(stop), bot.duty(JudgePool())))
    summary, notices = bot.perform(heir := bot.claim(0))
    assert (heir.run.id, summary.trials) == (first.run.id, 100)
    assert ends(notices) == [("breach", "firing")]


def test_a_coverage_run_does_not_hide_a_schedule_that_has_stopped(bot):
    bot.now -= 3600
    bot.configure(10, schedule="every 5m")
    bot.project.run("coverage")
    assert bot.standing().overdue
    bot.perform(bot.claim(3600))
    assert not bot.standing().overdue
