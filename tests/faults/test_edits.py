"""Files that change under a daemon while an incident is open."""

import json
import sqlite3
from contextlib import closing

import pytest
from aiohttp import web

from tests.daemons import BRISK, SOON_REMOVED, Daemon
from tests.support import numbered, on_sqlite, wait_until, wrong_below

pytestmark = [pytest.mark.waits, on_sqlite]

NEVER_REMOVED = BRISK | {"auditor.daemon.reload.REMOVAL_WAIT_S": 600}
AUDIT = """\
    holdout: holdout.csv
    target: {{type: http, url: "{url}"}}
    judge: match
    schedule: every 1s
    contracts:
      falsification_rate: {{max: 0.05, by: topic}}
"""


@pytest.fixture
def hook(serve):
    return serve(lambda _: {})


@pytest.fixture
def audit(project, serve):
    """Its last 40 queries are a slice, and are answered wrongly."""
    rows = [row | {"topic": "ab"[n < 40]} for n, row in enumerate(numbered(80))]
    project.write_holdout(rows[::-1])
    return AUDIT.format(url=serve(wrong_below(40)).url)


def notify(*hooks):
    return f"notify: {json.dumps([{'type': 'webhook', 'url': each.url} for each in hooks])}\n"


def heard(hook):
    return [seen.body["status"] for seen in hook.seen if seen.body["kind"] == "breach"]


def execute(project, statement):
    with closing(sqlite3.connect(project.database, timeout=30)) as connection, connection:
        return connection.execute(statement).fetchall()


def is_marked(project):
    return execute(project, "SELECT key FROM incidents WHERE closed_at IS NULL AND orphaned")


def write(daemon, path, text, event):
    before = len(daemon.events(event))
    path.write_text(text)
    wait_until(lambda: len(daemon.events(event)) > before)


@pytest.mark.slow
def test_files_that_are_caught_half_written_change_nothing(project, audit, hook):
    project.config.write_text(f"audits:\n  first:\n{audit}  last:\n{audit}{notify(hook)}")
    daemon = Daemon(project, constants=NEVER_REMOVED)
    wait_until(lambda: len(heard(hook)) == 2)
    cuts = [(project.config, each) for each in ("notify:", "    contracts:", "  last:")]
    for path, before in [*cuts, (project.folder / "holdout.csv", "q39,")]:
        whole = path.read_text()
        write(daemon, path, whole.rpartition(before)[0], "reload_waits")
        assert daemon.metric("contract_paging", audit="last", slice="b") == 1
        assert daemon.metric("notices_pending", notifier="webhook") is not None
        write(daemon, path, whole, "reloaded")
    daemon.wait_for_runs(2)
    assert heard(hook) == ["firing"] * 2


def test_a_daemon_that_starts_on_half_a_config_closes_nothing(project, audit, hook):
    project.config.write_text(whole := f"{notify(hook)}audits:\n  bot:\n{audit}")
    daemon = Daemon(project)
    wait_until(lambda: heard(hook))
    daemon.stop()
    project.config.write_text(whole.partition("    contracts:")[0])
    daemon = Daemon(project, constants=NEVER_REMOVED)
    wait_until(lambda: is_marked(project))
    write(daemon, project.config, whole, "reloaded")
    wait_until(lambda: not is_marked(project))
    daemon.wait_for_runs(1)
    assert heard(hook) == ["firing"]


@pytest.mark.slow
def test_an_older_replicas_incident_stays_open_while_it_runs_and_closes_once_it_has_left(
    project, audit, hook
):
    whole = f"{notify(hook)}audits:\n  bot:\n{audit}"
    project.config.write_text(whole.partition("    contracts:")[0])
    (older_config := project.folder / "older.yaml").write_text(whole)
    older = Daemon(project, "--config", str(older_config), constants=BRISK)
    wait_until(lambda: heard(hook))
    newer = Daemon(project, constants=BRISK | {"auditor.daemon.reload.REMOVAL_WAIT_S": 2})
    runs = "SELECT count(*) FROM runs"
    ((before,),) = execute(project, runs)
    wait_until(lambda: execute(project, runs)[0][0] >= before + 4)
    assert heard(hook) == ["firing"]
    older.stop()
    wait_until(lambda: heard(hook) == ["firing", "resolved"])
    assert "No recovery was measured" in hook.seen[-1].body["reason"]
    assert newer.standing()["incidents"] == []


@pytest.mark.slow
def test_unnamed_notifiers_keep_their_notices_through_an_upgrade_and_a_change_of_order(
    project, serve, audit, hook
):
    audits = f"audits:\n  bot:\n{audit}"
    late, added, mended = serve(lambda _: web.Response(status=503)), *map(serve, [hook.reply] * 2)
    project.config.write_text(audits + notify(hook, late))
    daemon = Daemon(project)
    wait_until(lambda: daemon.events("notice_delivered") and late.seen)
    daemon.stop()
    released = "CASE WHEN delivered_at THEN 'webhook' ELSE 'webhook-2' END"
    execute(project, f"UPDATE outbox SET notifier = {released}, claimed_until = NULL")

    daemon = Daemon(project, constants=SOON_REMOVED)
    assert daemon.metric("notices_pending", notifier="webhook-2") == 1
    write(daemon, project.config, audits + notify(added, hook, late), "reloaded")
    wait_until(lambda: heard(added))
    project.run("pause", "bot", "--for", "1h")
    project.run("reset", "bot")
    write(daemon, project.config, audits + notify(hook, mended, added), "reloaded")
    wait_until(lambda: all("resolved" in heard(each) for each in (hook, added, mended)))
    assert heard(hook) == heard(added) == heard(mended) == ["firing", "resolved"]
