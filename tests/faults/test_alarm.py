"""A daemon that can't audit says so through its notifiers."""

import asyncio
import json
import os
from contextlib import closing
from unittest.mock import patch

import pytest

from auditor.settings.server_url import ServerUrl
from tests.acceptance.monitoring import Alertmanager, Receiver
from tests.daemons import SOON_STALLED, Daemon, Worker
from tests.servers import Postgres, find_postgres
from tests.support import numbered, on_sqlite, require, right, wait_until

pytestmark = [pytest.mark.waits, on_sqlite]


def configure(project, target, notify, copies=(), **top):
    asking = {"url": target.url, "timeout": "10m"}
    settings = {"schedule": "every 1s", "blind_after": 1, "labels": {"team": "help"}}
    project.configure(asking, numbered(2), {"notify": notify, **top}, **settings)
    config = json.loads(project.config.read_text())
    config["audits"] |= dict.fromkeys(copies, config["audits"]["bot"])
    project.config.write_text(json.dumps(config))


def statuses(receiver):
    return [seen.body["status"] for seen in receiver.seen]


def test_runs_that_never_end_page_each_notifier_once_and_a_restart_resolves_it(project, serve):
    target, downstream = serve(lambda _: asyncio.sleep(600)), Receiver(serve)
    hook, slack, pager, deaf = (serve(lambda _: {}) for _ in range(4))
    notify = [
        {"type": "webhook", "url": hook.url},
        {"type": "slack", "url": slack.url, "match": {"audit": "other", "kind": "blind"}},
        {"type": "pagerduty", "url": pager.url, "routing_key": "R0UTING"},
        {"type": "alertmanager", "url": Alertmanager(project, downstream).url},
        {"type": "webhook", "url": deaf.url, "match": {"kind": "breach"}},
    ]
    configure(project, target, notify, ["other"])
    daemon = Daemon(project, constants=SOON_STALLED)
    wait_until(
        lambda: hook.seen and slack.seen and pager.seen and downstream.alerts("AuditorBlind")
    )
    daemon.kill()
    (opened,) = (seen.body for seen in hook.seen)
    assert (opened["kind"], opened["audit"], opened["labels"]) == ("blind", "*", {"team": "help"})
    assert slack.seen[0].body["text"].startswith("[FIRING] Auditing has stopped for other\n")

    target.reply = right
    for name in ("bot", "other"):
        project.run("reset", name)  # Spares the wait for its lease.
    Daemon(project, constants=SOON_STALLED)
    wait_until(lambda: "resolved" in statuses(hook) and "RESOLVED" in slack.seen[-1].body["text"])
    assert project.standing("status", "other")["last_run"]["status"] == "finished"
    wait_until(lambda: pager.seen[-1].body["event_action"] == "resolve")
    keys = {seen.body["key"] for seen in hook.seen} | {
        seen.body["dedup_key"] for seen in pager.seen
    }
    assert keys == {opened["key"]}
    wait_until(lambda: downstream.statuses("AuditorBlind")[:2] == ["firing", "resolved"])
    assert not deaf.seen


def test_a_fault_of_our_own_in_every_assessment_pages(project, serve):
    configure(
        project, serve(right), [{"type": "webhook", "url": (hook := serve(lambda _: {})).url}]
    )
    broken = SOON_STALLED | {"auditor.replay.scheduled.assess": None}
    Daemon(project, waits=False, constants=broken)
    wait_until(lambda: hook.seen)
    assert "fail within auditor" in hook.seen[0].body["reason"]


@pytest.mark.slow
def test_daemons_and_workers_wait_for_a_postgresql_that_is_down_at_the_start(project, serve, redis):
    require(find_postgres(), "PostgreSQL")
    with closing(Postgres("fsync=off")) as postgres, patch.dict(os.environ, WORD="s3cr3t-word"):
        postgres.stop()
        project.database = ServerUrl(postgres.url().replace("@", ":${WORD}@"))
        notify = [{"type": "webhook", "url": (hook := serve(lambda _: {})).url}]
        configure(project, serve(right), notify, broker=redis.url)
        stays, leaves = (Daemon(project, waits=False, constants=SOON_STALLED) for _ in "12")
        worker, leaving_worker = (Worker(project, waits=False) for _ in "12")
        wait_until(lambda: statuses(hook) == ["firing"] * 2)
        assert "database can't be used" in hook.seen[0].body["reason"]
        paths = "/healthz", "/readyz", "/metrics", "/api/v1/status", "/"
        assert [stays.get(path)[0] for path in paths] == [200, 503, 503, 503, 503]
        for each in (leaves, leaving_worker):
            (waiting,) = wait_until(lambda each=each: each.events("database_down"))
            assert "server is up" in waiting["message"]
            each.stop()

        postgres.start()
        worker.wait_for_start()
        wait_until(lambda: stays.events("run_ended") and statuses(hook)[-1] == "resolved")
        assert stays.get("/readyz")[0] == 200
        assert len({seen.body["key"] for seen in hook.seen}) == 1
        assert "s3cr3t" not in stays.log.read_text() + str([seen.body for seen in hook.seen])
