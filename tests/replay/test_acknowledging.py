"""`auditor ack`, the record of actions, and what each receiver hears."""

import asyncio
import json
import time
from dataclasses import replace

import pytest
from aiohttp import web

from auditor.daemon.delivery import Delivery
from auditor.daemon.events import Faults
from auditor.daemon.reload import LoadedConfig
from auditor.errors import InputError
from auditor.monitor.notices import drill
from auditor.notifiers import Alertmanager, PagerDuty, Slack
from auditor.replay.operations import acknowledge
from auditor.store import incidents
from auditor.store.actions import Actor
from auditor.store.audits import ensure_audit
from auditor.store.outbox import Mailbox, hand_over, read_backlog
from tests.daemons import BRISK, Daemon
from tests.support import on_both_databases, slow_on_postgres, wait_until, wrong_below


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    for kind in (PagerDuty, Slack):
        monkeypatch.setattr(kind, "pause_s", 0)


def pagerduty(receiver, **more):
    return {"type": "pagerduty", "url": receiver.url, "routing_key": "routing-key", **more}


def page(bot, *notify):
    """Open an incident, and give its notice."""
    bot.configure(40, top={"notify": notify})
    [notice] = bot.run(2, wrong_below(20))
    return notice


def deliver(bot, also=lambda: True):
    """Do what a daemon does with the outbox, until that is empty."""
    config, faults = bot.audit.config, Faults()
    with bot.database.writing() as transaction:
        hand_over(transaction, config)

    def is_done():
        with bot.database.reading() as transaction:
            mailboxes = (Mailbox.of(config, each.name) for each in config.settings.notify)
            return not any(read_backlog(transaction, each) for each in mailboxes) and also()

    async def run():
        delivery = Delivery(LoadedConfig(config, faults), bot.database, faults)
        delivery.follow_outbox()
        await asyncio.to_thread(wait_until, is_done)
        await delivery.drain(0.2)

    asyncio.run(run())
    assert faults.count == 0


def events(receiver):
    return [seen.body["event_action"] for seen in receiver.seen]


def actions(project, *names):
    return json.loads(project.run("actions", "--json", *names).stdout)["actions"]


@slow_on_postgres
def test_an_acknowledged_incident_stays_open_and_someone_else_may_take_it_over(bot, project):
    notice = page(bot)
    assert f"incident {notice.key}, not acknowledged" in project.run("status").stdout
    assert project.standing("status")["incidents"][0]["acknowledged_by"] is None

    for key, said in ((notice.link, "has"), (notice.key[:6], "had already")):
        done = project.run("ack", key, "--by", "Ada", "--note", "Rolling back.")
        assert done.stdout.startswith(f"Ada {said} acknowledged the page on falsification_rate")
    assert "takes over from Ada" in project.run("ack", f"{notice.link}/?a=b#c", "--by", "Bo").stdout
    assert bot.run(2) == []
    [incident] = project.standing("status")["incidents"]
    assert (incident["key"], incident["acknowledged_by"]) == (notice.key, "Bo")
    assert f"{notice.key}, acknowledged by Bo at 2" in project.run("status").stdout
    assert [(a["by"], a["kind"], a["subject"], a["note"]) for a in actions(project)] == [
        ("Ada", "acknowledge", notice.key, "Rolling back."),
        ("Bo", "acknowledge", notice.key, None),
    ]


@on_both_databases
def test_what_names_no_one_open_incident_is_refused_with_a_remedy(bot, project):
    bot.configure(1)
    with bot.database.writing() as transaction:
        for key in ("abc1", "abc2"):
            notice = replace(drill("http://127.0.0.1:1", 0), key=key)
            incidents.insert(transaction, ensure_audit(transaction, "bot"), notice, None, (), 0)
        acknowledge(transaction, "abc1", Actor("Ada", 1))
    project.run("reset", "bot")
    for key, name, said in [
        ("abc", "Ada", "such as abc1, abc2. Give more"),
        ("abc1", "Ada", "has closed"),
        ("ab%", "Ada", "no incident `ab%`. `auditor status` lists"),
        ("\x00\x1b", "Ada", "no incident `\\x00\\x1b`"),
        ("", "Ada", "it is empty"),
        ("http://127.0.0.1:1/api/v1/status?audit=bot", "Ada", "names no incident"),
        ("abc2", " ", "Give your name"),
    ]:
        result = project.run("ack", key, "--by", name)
        assert (result.exit_code, said in result.stderr) == (2, True), result.output
    with bot.database.writing() as transaction, pytest.raises(InputError, match="has closed"):
        acknowledge(transaction, "abc2", Actor("Bo", time.time()))
    assert [each["kind"] for each in actions(project)] == ["acknowledge", "reset"]


