import asyncio
import json
import signal
import sqlite3
import time
from collections import Counter
from contextlib import closing
from itertools import pairwise

import pytest
from aiohttp import web

from auditor.store.runs import LEASE_S
from tests.daemons import SOON_REMOVED, Daemon
from tests.support import counts, needs_model, numbered, right, wait_until, wrong_below

pytestmark = pytest.mark.waits

CONTRACT = {"falsification_rate": {"max": 0.05}}
WRONG = {"rate": "falsification_rate"}


@pytest.fixture
def target(serve):
    return serve(right)


@pytest.fixture
def receiver(serve):
    return serve(lambda _: {})


@pytest.fixture
def configure(project, target, receiver):
    def configure(size, asking=(), **settings):
        settings = {"schedule": "every 1s", "contracts": CONTRACT} | settings
        top = {"notify": [{"type": "webhook", "url": receiver.url}]}
        asking = {"url": target.url, "retries": 0, **dict(asking)}
        project.configure(asking, numbered(size), top=top, **settings)

    return configure


def pages(receiver, kind="breach"):
    heard = [seen.body for seen in receiver.seen if seen.body["audit"] != "*"]
    return [(each["status"], each["key"]) for each in heard if each["kind"] == kind]


def query(project, sql):
    with closing(sqlite3.connect(project.database)) as connection:
        return connection.execute(sql).fetchall()


def edit(project, change):
    config = json.loads(project.config.read_text())
    change(config["audits"])
    project.config.write_text(json.dumps(config))


def test_a_regression_pages_once_outlives_a_crash_and_an_outage_and_closes(
    project, target, receiver, configure
):
    configure(5000)
    target.reply = lambda seen: wrong_below(50 if len(target.seen) <= 300 else 1000)(seen)
    daemon = Daemon(project)
    ((_, key),) = wait_until(lambda: pages(receiver))
    opened_at = receiver.seen[0].body["opened_at"]
    assert 300 < sum(trial["asked_at"] <= opened_at for trial in project.export()) <= 300 + 500
    wait_until(lambda: daemon.events("notice_delivered"))
    daemon.wait_for_runs(1)

    daemon.kill()
    target.reply = lambda _: web.Response(status=503)
    daemon = Daemon(project)
    assert daemon.metric("contract_paging", **WRONG) == 1
    wait_until(lambda: pages(receiver, "blind"))
    assert [incident["key"] for incident in daemon.standing()["incidents"]][:1] == [key]

    target.reply = wrong_below(50)
    wait_until(lambda: len(pages(receiver) + pages(receiver, "blind")) == 4, 90)
    assert pages(receiver) == [("firing", key), ("resolved", key)]
    assert [status for status, _ in pages(receiver, "blind")] == ["firing", "resolved"]
    assert daemon.metric("contract_paging", **WRONG) == 0


@pytest.mark.slow
def test_after_a_kill_in_mid_run_the_pass_goes_on_from_the_stored_trials(
    project, target, configure
):
    configure(240)
    target.reply = lambda seen: right(seen) if len(target.seen) <= 40 else asyncio.sleep(600)
    daemon = Daemon(project)
    wait_until(lambda: len(project.export()) == 40)
    daemon.kill()
    target.reply = right
    daemon = Daemon(project, forked=False)  # Forks share a hash seed, which a restart doesn't.
    daemon.wait_for_runs(2)
    daemon.stop()
    trials = project.export()
    assert len({trial["id"] for trial in trials[:240]}) == 240
    assert query(project, "SELECT status FROM runs ORDER BY id")[:2] == [
        ("interrupted",),
        ("finished",),
    ]
    assert query(project, "SELECT value FROM totals WHERE name = 'correct'") == [(len(trials),)]


