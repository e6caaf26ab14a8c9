import asyncio
import time
from contextlib import ExitStack, closing
from dataclasses import replace

import pytest
from aiohttp import web

from auditor.daemon.delivery import Delivery
from auditor.daemon.events import Faults
from auditor.daemon.reload import LoadedConfig
from auditor.monitor.notices import drill, resolved
from auditor.notifiers.alertmanager import Alertmanager
from auditor.settings.config import load_config
from auditor.store import incidents
from auditor.store.audits import ensure_audit
from auditor.store.database import open_database
from tests.support import numbered, wait_until


@pytest.fixture
def deliver(project, dead_url):
    """Opens incidents `a` and `b`, closes `a`, and delivers from two daemons until `done`."""

    def deliver(kind, receiver, done, *, closed_at=1, rates="ab"):
        notify = [{"type": kind, "url": receiver.url, "name": kind}]
        project.configure({"url": dead_url}, numbered(1), top={"notify": notify})
        with ExitStack() as stack:
            databases = [
                stack.enter_context(closing(open_database(project.database))) for _ in "12"
            ]
            a, b = (
                replace(drill("http://x", 0), key=key, audit=key, rate=rate)
                for key, rate in zip("ab", rates, strict=True)
            )
            with databases[0].writing() as transaction:
                audit_id = ensure_audit(transaction, "bot")
                for notice in (a, b):
                    incidents.insert(transaction, audit_id, notice, None, (), 0)
                    incidents.announce(transaction, notice, [kind], 0)
                over = resolved(a, "Over.", closed_at)
                incidents.close(transaction, audit_id, over, closed_at, recovered=True)
            return asyncio.run(run(databases, done))

    async def run(databases, done):
        config, faults = load_config(project.config), Faults()
        daemons = [
            Delivery(LoadedConfig(config, faults), database, faults) for database in databases
        ]
        for daemon in daemons:
            daemon.follow_outbox()
        await asyncio.to_thread(wait_until, done)
        await asyncio.gather(*(daemon.drain(10) for daemon in daemons))
        assert faults.count == 0
        return sum(daemon.failures.total() for daemon in daemons)

    return deliver


def heard(receiver):
    return [f"{seen.body['key']} {seen.body['status']}" for seen in receiver.seen]


def test_two_daemons_deliver_each_notice_once_and_in_order(serve, deliver):
    receiver = serve(lambda _: asyncio.sleep(0.6))
    assert deliver("webhook", receiver, lambda: len(receiver.seen) >= 3) == 0
    assert heard(receiver) == ["a firing", "b firing", "a resolved"]


def test_a_failure_holds_the_queue_and_every_daemon_waits_as_long_as_it_is_told(serve, deliver):
    times = []

    def reply(_):
        times.append(time.monotonic())
        return web.Response(status=429, headers={"Retry-After": "2"}) if len(times) == 1 else {}

    receiver = serve(reply)
    assert deliver("webhook", receiver, lambda: len(receiver.seen) >= 4) == 1
    assert heard(receiver) == ["a firing", "a firing", "b firing", "a resolved"]
    assert times[1] - times[0] > 1.9


def test_a_notice_that_is_rejected_holds_up_its_own_incident_alone(serve, deliver):
    receiver = serve(lambda seen: web.Response(status=400 if seen.body["key"] == "a" else 200))
    deliver("webhook", receiver, lambda: "b firing" in heard(receiver))
    assert set(heard(receiver)) == {"a firing", "b firing"}


@pytest.mark.parametrize(
    ("closed_s_ago", "rates", "repeated"),
    [(0, "ab", {"a", "b"}), (301, "ab", {"b"}), (0, "aa", {"b"})],
    ids=["just closed", "closed long ago", "followed by another of its kind"],
)
def test_alertmanager_is_reminded_of_open_incidents_and_of_fresh_resolutions(
    serve, deliver, monkeypatch, closed_s_ago, rates, repeated
):
    monkeypatch.setattr(Alertmanager, "repeat_every_s", 0.01)
    receiver, closed_at = serve(lambda _: {}), time.time() - closed_s_ago

    def done():
        if is_done := len(receiver.seen) >= 7:
            monkeypatch.setattr(Alertmanager, "repeat_every_s", None)
        return is_done

    deliver("alertmanager", receiver, done, closed_at=closed_at, rates=rates)
    alerts = [seen.body[0] for seen in receiver.seen]
    audits = [alert["labels"]["audit"] for alert in alerts]
    assert (audits[:3], set(audits[3:])) == (list("aba"), repeated)
    assert all(alert == alerts[2] for alert in alerts[3:] if alert["labels"]["audit"] == "a")
    assert receiver.seen[0].request.path == "/ask/api/v2/alerts"
