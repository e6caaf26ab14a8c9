"""A sweep changes nothing that anyone relies on, and keeps no more than that takes."""

import csv
import math
import shutil
import time
from contextlib import closing
from unittest import mock

import pytest
import sqlalchemy as sa

from auditor.api.status import read_standing
from auditor.model import Observation, Reply, Result, Trial, Verdict
from auditor.replay.scheduled import claim
from auditor.settings.config import load_config
from auditor.store import schema
from auditor.store.assessments import read_watches
from auditor.store.database import open_database
from auditor.store.history import read_drawn
from auditor.store.retention import sweep
from auditor.store.runs import release_lease
from auditor.store.trials import save_trials
from auditor.web import pages
from auditor.web.browse import find_incident, view_audit, view_incident
from auditor.web.listing import Filters
from auditor.web.parameters import read_choice
from tests.daemons import Daemon
from tests.scheduling import Bot, down
from tests.support import (
    Project,
    on_both_databases,
    on_sqlite,
    right,
    slow_on_postgres,
    wait_until,
    wrong_below,
)
from tests.sweeping import drop_old


def table(bot, name):
    with bot.database.reading() as transaction:
        return set(transaction.execute(schema.metadata.tables[name].select()))


def marks(bot, name="trials", prefix=""):
    fields = f"{prefix}run_id", f"{prefix}position"
    return {tuple(getattr(row, field) for field in fields) for row in table(bot, name)}


def seeded_run(bot, reply):
    bot.server.reply, bot.now = reply, bot.now + 1
    with bot.database.writing() as transaction:
        claimed = claim(transaction, bot.audit, bot.now, seed=1)
    return bot.perform(claimed)[1]


def watches(bot):
    with bot.database.writing() as transaction:
        return read_watches(transaction, bot.audit.ensure_setup(transaction))


def as_seen(bot, key, now):
    choice = read_choice({"verdict": "all"}, bot.audit)
    with bot.database.reading() as transaction:
        reading = read_standing(transaction, bot.audit, now)
        audit = view_audit(transaction, reading, choice, now)
        record = find_incident(transaction, key)
        incident = view_incident(transaction, record, bot.audit, Filters(), now)
    with mock.patch("time.time", return_value=now):  # Or a slow sweep would make it overdue.
        status = bot.project.run("status", "--json").stdout
    return (
        status,
        reading.cut_at,
        pages.audit_page(bot.audit, choice, audit, now),
        pages.incident_page(incident, reading.standing(now), now),
        [table(bot, name) for name in ("queries", "totals", "trend", "incidents")],
    )


def draw_sheet(project, name):
    path = project.folder / name
    project.run("review", "bot", "--out", str(path), "--sample", "6", "--seed", "1")
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [row[1:] for row in csv.reader(file)]


@slow_on_postgres
def test_a_sweep_keeps_exactly_what_is_needed_and_nobody_sees_a_difference(bot):
    bot.configure(40, {"confidence": "sure"})
    bot.run(1, lambda seen: down(seen) if seen.number < 3 else right(seen))
    bot.run(1, right)
    draw_sheet(bot.project, "old.csv")
    (notice,) = bot.run(3, lambda seen: wrong_below(20)(seen) | {"sure": seen.number / 40})
    now = time.time()
    before = as_seen(bot, notice.key, now), draw_sheet(bot.project, "before.csv")
    needed = [
        *(marks(bot, name) for name in ("latest", "evidence", "reviews")),
        marks(bot, "latest", "first_"),
        {watch.cut for watch in watches(bot).values()} - {None},
        {each.restart for w in watches(bot).values() for each in (*w.detector, *w.second)},
    ]
    dropped = drop_old(bot, most=17)
    assert marks(bot) == set().union(*needed)
    assert dropped == 200 - len(marks(bot)) > 60
    assert (as_seen(bot, notice.key, now), draw_sheet(bot.project, "after.csv")) == before


def test_an_audit_swept_after_every_run_pages_as_one_that_never_is(bot, tmp_path, empty_database):
    (folder := tmp_path / "twin").mkdir()
    shutil.copy(empty_database, (project := Project(folder)).database)
    # Slow enough for the detector to trip only after the change point's query was asked again.
    story = [right] + [wrong_below(6)] * 3 + [right]
    with closing(open_database(project.database)) as database:
        twin, told = Bot(project, bot.server, database), []
        for each in (bot, twin):
            each.configure(
                30, contracts={"falsification_rate": {"max": 0.02, "false_page_every": "1y"}}
            )
        for reply in story:
            ours, theirs = (
                [(n.status, n.reason, n.k, n.n, bool(n.since)) for n in seeded_run(each, reply)]
                for each in (bot, twin)
            )
            assert (ours, watches(bot)) == (theirs, watches(twin))
            told += ours
            drop_old(bot)
    assert (told[0][0], told[0][-1]) == ("firing", True)


@on_both_databases
def test_a_trial_that_was_spared_as_the_latest_goes_once_its_successor_is_as_old(bot):
    bot.configure(5, contracts={})
    for run in range(1, 4):
        bot.run()
        drop_old(bot)
        assert marks(bot) == {(each, position) for each in (1, run) for position in range(5)}