@pytest.mark.slow
def test_two_daemons_make_one_run_a_slot_and_one_page(project, target, receiver, configure):
    configure(200)
    daemons = [Daemon(project), Daemon(project)]
    target.reply = wrong_below(100)
    wait_until(lambda: pages(receiver))
    wait_until(lambda: len(query(project, "SELECT id FROM runs")) >= 8)
    assert [daemon.metric("contract_paging", **WRONG) for daemon in daemons] == [1, 1]
    for daemon in daemons:
        daemon.stop()
    runs = query(project, "SELECT slot, started_at, ended_at FROM runs ORDER BY id")
    assert all(a[0] < b[0] and a[2] <= b[1] for a, b in pairwise(runs))
    assert (len(target.seen), len(pages(receiver))) == (100 * len(runs), 1)


def test_a_restart_neither_doubles_a_slot_nor_waits_a_period(project, target, configure):
    configure(10, schedule="every 100y")
    daemon = Daemon(project)
    wait_until(lambda: daemon.events("run_ended"))
    daemon.stop()
    daemon = Daemon(project)
    daemon.process.send_signal(signal.SIGHUP)
    wait_until(lambda: daemon.events("reloaded"))
    assert len(target.seen) == 10


@pytest.mark.slow
def test_a_locked_database_loses_nothing_and_blames_nobody(project, target, configure):
    async def slow(seen):
        await asyncio.sleep(0.05)
        return right(seen)

    configure(100, {"timeout": "2s"})
    target.reply = slow
    daemon = Daemon(project)
    wait_until(lambda: len(target.seen) > 110 and 10 < len(target.seen) % 100 < 60)
    with closing(sqlite3.connect(project.database, isolation_level=None, timeout=30)) as holder:
        holder.execute("BEGIN IMMEDIATE")
        wait_until(lambda: daemon.metric("database_up") == 0)
        wait_until(lambda: query(project, "SELECT max(lease_until) FROM runs")[0][0] < time.time())
        assert (daemon.get("/readyz")[0], daemon.get("/healthz")[0]) == (503, 200)
        assert daemon.metric("audit_overdue") == 1
    daemon.wait_for_runs(2)
    assert daemon.get("/readyz")[0] == 200
    daemon.stop()
    assert Counter(trial["verdict"] for trial in project.export()) == {"correct": len(target.seen)}
    assert query(project, "SELECT DISTINCT status FROM runs") == [("finished",)]


def test_a_frozen_daemon_does_not_blame_the_target(project, target, configure):
    async def freezing(seen):
        if len(target.seen) == 120:
            daemon.process.send_signal(signal.SIGSTOP)
            await asyncio.sleep(3)
            daemon.process.send_signal(signal.SIGCONT)
        return right(seen)

    configure(100, {"timeout": "2s"})
    target.reply = freezing
    daemon = Daemon(project)
    daemon.wait_for_runs(3)
    assert {trial["verdict"] for trial in project.export()} == {"correct"}


def test_a_database_that_goes_away_is_waited_for_and_its_page_stays_shown(
    project, target, configure
):
    configure(100)
    target.reply = wrong_below(100)
    daemon = Daemon(project)
    wait_until(lambda: daemon.events("incident_opened"))
    away = project.database.rename(project.folder / "away")
    wait_until(lambda: daemon.metric("audit_overdue") == 1)
    assert (daemon.metric("database_up"), daemon.metric("contract_paging")) == (0, 1)
    assert not project.database.exists()
    away.rename(project.database)
    daemon.wait_for_runs(2)
    daemon.stop()
    assert Counter(trial["verdict"] for trial in project.export()) == {"wrong": len(target.seen)}


@pytest.mark.slow
def test_a_low_limit_on_open_files_is_not_blamed_on_the_target(project, target, configure):
    async def once_all_are_in_flight(seen):
        while len(target.seen) < 200:
            await asyncio.sleep(0.1)
        return right(seen)

    target.reply = once_all_are_in_flight
    configure(40, {"concurrency": 40, "timeout": "20s"}, schedule="every 365d")
    edit(project, lambda audits: audits.update({f"bot-{n}": audits["bot"] for n in range(4)}))
    limited = ["sh", "-c", 'ulimit -Sn 100 && exec "$@"', "sh"]
    daemon = Daemon(project, forked=False, wrapper=limited)
    wait_until(lambda: len(daemon.events("run_ended")) == 5, 60)
    assert {(run["trials"], run["failed"]) for run in daemon.events("run_ended")} == {(40, 0)}


