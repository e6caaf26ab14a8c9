"""A notice, `explain` and the plots name the same changes of version, after real scheduled runs."""

import json
import math
from itertools import count

import pytest

from auditor.store.trend import read_changes
from auditor.store.versions import last_change
from tests.support import right, slow_on_postgres


def serving(version):
    """`version` is given the number of the reply, from 0."""
    replies = count()
    return lambda seen: right(seen) | {"model": version(next(replies))}


def told(bot):
    """Gives the notice's change, and the plots'."""
    with bot.database.writing() as transaction:
        setup = bot.audit.ensure_setup(transaction, scheduled=True)
        plotted = read_changes(transaction, setup.audit_id, 0, math.inf, most=9)
        return last_change(transaction, setup), [(c.before, c.after) for c in reversed(plotted)]


def explained(bot, since):
    found = json.loads(bot.project.run("explain", "--json", "--since", str(since)).stdout)
    return [(each["run"], each["from"], each["to"]) for each in found["version_changes"]]


@pytest.fixture(autouse=True)
def audit(bot):
    bot.configure(41, {"version": "model", "concurrency": 1}, contracts={})


def test_a_steady_mix_is_no_change_until_another_takes_over(bot):
    bot.server.reply = serving(lambda n: "ab"[n % 2])
    for _ in range(4):
        bot.run(1)
        assert told(bot) == (None, [])
    assert explained(bot, 3) == []
    bot.run(3, serving(lambda n: "cd"[n % 2]))
    noticed, plotted = told(bot)
    assert plotted == [(noticed["from"], noticed["to"])] == [("50% a + 50% b", "50% c + 50% d")]
    assert explained(bot, 5) == [(5, *plotted[0])]


@slow_on_postgres
def test_a_release_in_mid_run_and_its_rollback_are_each_named_once(bot, monkeypatch):
    # So that the release has long left the trials that are read.
    monkeypatch.setattr("auditor.store.versions._RECENT_TRIALS", 170)
    bot.run(3, serving(lambda n: "v1" if n < 2 * 41 + 20 else "v2"))
    assert told(bot)[1] == [("v1", "51% v2 + 49% v1")]
    at = next(each["asked_at"] for each in bot.project.export() if each["version"] == "v2")
    for _ in range(5):
        bot.run(1)
        assert told(bot) == ({"from": "v1", "to": "v2", "at": at[:19] + "Z"}, [("v1", "v2")])
    bot.run(1, serving(lambda _: "v1"))
    noticed, plotted = told(bot)
    assert (noticed["to"], plotted) == ("v1", [("v1", "v2"), ("v2", "v1")])
    assert explained(bot, 3) == [(3, "v1", "v2"), (9, "v2", "v1")]


def test_coverage_runs_count_only_until_there_is_a_scheduled_one(bot):
    for version in ("old", "new"):
        bot.server.reply = serving(lambda _, version=version: version)
        bot.project.standing()
    assert told(bot)[1] == [("old", "new")]
    for _ in range(2):
        bot.run(1, serving(lambda _: "production"))
        bot.server.reply = serving(lambda _: "staging")
        bot.project.standing()
        assert told(bot) == (None, [])


def test_a_notice_has_the_change_before_the_plots_do_and_drops_it_once_old(bot, monkeypatch):
    monkeypatch.setattr("auditor.store.versions._RECENT_RUNS", 3)
    bot.now -= 60  # Or its runs would start after their trials were asked.
    bot.run(1, serving(lambda _: "v1"))
    with monkeypatch.context() as unsaved:
        unsaved.setattr("auditor.store.trend.save_changes", lambda *_: None)
        bot.run(1, serving(lambda _: "v2"))
    noticed, plotted = told(bot)
    assert (noticed["to"], plotted) == ("v2", [])
    bot.run(1)
    assert told(bot) == (noticed, [("v1", "v2")])
    bot.now += 3600
    bot.run(3)
    assert told(bot) == (None, [("v1", "v2")])
