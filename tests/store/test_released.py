"""A history that the last release really wrote is found whole. released/make.py made it."""

import json
import multiprocessing
import os
import re
import shutil
import signal
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path
from unittest import mock

import pytest
import sqlalchemy as sa

from auditor.replay.audit import prepare
from auditor.replay.scheduled import claim
from auditor.settings.config import load_config
from auditor.settings.server_url import ServerUrl
from auditor.store.browse import read_evidence, read_incidents
from auditor.store.database import open_database
from tests.daemons import Daemon
from tests.store.databases import contents, empty, execute
from tests.support import on_both_databases, on_sqlite, wait_until

RELEASED = Path(__file__).with_name("released")
AUDITS = ("breached", "blinded", "private", "learned")
FAULTS = {"q0": "exception", "q1": "no answer", "q2": "flagged", "q3": "truncated", "q4": "flag"}
"""The cause of each query's error, as released/project/bot.py makes them."""


@pytest.fixture
def receiver(serve, monkeypatch):
    monkeypatch.setenv("HOOK_URL", (server := serve(lambda _: {})).url)
    return server


@pytest.fixture
def released(request, project, engine, receiver):
    """The project, with the database as the release left it."""
    shutil.copytree(RELEASED / "project", project.folder, dirs_exist_ok=True)
    dump = (RELEASED / f"{engine}.sql").read_text("utf-8").replace("/PROJECT", str(project.folder))
    empty(project.database)
    if engine == "sqlite":
        with closing(sqlite3.connect(project.database)) as connection:
            connection.executescript(f"PRAGMA journal_mode = WAL; {dump}")
    else:
        request.getfixturevalue("postgres").execute(dump, project.database.whole)
        use(project, project.database)
    return project


def use(project, url):
    project.database = url
    project.config.write_text(f"database: {url.whole}\n{project.config.read_text()}")


def released_status(engine):
    return json.loads((RELEASED / f"{engine}.status.json").read_text())