def test_a_slow_import_in_a_new_audit_holds_up_no_other(project, configure):
    configure(5)
    daemon = Daemon(project)
    (project.folder / "slow.py").write_text("import time\nopen('begun', 'w')\ntime.sleep(600)")
    slow = {"type": "python", "function": "slow:ask"}
    edit(project, lambda audits: audits.update(slow=audits["bot"] | {"target": slow}))
    wait_until((project.folder / "begun").exists)
    daemon.wait_for_runs(3)
    daemon.stop()


def test_a_slow_run_keeps_its_lease_holds_up_nothing_and_is_drained(
    project, target, serve, configure
):
    released = []

    async def held(seen):
        while not released:
            await asyncio.sleep(0.05)
        return right(seen)

    slow = {"type": "http", "url": serve(held).url, "timeout": "2m"}
    configure(20)
    edit(project, lambda audits: audits.update(slow=audits["bot"] | {"target": slow}))
    daemon = Daemon(project)
    daemon.wait_for_runs(3)
    assert {event["audit"] for event in daemon.events("run_ended")} == {"bot"}
    assert daemon.metric("window_queries", audit="slow", **WRONG) == 0
    assert daemon.metric("rate_ratio", audit="slow", **WRONG) is None
    assert daemon.standing("slow")["rates"]["error_rate"]["rate"] is None
    renewed = f"SELECT id FROM runs WHERE lease_until - started_at > {LEASE_S + 1.5}"
    wait_until(lambda: query(project, renewed))

    daemon.process.terminate()
    wait_until(lambda: daemon.get("/readyz")[0] == 503)
    released.append(True)
    assert daemon.process.wait(30) == 0
    assert counts(project.standing("status", "slow")) == (0, 20)
    assert query(project, "SELECT DISTINCT status FROM runs") == [("finished",)]


def test_a_half_written_file_changes_nothing_and_says_so_once(project, configure):
    configure(20)
    daemon = Daemon(project)
    for path, half in (
        (project.config, '{"audits": {"bo'),
        (project.folder / "holdout.csv", "q0,question 0"),
    ):
        whole, failures = path.read_text(), len(daemon.events("reload_failed"))
        path.write_text(half)
        wait_until(lambda: daemon.metric("config_last_reload_successful") == 0)
        daemon.wait_for_runs(2)
        assert len(daemon.events("reload_failed")) == failures + 1
        assert counts(daemon.standing()) == (0, 20)
        path.write_text(whole)
        wait_until(lambda: daemon.metric("config_last_reload_successful") == 1)
    assert "question 0" not in daemon.log.read_text()
    project.write_holdout(numbered(30))
    wait_until(lambda: counts(daemon.standing()) == (0, 30))


def test_a_removed_audit_loses_its_series_and_its_page_and_a_new_one_starts_empty(
    project, target, receiver, configure
):
    configure(100)
    target.reply = wrong_below(100)
    daemon = Daemon(project, constants=SOON_REMOVED)
    ((_, key),) = wait_until(lambda: pages(receiver))
    edit(project, lambda audits: audits.update(new=audits.pop("bot") | {"schedule": "0 0 29 2 *"}))
    wait_until(lambda: ("resolved", key) in pages(receiver))
    assert "removed from the config. No recovery was" in receiver.seen[-1].body["reason"]
    assert 'audit="bot"' not in daemon.get("/metrics")[1]
    assert daemon.get("/api/v1/status?audit=bot")[0] == 404
    assert daemon.metric("window_queries", audit="new", **WRONG) == 0
    assert daemon.metric("rate_ratio", audit="new", **WRONG) is None
    assert len(project.export()) >= 100


def test_a_page_waits_for_a_receiver_that_is_down_even_across_a_restart(
    project, target, receiver, configure
):
    configure(100)
    target.reply, receiver.reply = wrong_below(100), lambda _: web.Response(status=503)
    daemon = Daemon(project)
    wait_until(lambda: daemon.metric("notice_failures_total", notifier="webhook"))
    target.reply = right
    project.run("reset", "bot")
    assert daemon.metric("notices_pending") == 2
    assert daemon.metric("oldest_pending_notice_age_seconds") > 0
    daemon.stop()
    receiver.reply, receiver.seen = lambda _: {}, []
    daemon = Daemon(project)
    wait_until(lambda: daemon.metric("notices_pending") == 0)
    assert [status for status, _ in pages(receiver)] == ["firing", "resolved"]


