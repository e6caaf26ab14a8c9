import asyncio
import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from aiohttp import web

from auditor.notice import Notice
from auditor.notifiers import make_notifier
from auditor.settings.config import load_config
from tests.support import numbered

FIRING = Notice(
    status="firing",
    kind="breach",
    key="k1",
    audit="bot",
    rate="falsification_rate",
    summary="bot is wrong " * 100,
    reason="It moved.",
    opened_at="2026-01-01T00:00:00.000Z",
    failing_ids=["<!channel> & *co*"],
    link="https://auditor.example/x",
    runbook="https://wiki.example/bot",
    labels={"team": "help"},
)
RESOLVED = replace(FIRING, status="resolved", closed_at="2026-01-01T01:00:00.000Z", summary="Fine")


@pytest.fixture
def configure(project, dead_url):
    return lambda *notify: project.configure({"url": dead_url}, numbered(1), top={"notify": notify})


@pytest.fixture
def bodies(project, serve, configure):
    """What a receiver gets when an incident opens and closes."""

    def bodies(kind, **settings):
        receiver = serve(lambda _: web.Response(status=202))
        configure({"type": kind, "url": receiver.url, **settings})
        config = load_config(project.config)
        for notice in (FIRING, RESOLVED):
            asyncio.run(make_notifier(config, config.settings.notify[0]).send(notice))
        return [seen.body for seen in receiver.seen]

    return bodies


def test_a_webhook_gets_the_whole_notice(bodies):
    opened, closed = bodies("webhook")
    assert Notice.from_json(json.dumps(opened)) == FIRING
    assert (closed["status"], closed["key"], closed["slice"]) == ("resolved", "k1", None)


def test_slack_gets_text_that_rings_nobody(bodies):
    opened, closed = bodies("slack")
    assert "&lt;!channel&gt; &amp; *co*" in opened["text"]
    assert opened["mrkdwn"] is False
    assert closed["text"].startswith("[RESOLVED] Fine")


def test_pagerduty_gets_a_trigger_and_a_resolve_under_one_key(bodies):
    opened, closed = bodies("pagerduty", routing_key="R0UTING")
    assert closed == {"routing_key": "R0UTING", "dedup_key": "k1", "event_action": "resolve"}
    assert (opened["dedup_key"], opened["event_action"]) == ("k1", "trigger")
    payload = opened["payload"]
    assert (len(payload["summary"]), payload["source"], payload["severity"]) == (
        1024,
        "bot",
        "critical",
    )


def test_alertmanager_gets_one_identity_that_outlasts_an_outage(bodies):
    (opened,), (closed,) = bodies("alertmanager")
    assert opened["labels"] == closed["labels"]
    assert opened["labels"]["team"] == "help"
    assert all(isinstance(v, str) for v in (opened["labels"] | opened["annotations"]).values())
    assert opened["startsAt"] == closed["startsAt"] == FIRING.opened_at
    assert datetime.fromisoformat(opened["endsAt"]) > datetime.now(UTC) + timedelta(days=7)
    assert closed["endsAt"] == RESOLVED.closed_at


def test_an_alert_from_a_machine_whose_clock_is_far_behind_has_not_expired(bodies, monkeypatch):
    monkeypatch.setattr("auditor.notifiers.alertmanager.time", SimpleNamespace(time=lambda: 0))
    assert bodies("alertmanager")[0][0]["endsAt"] == "2026-01-31T00:00:00.000Z"


def test_a_test_goes_through_every_notifier_and_shows_no_secret(
    project, serve, configure, dead_url
):
    good = serve(lambda _: {})
    bad = serve(lambda seen: web.Response(status=403, text=f"{seen.request.path} {seen.body}"))
    configure(
        {"type": "webhook", "url": good.url, "match": {"kind": "blind"}},
        {"type": "webhook", "url": dead_url},
        {"type": "slack", "url": bad.url + "/s3cr3t0123456789abcdef"},
        {"type": "pagerduty", "url": bad.url, "routing_key": "s3cr3t"},
    )
    result = project.run("notify", "--test")
    assert [line.split(",")[0] for line in result.stdout.splitlines()] == [
        *("webhook: delivered", "webhook-2: FAILED", "slack: FAILED", "pagerduty: FAILED")
    ]
    assert (result.exit_code, "s3cr3t" in result.output) == (1, False)
    assert [seen.body["kind"] for seen in good.seen] == ["test"]
    assert (project.run("notify").exit_code, len(good.seen)) == (2, 1)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"type": "email"}, "notify.0: `type: email` is unknown"),
        ({"type": "pagerduty"}, "notify.0.routing_key: this is required"),
        ({"match": {"kind": "wrong"}}, "'breach', 'blind' or"),
        ({"url": "${NOT_SET_ANYWHERE}"}, "NOT_SET_ANYWHERE is not set"),
        ({"headers": {"X-Note": "a\nb"}}, "line break"),
        ({"name": "webhook-2"}, "two notifiers are called"),
        ({"name": "a\0b"}, "remove the NUL"),
    ],
)
def test_a_bad_notifier_is_refused(project, configure, dead_url, settings, message):
    good = {"type": "webhook", "url": dead_url}
    configure(good | settings, good)
    assert message in project.refusal("check")


def test_a_match_on_an_unknown_audit_is_warned_of(project, configure, dead_url):
    configure({"type": "webhook", "url": dead_url, "match": {"audit": "bto"}})
    assert "no audit `bto`" in project.run("check").stderr


def test_an_unnamed_notifier_is_known_by_its_address_without_its_passwords(project, configure):
    def names(*addresses):
        configure(*({"type": "webhook", "url": "http://127.0.0.1/"} | each for each in addresses))
        return [each.name for each in load_config(project.config).settings.notify]

    def guarded(word):
        return {"url": f"http://me:{word}@127.0.0.1/?token={word}", "headers": {"X-Token": word}}

    others = [{"url": "${A}"}, {"url": "${B}"}, {"headers": {"X-Token": "${A}"}}, {}]
    assert names(*others) == names(*others[::-1])[::-1]
    assert len({*names(*others, {})}) == 5
    assert names(guarded("hunter2")) == names(guarded("swordfish"))