def differences(old, new, path=""):
    """Where the new JSON lacks what the old one held. It may have more fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [each for key in old for each in differences(old[key], new[key], f"{path}.{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [
            each for n, item in enumerate(old) for each in differences(item, new[n], f"{path}.{n}")
        ]
    return [] if old == new else [(path, old, new)]


def assert_prints_as_the_release_did(project, engine):
    status = released_status(engine)
    open_database(project.database).close()
    with mock.patch("time.time", return_value=status["at"]):
        printed = json.loads(project.run("status", "--json").stdout)
    # These have another method now, count first asks, or tell of the last scheduled run.
    anew = r"(corrected|agreement).interval|cache_hit_rate.(?!first_ask|latest)|3.last_run"
    changed = [path for path, _, _ in differences(status["printed"], printed)]
    assert [path for path in changed if not re.search(anew, path)] == []
    exported = "".join(project.run("export", name).stdout for name in AUDITS)
    expected = [*map(json.loads, (RELEASED / f"{engine}.export.jsonl").read_text().splitlines())]
    for trial in expected:
        causes = {"error": FAULTS.get(trial["id"]), "unjudged": "exception"}
        trial["cause"] = causes.get(trial["verdict"])
        trial |= {"context": [], "tool_calls": [], "kept": {}, "checks": {}, "turns": []}
        trial |= dict.fromkeys(("expected_tools", "failed_turn", "first_try")) | {
            "must_pass": False
        }
    trials = map(json.loads, exported.splitlines())
    assert [{field: trial[field] for field in expected[0]} for trial in trials] == expected
    assert {trial["cause"] for trial in expected} == {None, *FAULTS.values()}


@on_both_databases
def test_status_and_export_print_what_the_release_printed(released, engine):
    assert_prints_as_the_release_did(released, engine)


@on_both_databases
def test_the_upgrade_keeps_every_row_and_types_the_incidents(released):
    before = contents(released.database)
    with closing(open_database(released.database)) as database, database.reading() as transaction:
        found = [each for name in AUDITS for each in read_incidents(transaction, name)]
        evidence = [len(read_evidence(transaction, each.opening.key)) for each in found]
    assert [(each.opening.kind, each.cause, each.recovered) for each in found] == [
        ("breach", None, None),
        ("blind", "judge", True),
        ("blind", "errors", None),
        ("breach", None, False),
        ("blind", "errors", None),
        ("memorization", None, None),
    ]
    assert all(evidence) and sum(evidence) == len(before["evidence"])
    after = contents(released.database)
    reshaped = {"auditor_version", "history", "incidents", "runs", "trials"}
    for row in before["audits"]:
        del row["blind_streak"]
    for row in (*before["latest"], *after["latest"]):
        row["passes"] = max(row["passes"], 1)
    assert before["reviews"] and before["outbox"]
    assert not differences({name: before[name] for name in before.keys() - reshaped}, after)
    failures = {(r["failure"].split(":")[0], r["cause"]) for r in after["runs"] if r["by_judge"]}
    assert failures == {("judge exception", "exception")}


@pytest.mark.slow
@pytest.mark.waits
@on_both_databases
def test_waiting_notices_arrive_and_open_incidents_close_under_their_keys(released, receiver):
    def heard():  # After so long a gap, the daemon also says that auditing goes on.
        return [seen for seen in receiver.seen if seen.body["audit"] != "*"]

    def told():
        return [(seen.body["key"], seen.body["status"]) for seen in heard()]

    incidents = {row["key"]: row for row in contents(released.database)["incidents"]}
    ends = {"firing": "opening", "resolved": "closing"}
    waiting = [
        json.loads(incidents[row["incident_key"]][ends[row["status"]]])
        for row in sorted(contents(released.database)["outbox"], key=lambda row: row["id"])
    ]
    released.config.write_text(released.config.read_text().replace("every 1h", "every 1s"))
    daemon = Daemon(released)
    wait_until(lambda: len(told()) == 2 * len(incidents) - 1, 90)
    # Its reserve is spent, so no check can close the memorization.
    assert released.run("reset", "learned").exit_code == 0
    wait_until(lambda: len(told()) == 2 * len(incidents))
    daemon.stop()
    for notice, seen in zip(waiting, heard(), strict=False):
        assert notice.items() <= seen.body.items()
    assert Counter(told()) == {(key, end): 1 for key in incidents for end in ("firing", "resolved")}
    recovered = [row["recovered"] for row in contents(released.database)["incidents"]]
    assert Counter(map(bool, recovered)) == {True: 4, False: 2}


@on_both_databases
def test_the_run_that_the_release_was_stopped_in_is_taken_over(released, engine):
    (draw,) = contents(released.database)["draws"]
    audit = prepare(load_config(released.config), "breached")
    with closing(open_database(released.database)) as database, database.writing() as transaction:
        claimed = claim(transaction, audit, released_status(engine)["at"])
    assert claimed.run.id == draw["run_id"]
    assert [query.key for query in claimed.queries] == json.loads(draw["query_keys"])


def _upgrade_and_die(location):
    @sa.event.listens_for(sa.Engine, "after_cursor_execute")
    def die(connection, cursor, statement, *_):
        if "DROP TABLE old_trials" in statement:
            os.kill(os.getpid(), signal.SIGKILL)

    open_database(location)


@pytest.mark.slow
@on_both_databases
def test_an_upgrade_that_is_killed_near_its_end_changes_nothing(released, engine):
    before = contents(released.database)
    spawning = multiprocessing.get_context("forkserver")
    (process := spawning.Process(target=_upgrade_and_die, args=[released.database])).start()
    process.join()
    assert (process.exitcode, contents(released.database)) == (-signal.SIGKILL, before)
    assert_prints_as_the_release_did(released, engine)


@pytest.mark.slow
@on_both_databases
def test_several_processes_may_upgrade_at_once(released, engine):
    processes = [released.fork("export", "blinded") for _ in range(3)]
    assert [len(each.communicate(60)[0].splitlines()) for each in processes] == [30] * 3
    assert_prints_as_the_release_did(released, engine)


@on_sqlite
def test_a_copy_to_postgresql_prints_the_same_and_leaves_the_file_old(released, postgres):
    source, before = released.database, released.database.read_bytes()
    url = postgres.create()
    assert released.run("db", "copy", url).exit_code == 0
    use(released, ServerUrl(url))
    assert_prints_as_the_release_did(released, "sqlite")
    assert source.read_bytes() == before


@on_sqlite
def test_a_nul_that_an_early_release_stored_cuts_no_text_short(released):
    odd = "'status: HTTP' || char(0) || ' 500 | é' || char(0) || 'end'"
    execute(released.database, f"UPDATE trials SET reason = {odd} WHERE verdict = 'error'")
    trials = map(json.loads, released.run("export", "blinded").stdout.splitlines())
    errors = {(trial["cause"], trial["reason"]) for trial in trials if trial["verdict"] == "error"}
    assert errors == {("status", "status: HTTP\0 500 | é\0end")}


@pytest.mark.parametrize("engine", ["postgres"], indirect=True)
def test_the_servers_statement_timeout_does_not_stop_an_upgrade(released, engine):
    name = released.database.whole.rpartition("/")[2]
    execute(
        released.database,
        "CREATE FUNCTION slow() RETURNS trigger AS "
        "'BEGIN PERFORM pg_sleep(1.5); RETURN NULL; END' LANGUAGE plpgsql",
        "CREATE TRIGGER slow AFTER UPDATE ON runs EXECUTE FUNCTION slow()",
        f"ALTER DATABASE {name} SET statement_timeout = '1s'",
    )
    open_database(released.database).close()
    execute(released.database, "DROP TRIGGER slow ON runs")
    assert_prints_as_the_release_did(released, engine)


@pytest.mark.parametrize("engine", ["postgres"], indirect=True)
def test_a_view_on_the_trials_stops_the_upgrade_and_is_named_as_the_reason(released):
    execute(released.database, "CREATE VIEW mine AS SELECT answer FROM trials")
    before, result = contents(released.database), released.run("status")
    assert (result.exit_code, "Drop your own views" in result.stderr) == (1, True)
    assert contents(released.database) == before
