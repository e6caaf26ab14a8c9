"""A PostgreSQL that can't be used says why, and its password is shown nowhere."""

import subprocess
import sys
from contextlib import closing, suppress
from itertools import count
from urllib.parse import quote

import pytest

from auditor.settings.server_url import ServerUrl
from auditor.store.database import OutageError, open_database
from tests.daemons import Daemon
from tests.store.databases import contents
from tests.support import numbered, on_sqlite, right, wait_until

pytestmark = on_sqlite

PASSWORD = "xyzzy@plugh/50%frotz"
ENCODED = quote(PASSWORD, safe="")
_numbers = count()


def hides_password(text):
    return not any(part in text for part in ("xyzzy", "plugh", "frotz"))


@pytest.fixture(scope="session")
def address(postgres):
    """Of a server that asks the user `guarded` for a password."""
    postgres.execute(f"CREATE USER guarded PASSWORD '{PASSWORD}'")
    rules = postgres.folder / "data" / "pg_hba.conf"
    rules.write_text("host all guarded 127.0.0.1/32 scram-sha-256\n" + rules.read_text())
    loaded = postgres.execute("SELECT pg_conf_load_time()")
    postgres.execute("SELECT pg_reload_conf()")
    wait_until(lambda: postgres.execute("SELECT pg_conf_load_time()") != loaded)
    return f"127.0.0.1:{postgres.port}"


@pytest.fixture
def create(postgres, address):
    def create(options):
        name = f"guarded_{next(_numbers)}"
        postgres.execute(f"CREATE DATABASE {name} TEMPLATE template0 {options}")
        return f"postgresql://guarded:{ENCODED}@{address}/{name}"

    return create


@pytest.fixture
def failure(project, dead_url):
    def failure(url, exit_code):
        project.configure({"url": dead_url}, numbered(1), top={"database": url})
        result = project.run("status")
        assert result.exit_code == exit_code, result.output
        assert hides_password(result.output)
        return result.stderr

    return failure


@pytest.mark.parametrize(
    ("url", "exit_code", "words"),
    [
        ("postgresql://guarded:{raw}@{address}/postgres", 2, "@ as %40"),
        ("postgresql://guarded:xyzzy/plugh@{address}/postgres", 2, "/ as %2F"),
        ("postgresql://guarded:xyzzy%plugh@{address}/postgres", 2, "% as %25"),
        ("postgresql://guarded:xyzzy%ffplugh@{address}/postgres", 2, "% in it as %25"),
        ("postgresql://guarded:${{RAW}}@{address}/postgres", 2, "PGPASSWORD"),
        ("postgresql://guarded:${{UNSET}}@{address}/postgres", 2, "UNSET is not set"),
        ("postgresql://guarded@{address}/postgres?password=xyzzy&plugh", 2, "Correct the URL"),
        ("postgresql://guarded:{encoded}@{address}/postgres?sslmod=require", 2, "sslmod"),
        ("postgresql://127.0.0.1:xyzzy/postgres", 2, "port is no number"),
        ("postgresql:/guarded:xyzzy@{address}/postgres", 2, "postgresql://USER@HOST/NAME"),
        ("guarded:xyzzy@{address}/postgres", 2, "postgresql://USER@HOST/NAME"),
        ("host=127.0.0.1 password=xyzzy", 2, "postgresql://USER@HOST/NAME"),
        ("mysql://guarded:xyzzy@{address}/postgres", 2, "not supported"),
        ("postgresql://guarded:xyzzy@{address}/postgres", 1, "Check the password"),
        (" Postgres://guarded@{address}/postgres", 1, "Check the password"),
        ("postgresql://guarded:{encoded}@{address}/absent", 1, "createdb"),
        ("postgresql://guarded:{encoded}@{down}", 1, "server is up"),
    ],
)
def test_a_bad_url_names_its_remedy(failure, address, dead_url, monkeypatch, url, exit_code, words):
    monkeypatch.setenv("RAW", PASSWORD)
    parts = {"raw": PASSWORD, "encoded": ENCODED, "down": dead_url.removeprefix("http://")}
    assert words in failure(url.format(address=address, **parts), exit_code)