def test_names_and_notes_stay_text_in_a_terminal(bot, project):
    name, note = "[red]A\x1b[2J\nda", "One\x1b]0;title\x07\n2026-01-01T00:00:00Z  bot: Bo lied"
    said = project.run("ack", page(bot).key, "--by", name, "--note", note).stdout
    listed = project.run("actions").stdout
    for output in (said, listed, project.run("status").stdout):
        assert "[red]A\\x1b[2J da" in output
        assert not {"\x1b", "\x07"} & set(output)
    assert [line.startswith(" ") for line in listed.splitlines()] == [False, True, True, True]


@on_both_databases
def test_pausing_resuming_and_resetting_are_recorded_with_who_did_them(bot, project, monkeypatch):
    bot.configure(1)
    monkeypatch.setenv("LOGNAME", "cy")
    assert "Nobody has" in project.run("actions").stdout
    project.run("pause", "bot", "--for", "1h", "--by", "Ada")
    for _ in range(2):
        project.run("resume", "bot", "--by", "Bo")
    project.run("reset", "bot")
    done = [(each["audit"], each["by"], each["kind"]) for each in actions(project, "bot")]
    assert done == [("bot", "Ada", "pause"), ("bot", "Bo", "resume"), ("bot", "cy", "reset")]
    assert "Z  bot: Ada paused the audit until 2" in project.run("actions").stdout
    assert "It has: bot" in project.run("actions", "bots").stderr


@on_both_databases
def test_pagerduty_hears_of_it_in_order_from_a_daemon_that_was_down_and_nobody_else_does(
    bot, project, serve
):
    duty, *others = (serve(lambda _: {}) for _ in range(4))
    kinds = zip(("webhook", "slack", "alertmanager"), others, strict=True)
    notice = page(bot, pagerduty(duty), *({"type": kind, "url": each.url} for kind, each in kinds))
    for name in ("Ada", "Bo"):
        project.run("ack", notice.key, "--by", name, "--note", "Private.")
    project.run("reset", "bot")
    deliver(bot)
    assert events(duty) == ["trigger", "acknowledge", "resolve"]
    sent = {"routing_key": "routing-key", "dedup_key": notice.key, "event_action": "acknowledge"}
    assert duty.seen[1].body == sent
    assert [len(each.seen) for each in others] == [2, 2, 2]
    assert [seen.body["status"] for seen in others[0].seen] == ["firing", "resolved"]


@on_both_databases
def test_alertmanager_is_still_reminded(bot, project, serve, monkeypatch):
    monkeypatch.setattr(Alertmanager, "repeat_every_s", 0.01)
    receiver = serve(lambda _: {})
    project.run("ack", page(bot, {"type": "alertmanager", "url": receiver.url}).key, "--by", "Ada")
    deliver(bot, lambda: len(receiver.seen) >= 3)
    assert len({json.dumps(seen.body[0] | {"endsAt": None}) for seen in receiver.seen}) == 1


@slow_on_postgres
@pytest.mark.parametrize("names", [({}, {}), ({"name": "old"}, {"name": "new"})])
def test_a_notifier_with_a_new_address_or_name_hears_of_it_too(bot, project, serve, names):
    old, new = serve(lambda _: {}), serve(lambda _: {})
    notice = page(bot, pagerduty(old, **names[0]))
    deliver(bot)
    project.run("ack", notice.key, "--by", "Ada")
    bot.configure(top={"notify": [pagerduty(new, **names[1])]})
    deliver(bot)
    bot.run()
    deliver(bot)
    assert (events(old), events(new)) == (["trigger"], ["trigger", "acknowledge"])


@pytest.mark.parametrize(("status", "tries"), [(503, 2), (400, 1)])
def test_it_is_sent_again_after_a_failure_but_a_refusal_does_not_hold_up_the_resolution(
    bot, project, serve, status, tries
):
    duty = serve(lambda _: web.Response(status=status if len(duty.seen) == 2 else 202))
    project.run("ack", page(bot, pagerduty(duty)).key, "--by", "Ada")
    project.run("reset", "bot")
    deliver(bot)
    assert events(duty) == ["trigger", *["acknowledge"] * tries, "resolve"]


@slow_on_postgres
def test_a_running_daemon_passes_it_on_and_shows_the_name_but_not_the_note(bot, project, serve):
    duty = serve(lambda _: {})
    notice = page(bot, pagerduty(duty))
    daemon = Daemon(project, constants=BRISK)
    wait_until(lambda: duty.seen)
    project.run("ack", notice.key, "--by", "Ada", "--note", "Private.")
    wait_until(lambda: daemon.standing()["incidents"][0]["acknowledged_by"] == "Ada")
    wait_until(lambda: events(duty) == ["trigger", "acknowledge"])
    assert "Private" not in daemon.get("/api/v1/status")[1] + daemon.log.read_text()