def test_scrapes_the_api_and_status_agree_and_show_no_text_or_secret(
    project, target, receiver, configure, monkeypatch
):
    def reply(seen):
        echo = f"{seen.body} {seen.request.headers['X-Token']}"
        if seen.number < 30:
            return web.Response(status=401, text=echo)
        return {"answer": echo, "used": 3}

    monkeypatch.setenv("TOKEN", "s3cr3t-token")
    configure(100, {"headers": {"X-Token": "${TOKEN}"}, "tokens": "used"}, blind_after=1)
    target.reply = reply
    daemon = Daemon(project)
    wait_until(lambda: pages(receiver, "blind"))
    project.run("pause", "bot", "--for", "1h")
    ended = len(query(project, "SELECT id FROM runs"))
    wait_until(lambda: len(daemon.events("run_ended")) == ended)
    asked = len(target.seen)
    time.sleep(1.2)
    assert (len(target.seen), daemon.metric("audit_paused")) == (asked, 1)

    standing, trials = project.standing("status"), project.export()
    assert daemon.standing() | {"exit": 5} == standing
    wrong = standing["rates"]["falsification_rate"]
    for name, value in {
        "window_events": 70,
        "window_queries": 70,
        "rate_ratio": 1,
        "wilson_lower_ratio": wrong["wilson"][0],
        "credible_upper_ratio": wrong["posterior"]["interval"][1],
        "contract_threshold_ratio": 0.05,
        "contract_breach_probability": standing["contracts"][0]["breach_probability"],
    }.items():
        assert daemon.metric(name, **WRONG) == value
    assert (
        daemon.metric("contract_state", state="blind") == daemon.metric("audit_blind_paging") == 1
    )
    answered = sum(trial["verdict"] == "wrong" for trial in trials)
    assert daemon.metric("trials_total", verdict="wrong") == answered
    assert daemon.metric("tokens_total") == 3 * answered
    assert daemon.metric("trial_latency_seconds_bucket", le="+Inf") == len(trials)

    shown = [daemon.get(path)[1] for path in ("/", "/metrics", "/api/v1/status", "/readyz")]
    shown = " ".join([*shown, daemon.log.read_text(), *(str(seen.body) for seen in receiver.seen)])
    assert "HTTP 401" in shown
    assert not [word for word in ("question", "s3cr3t", "fact ") if word in shown]


@pytest.mark.slow
@needs_model
def test_the_demo_pages_when_degraded_and_resolves_when_mended(project):
    daemon = Daemon(project, "--demo", constants={"auditor.demo.sending.SESSIONS_PER_S": 120})

    def rates(event):
        return sorted(each["message"].split()[1:3] for each in daemon.events(event))

    both = [["customers:", "complaint_rate"], ["demo:", "falsification_rate"]]
    wait_until(lambda: daemon.standing("customers")["state"] == "holding")
    for action, event in (("degrade", "incident_opened"), ("mend", "incident_closed")):
        assert project.run("demo", action, "--listen", daemon.address).exit_code == 0
        wait_until(lambda event=event: rates(event) == both, 120)
    daemon.stop()


def test_what_stops_the_daemon_at_its_start_is_one_line(project, target, configure):
    configure(5)
    taken = project.fork("serve", "--listen", f"127.0.0.1:{target.port}")
    assert (taken.wait(), "Choose another with --listen" in taken.communicate()[1]) == (1, True)
    configure(5, {"headers": {"X-Token": "${NOT_SET_ANYWHERE}"}})
    unset = project.start("serve", "--listen", "127.0.0.1:0")
    assert (unset.wait(), len(unset.communicate()[1].splitlines())) == (2, 1)
    assert project.run("serve", "--listen", "9000").exit_code == 2
    assert not target.seen
