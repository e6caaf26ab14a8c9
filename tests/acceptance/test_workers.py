"""A daemon and `auditor worker` processes, on a real Redis."""

import asyncio
import base64
import json
import os
import time
from functools import partial
from unittest.mock import patch

import pytest
from aiohttp import web

from tests.daemons import Daemon, Worker
from tests.scheduling import CONTRACT, down
from tests.support import counts, numbered, right, wait_until, wrong_below

pytestmark = [pytest.mark.waits, pytest.mark.parametrize("engine", ["postgres"], indirect=True)]


def configure(project, server, rows, broker, target=(), **audit):
    target = {"url": server.url, "retries": 0, "concurrency": 4, **dict(target)}
    # Named as a secret is, or each process would have a setup of its own.
    target["headers"] = {"X-Asker": "${ASKER_TOKEN}"}
    audit = {"schedule": "every 1000d", "sample": rows, "contracts": CONTRACT} | audit
    project.configure(target, numbered(rows), {"broker": broker}, **audit)


def slowly(reply):
    async def slow(seen):
        await asyncio.sleep(0.03)
        return reply(seen)

    return slow


@pytest.fixture(autouse=True)
def daemons_name(monkeypatch):
    monkeypatch.setenv("ASKER_TOKEN", "the daemon")


def start_workers(project, *names):
    workers = []
    for name in names:
        with patch.dict(os.environ, ASKER_TOKEN=name):
            workers.append(Worker(project, waits=False))
    for worker in workers:
        worker.wait_for_start()
    return workers


def askers(server):
    return {seen.request.headers["X-Asker"] for seen in server.seen}


def one_run(project, *flags):
    daemon = Daemon(project, *flags)
    wait_until(lambda: daemon.events("run_ended"))
    return daemon


def test_workers_share_a_run_and_give_the_standing_of_one_process(project, serve, redis):
    configure(project, server := serve(slowly(wrong_below(60))), 400, redis.url, sample=200)
    start_workers(project, "one", "two")
    one_run(project, "--seed", "7").stop()
    assert (askers(server), len(server.seen)) == ({"one", "two"}, 200)

    configure(project, server, 400, None, sample=200)
    alone = "--database", str(project.folder / "alone.db")
    one_run(project, "--seed", "7", *alone).stop()
    shared, single = project.standing("status"), project.standing("status", *alone)
    for standing in (shared, single):
        assert len(standing.pop("incidents")) == 1 and standing["last_run"].pop("ended_at")
    assert shared == single


@pytest.mark.slow
def test_a_worker_runs_the_checks_and_asks_a_must_pass_row_again(project, serve, redis):
    server, checks = serve(wrong_below(1)), {"w": {"type": "text", "not_contains": "fact 7"}}
    configure(project, server, 40, redis.url, checks=checks)
    project.write_holdout([row | {"must_pass": row["id"] == "q0"} for row in numbered(40)])
    start_workers(project, "one")
    standing = one_run(project).standing()
    assert (askers(server), len(server.seen)) == ({"one"}, 41)
    assert [incident["rate"] for incident in standing["incidents"]] == ["must_pass"]
    assert counts(standing, "w_failure_rate") == (1, 39)


@pytest.mark.slow
def test_with_no_worker_the_daemon_asks_and_the_messages_hold_only_ids(project, serve, redis):
    configure(project, serve(right), 40, redis.url)
    (run,) = one_run(project).events("run_ended")
    assert (run["message"], run["trials"]) == ("run finished", 40)
    messages = redis.execute("LRANGE", "auditor", 0, -1)
    assert messages and not any(b"question" in each or b"bot" in each for each in messages)
    for message in messages:
        ids, named, _ = json.loads(base64.b64decode(json.loads(message)["body"]))
        assert (ids[0], type(ids[1]), len(ids), named) == (run["run"], int, 2, {})


@pytest.mark.slow
def test_the_rate_limit_and_the_cap_hold_across_workers(project, serve, redis):
    times = []
    server = serve(lambda seen: times.append(time.monotonic()) or right(seen))
    configure(project, server, 100, redis.url, {"rate_limit": "20/s"}, daily_cap={"requests": 40})
    start_workers(project, "one", "two")
    standing = one_run(project).standing()
    assert askers(server) == {"one", "two"}
    assert len(times) == len(project.export()) == 40 and times[-1] - times[0] > 30 / 20
    assert standing["state"] == "blind" and "daily cap" in standing["reason"]


@pytest.mark.slow
def test_a_failing_target_stops_the_run_early(project, serve, redis):
    configure(project, server := serve(slowly(down)), 1000, redis.url)
    (worker,) = start_workers(project, "one")
    standing = one_run(project).standing()
    assert askers(server) == {"one"}
    (warning,) = wait_until(lambda: worker.events("run_warning"))
    assert "every query asked from here failed (status: HTTP 400)" in warning["message"]
    assert (standing["state"], standing["last_run"]["status"]) == ("blind", "stopped")
    assert standing["last_run"]["trials"] == len(project.export()) and len(server.seen) < 500


@pytest.mark.slow
def test_a_page_names_the_worker_that_has_a_stale_secret(project, serve, redis):
    async def reply(seen):
        while askers(server) < {"sound", "stale"}:
            await asyncio.sleep(0.02)
        is_stale = seen.request.headers["X-Asker"] == "stale"
        return web.Response(status=401) if is_stale else right(seen)

    configure(project, server := serve(reply), 100, redis.url, blind_after=1)
    sound, stale = start_workers(project, "sound", "stale")
    daemon = Daemon(project)
    (page,) = wait_until(lambda: daemon.events("incident_opened"))
    assert "HTTP 401" in page["message"] and f"(pid {stale.process.pid})" in page["message"]
    assert f"(pid {sound.process.pid})" not in page["message"]


@pytest.mark.slow
def test_workers_with_another_hold_out_or_other_limits_leave_the_run(project, serve, redis):
    configure(project, server := serve(right), 20, redis.url)
    notify = [{"type": "webhook", "url": "${A_SECRET_THAT_ONLY_DAEMONS_HAVE}"}]
    config = json.loads(project.config.read_text()) | {"notify": notify}
    (project.folder / "other.csv").write_text("query,expected\nquestion 999,fact 999\n")
    workers = []
    for name, change in {"a": {"holdout": "other.csv"}, "b": {"store_answers": False}}.items():
        audits = {"bot": config["audits"]["bot"] | change}
        (path := project.folder / f"{name}.yaml").write_text(
            json.dumps(config | {"audits": audits})
        )
        workers.append(Worker(project, "--config", str(path)))
    one_run(project)
    assert sorted(seen.number for seen in server.seen) == list(range(20))
    for worker in workers:
        (declined,) = wait_until(partial(worker.events, "run_declined"))
        assert "another config or hold-out" in declined["message"]
        assert not worker.events("config_warning")
        worker.stop()