@pytest.mark.slow
@pytest.mark.parametrize("command", [("serve", "--listen", "127.0.0.1:0"), ("worker",)])
def test_a_wrong_password_is_not_waited_out(project, address, dead_url, command):
    top = {
        "database": f"postgresql://guarded:xyzzy@{address}/postgres",
        "broker": dead_url.replace("http", "redis").removesuffix("/ask"),
    }
    project.configure({"url": dead_url}, numbered(1), top=top)
    process = project.fork(*command)
    assert (process.wait(30), "Check the password" in process.communicate()[1]) == (1, True)


def test_a_user_without_rights(failure, create, address, empty_postgres):
    assert "must own the database" in failure(create(""), 1)
    theirs = empty_postgres.replace("auditor@", f"guarded:{ENCODED}@")
    assert "must own the database" in failure(theirs, 1)


def test_an_encoding_that_cannot_hold_every_answer(failure, create):
    url = create("OWNER guarded ENCODING 'LATIN1'")
    assert "--encoding UTF8" in failure(url, 1)
    assert contents(ServerUrl(url)) == {}


def test_another_programs_tables(failure, create, postgres):
    postgres.execute("CREATE TABLE runs (id int)", url := create("OWNER guarded"))
    assert "another program's" in failure(url, 1)
    assert contents(ServerUrl(url)) == {"runs": []}


def test_the_extra_is_missing(failure, address, monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    assert "[postgres]" in failure(f"postgresql://guarded:xyzzy@{address}/postgres", 2)


@pytest.mark.waits
def test_a_password_connects_and_shows_nowhere(project, serve, create, postgres, monkeypatch):
    url, commands, start = create("OWNER guarded"), [], subprocess.Popen.__init__

    def note_command(process, command, *arguments, **options):
        commands.append(command)
        start(process, command, *arguments, **options)

    monkeypatch.setattr(subprocess.Popen, "__init__", note_command)
    monkeypatch.setenv("ENCODED", ENCODED)
    top = {"database": url.replace(ENCODED, "${ENCODED}")}
    project.configure({"url": serve(right).url}, numbered(2), top=top, schedule="every 1s")
    shown = [project.run("coverage").output, project.run("check").output, str(commands)]
    assert contents(ServerUrl(url))["trials"]
    with monkeypatch.context() as patch:
        patch.setenv("PGPASSWORD", PASSWORD)
        result = project.run("export", "bot", "--database", url.replace(f":{ENCODED}", ""))
        assert len(result.stdout.splitlines()) == 2

    daemon, name = Daemon(project), url.rpartition("/")[2]
    paths = ["/", "/audits/bot", "/readyz", "/metrics", "/api/v1/status"]
    statuses, pages = zip(*map(daemon.get, paths), strict=True)
    assert set(statuses) == {200}
    postgres.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
    own = f"FROM pg_stat_activity WHERE datname = '{name}'"
    postgres.execute(f"SELECT pg_terminate_backend(pid) {own}")
    wait_until(lambda: "kept in memory" in daemon.log.read_text())
    assert daemon.get("/readyz")[0] == 503
    shown += [*pages, *(daemon.get(path)[1] for path in paths), daemon.log.read_text()]
    postgres.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    assert hides_password(str([shown, contents(ServerUrl(url))]))


@pytest.mark.parametrize("is_frozen", [True, False])
def test_only_a_writer_that_is_frozen_between_rows_loses_its_lock(
    postgres, empty_postgres, engine, is_frozen
):
    def can_write():
        with suppress(OutageError), database.writing("bot"):
            return True
        return False

    url = ServerUrl(postgres.create(like=empty_postgres))
    with closing(open_database(url, 0.1)) as database, database.driver.connect() as holder:
        database.driver.begin_writing(holder, "bot")
        # As `executemany` sends a row: the server hears of no end, and waits for the next.
        wire = holder.connection.driver_connection.pgconn
        wire.enter_pipeline_mode()
        wire.send_query_params(b"SELECT 1" if is_frozen else b"SELECT pg_sleep(5)", None)
        wire.flush()
        try:
            assert not can_write()
            assert any(can_write() for _ in range(5)) == is_frozen
        finally:
            holder.invalidate()