def test_a_run_that_a_stopping_daemon_left_is_as_new_as_it_is(bot):
    bot.configure(10)
    bot.run()
    claimed = bot.claim()
    left = [
        Trial(0, Observation(claimed.queries[0], Reply("No."), bot.now, 0), Result(Verdict.WRONG))
    ]
    with bot.database.writing() as transaction:
        transaction.exec_driver_sql("UPDATE runs SET ended_at = ended_at - 86400")
        save_trials(transaction, claimed.run, left)
        release_lease(transaction, claimed.run)
    bot.run()
    assert drop_old(bot, time.time() - 3600) == 0


def test_newer_runs_and_running_ones_are_left_whole(bot):
    bot.configure(5, contracts={})
    bot.run(2)
    between = time.time()
    bot.run(1)
    running = bot.claim()
    with bot.database.writing() as transaction:
        run = running.run
        save_trials(
            transaction,
            run,
            read_drawn(transaction, 3, running.queries, range(5)),
        )
    bot.project.run("coverage")
    assert drop_old(bot, before=between) == 5
    assert {run for run, _ in marks(bot)} == {1, 3, 4, 5}
    drop_old(bot)
    # A detector may yet take the last trial that it read for the change point.
    assert {place for place in marks(bot) if place[0] not in (1, 4, 5)} == {(3, 4)}
    assert len(marks(bot)) == 16


@on_sqlite
def test_a_batch_takes_no_more_steps_behind_a_long_history_that_is_kept(bot):
    bot.configure(10, contracts={})
    bot.run(3)

    def steps_of_a_batch():
        steps = []
        with bot.database.writing() as transaction:
            driver = transaction.connection.driver_connection
            driver.set_progress_handler(lambda: steps.append(1), 1)
            assert sweep(transaction, "bot", math.inf) == 10
            driver.set_progress_handler(None, 1)
            transaction.rollback()
        return len(steps)

    few = steps_of_a_batch()
    with bot.database.writing() as transaction:
        run = transaction.execute(schema.runs.select()).first()._asdict()
        trial = transaction.execute(schema.trials.select()).first()._asdict()
        old = [{"run_id": -n, "position": 0} for n in range(1, 300)]
        incident = {"key": "k", "audit_id": 1, "kind": "blind", "opened_at": 0, "opening": ""}
        review = {"setup_id": 1, "query_key": 0, "verdict": "", "drawn_at": 0}
        review |= {"window_k": 0, "window_n": 0}
        for name, rows in {
            "runs": [run | {"id": each["run_id"], "slot": None} for each in old],
            "trials": [trial | each for each in old],
            "incidents": [incident],
            "evidence": [each | {"incident_key": "k"} for each in old],
            "reviews": [review | each | {"key": str(each)} for each in old],
        }.items():
            transaction.execute(sa.insert(schema.metadata.tables[name]), rows)
    assert steps_of_a_batch() < 1.1 * few


@pytest.mark.slow
@pytest.mark.waits
@on_both_databases
def test_two_daemons_take_up_a_retention_and_their_metrics_stay_the_same(bot):
    bot.configure(40, schedule="every 1000y")
    bot.project.run("coverage")
    bot.project.run("coverage")
    bot.run(1)
    daemons = [Daemon(bot.project) for _ in range(2)]

    def figures(daemon):
        kinds = ("auditor_trials", "auditor_window", "auditor_rate", "auditor_contract")
        return [line for line in daemon.get("/metrics")[1].splitlines() if line.startswith(kinds)]

    before = figures(daemons[0])
    assert before and len(marks(bot)) == 120
    bot.configure(schedule="every 1000y", top={"retention": "1ms"})
    events = wait_until(lambda: [e for each in daemons for e in each.events("trials_dropped")])
    assert (sum(each["trials"] for each in events), len(marks(bot))) == (40, 80)
    # A new one has no standing in memory from before the sweep.
    assert figures(Daemon(bot.project)) == before
    for each in daemons:
        each.stop()


@pytest.mark.parametrize(
    ("top", "own", "days"),
    [
        ({}, {}, None),
        ({"retention": "90d"}, {}, 90),
        ({"retention": "90d"}, {"retention": "1w"}, 7),
        *(({"retention": "90d"}, {"retention": off}, None) for off in ("off", False, None)),
    ],
)
def test_an_audits_own_retention_comes_before_the_default(project, dead_url, top, own, days):
    project.configure({"url": dead_url}, top=top, **own)
    assert load_config(project.config).settings.retention_s("bot") == (days and days * 86_400)


@pytest.mark.parametrize("typed", [90, 0, True, "0d"])
def test_a_retention_that_is_no_duration_is_refused(project, dead_url, typed):
    project.configure({"url": dead_url}, retention=typed)
    assert "retention" in (said := project.refusal()) and "is not a duration" in said


@on_both_databases
def test_passages_are_stored_once_and_go_with_their_last_trial(bot):
    def citing(passage):
        return lambda seen: right(seen) | {"sources": [passage], "trace": str(bot.now)}

    def stored(word):
        return sum(word in row.text for row in table(bot, "texts"))

    bot.configure(5, {"context": "sources", "keep": {"trace": "trace"}})
    for passage in ("first", "outdated", "outdated", "current"):
        bot.run(1, citing(passage))
    assert (stored("outdated"), stored("trace")) == (1, 4)
    drop_old(bot)
    assert [stored(word) for word in ("first", "outdated", "current", "trace")] == [1, 0, 1, 2]
