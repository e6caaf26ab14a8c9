"""A database of each format opens, whole. One of a later format is left as it is."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from auditor.api.status import stored_standing
from auditor.replay.audit import prepare
from auditor.report.data import standing_data
from auditor.settings.config import load_config
from auditor.settings.server_url import ServerUrl
from auditor.store import schema
from auditor.store.database import open_database
from auditor.store.upgrade import upgrade
from tests.daemons import Daemon
from tests.store.databases import assert_holds, connected, contents, execute, write_history
from tests.store.formats import RUNS
from tests.support import (
    ROOT,
    counts,
    numbered,
    on_both_databases,
    right,
    slow_on_postgres,
    wait_until,
)

REVISIONS = sorted(path.name[:4] for path in (ROOT / "migrations" / "versions").glob("*.py"))
NEWER = "UPDATE auditor_version SET version_num = '9999'"


@on_both_databases
def test_the_migrations_give_the_declared_schema(project):
    with connected(project.database) as transaction:
        options = {"version_table": schema.VERSION_TABLE}
        context = MigrationContext.configure(transaction, opts=options)
        assert compare_metadata(context, schema.metadata) == []
    assert REVISIONS[-1] == schema.REVISION


@slow_on_postgres
@pytest.mark.parametrize("revision", REVISIONS)
def test_everything_is_found_in_a_database_of_each_format(project, dead_url, revision):
    rows = write_history(project, dead_url, revision)
    stored = contents(project.database)
    assert stored.pop(schema.VERSION_TABLE) == [{"version_num": revision}]
    assert stored.keys() == rows(revision).keys(), "formats.py must fill every table"
    for name, written in rows(revision).items():
        assert stored[name][0].keys() == written[0].keys(), "formats.py must name every column"

    upgrade(project.database)

    assert_holds(project.database, rows())
    worked_out = {name: rows("0003")[name] for name in ("latest", "trend", "changes")}
    assert_holds(project.database, worked_out)
    with closing(open_database(project.database)) as database:
        standing = standing_data(
            stored_standing(prepare(load_config(project.config), "bot"), database)
        )
    assert (counts(standing), standing["contracts"][0]["paging"]) == ((1, 2), True)
    # Those verdicts are made up, and `status` has today's judge look at the answers again.
    assert counts(project.standing("status")) == (2, 2)
    answers = [trial["answer"] for trial in project.export() if trial["run_kind"] != "live"]
    assert answers == [f"é {run} {place}" for run in RUNS for place in (0, 1)]


def test_a_command_upgrades_what_it_opens_and_says_so(project, dead_url):
    write_history(project, dead_url, "0001")
    result = project.run("review", "bot", "--out", str(project.folder / "r.csv"))
    assert (result.exit_code, "upgrading it" in result.stderr) == (0, True)
    assert contents(project.database)[schema.VERSION_TABLE] == [{"version_num": schema.REVISION}]


@on_both_databases
def test_several_threads_may_create_one_database_together(tmp_path, request, engine):
    location = tmp_path / "50% new?.db"
    if engine == "postgres":
        location = ServerUrl(request.getfixturevalue("postgres").create())
    with ThreadPoolExecutor(3) as pool:
        databases = list(pool.map(open_database, [location] * 3))
    for database in databases:
        with closing(database), database.reading() as transaction:
            assert database.revision(transaction) == schema.REVISION


@on_both_databases
def test_a_database_from_a_newer_release_is_left_untouched(project, serve, engine):
    write_history(project, (server := serve(right)).url)
    execute(project.database, NEWER)
    look = project.database.read_bytes if engine == "sqlite" else lambda: contents(project.database)
    before = look()
    for command in (
        ["coverage"],
        ["status"],
        ["reset", "bot"],
        ["serve", "--listen", "127.0.0.1:0"],
    ):
        result = project.run(*command)
        assert (result.exit_code, "newer auditor" in result.stderr) == (1, True)
    assert (look(), server.seen) == (before, [])


@pytest.mark.waits
@on_both_databases
def test_a_running_daemon_writes_nothing_once_a_newer_release_has_upgraded(project, serve):
    project.configure({"url": serve(right).url}, numbered(2), schedule="every 1s")
    daemon = Daemon(project)
    daemon.wait_for_runs(1)
    with closing(open_database(project.database)) as database, database.writing() as transaction:
        transaction.exec_driver_sql(NEWER)
    before = contents(project.database)
    wait_until(lambda: "newer auditor" in daemon.log.read_text())
    assert (daemon.get("/readyz")[0], daemon.metric("database_up")) == (503, 0)
    assert daemon.events("internal_error") == []
    assert contents(project.database) == before
