import json
from contextlib import closing

import pytest

from auditor.settings.server_url import ServerUrl
from auditor.store import schema
from auditor.store.copy import copy_history
from auditor.store.database import open_database
from tests.daemons import Daemon
from tests.scheduling import ends
from tests.store.databases import assert_holds, contents, execute, write_history
from tests.support import on_sqlite, right, wait_until, wrong_below

pytestmark = on_sqlite


@pytest.fixture
def url(postgres, empty_postgres):
    """With auditor's tables and no row, as `auditor status` leaves a new database."""
    return ServerUrl(postgres.create(like=empty_postgres))


def test_every_row_of_every_table_arrives_and_no_config_is_needed(project, dead_url, postgres):
    rows = write_history(project, dead_url)(schema.REVISION)
    source = project.database.rename(project.folder / "50% old?.db")
    project.config.unlink()
    before, url = source.read_bytes(), postgres.create()
    result = project.run("db", "copy", str(source), url, "--json")
    assert json.loads(result.stdout) == {
        "source": str(source),
        "destination": url,
        "rows": {name: len(rows[name]) for name in schema.metadata.tables},
        "source_in_use": False,
    }
    assert (source.read_bytes(), result.stderr) == (before, "")
    assert contents(ServerUrl(url)) == contents(source)


@pytest.mark.slow
def test_a_daemon_carries_on_from_the_copy_with_the_same_incident(bot, serve, url):
    project, receiver = bot.project, serve(lambda _: {})
    settings = {"sample": 40, "top": {"notify": [{"type": "webhook", "url": receiver.url}]}}
    settings["contracts"] = {"falsification_rate": {"max": 0.05, "confirm_runs": 1}}
    bot.configure(40, **settings)
    bot.now -= 10
    (opened,) = bot.run(2, wrong_below(20))
    bot.database.close()
    execute(project.database, "UPDATE sqlite_sequence SET seq = 5000000000 WHERE name = 'runs'")
    standing, trials = project.standing("status"), project.export()

    assert "trials     80" in project.run("db", "copy", url.whole).stdout
    project.database = url
    project.configure({"url": bot.server.url, "retries": 0}, schedule="every 1s", **settings)
    assert (project.standing("status"), project.export()) == (standing, trials)

    bot.server.reply = right
    daemon = Daemon(project)
    wait_until(lambda: len(receiver.seen) == 2)
    daemon.stop()
    told = [(seen.body["key"], seen.body["status"]) for seen in receiver.seen]
    assert (ends([opened]), told) == (
        [("breach", "firing")],
        [(opened.key, "firing"), (opened.key, "resolved")],
    )
    assert [trial["run"] for trial in project.export()][79:81] == [2, 5000000001]
    assert project.run("pause", "bot", "--for", "1h").exit_code == 0
    execute(url, "INSERT INTO audits (name) VALUES ('new')")


def test_the_destination_may_be_the_configs_and_an_older_source_stays_as_it_is(
    project, dead_url, url
):
    rows = write_history(project, dead_url, "0002")
    project.configure({"url": dead_url}, top={"database": url.whole})
    before = project.database.read_bytes()
    assert project.run("db", "copy", str(project.database)).exit_code == 0
    assert_holds(url, rows() | {"latest": rows("0003")["latest"]})
    assert project.database.read_bytes() == before


def test_what_only_sqlite_can_hold_arrives_as_text(project, dead_url, url):
    write_history(project, dead_url)
    execute(
        project.database,
        "UPDATE texts SET text = 'a' || char(0, 9, 10, 13) || '\\N' WHERE text != 'why'",
        "UPDATE texts SET text = x'ff41' WHERE text = 'why'",
        "UPDATE trials SET cache_hit = 2, confidence = 9e999",
        "UPDATE outbox SET notifier = 'web' || char(0) || 'hook'",
    )
    assert project.run("db", "copy", url.whole).exit_code == 0
    lax = {
        "texts": [{"text": "a\\u0000\t\n\r\\N"}, {"text": "\\xffA"}],
        "trials": [{"cache_hit": True, "confidence": float("inf")}],
    }
    assert_holds(url, lax | {"outbox": [{"notifier": "web\\u0000hook"}]})


def test_a_copy_that_fails_leaves_nothing_and_quotes_no_answer(project, dead_url, postgres):
    write_history(project, dead_url)
    execute(project.database, "UPDATE trials SET tokens = 1 << 40 WHERE run_id = 5")
    result = project.run("db", "copy", url := postgres.create())
    assert (result.exit_code, contents(ServerUrl(url))) == (1, {})
    assert "table trials" in result.stderr and "é" not in result.stderr


def test_rows_that_go_missing_undo_the_copy(project, dead_url, url):
    write_history(project, dead_url)
    execute(
        url,
        "CREATE FUNCTION skip() RETURNS trigger AS 'BEGIN RETURN NULL; END' LANGUAGE plpgsql",
        "CREATE TRIGGER skip BEFORE INSERT ON trials FOR EACH ROW EXECUTE FUNCTION skip()",
    )
    assert "got 0 of 10 rows" in project.run("db", "copy", url.whole).stderr
    assert contents(url)["runs"] == []


def test_it_copies_one_moment_and_warns_of_a_writer(project, dead_url, url):
    write_history(project, dead_url)
    before = contents(project.database)
    with closing(open_database(project.database)) as database:

        def write(*_):
            with database.writing() as transaction:
                transaction.exec_driver_sql("UPDATE trials SET tokens = tokens + 1")

        copy_history(project.database, url, write)
        assert contents(url) == before
        again = project.run("db", "copy", url.whole)
    assert "a daemon seems to be running" in again.stderr
    assert (again.exit_code, "holds rows already" in again.stderr) == (2, True)
    assert contents(url) == before


def test_another_programs_tables_are_left_alone(project, dead_url, postgres):
    write_history(project, dead_url)
    postgres.execute("CREATE TABLE orders (id int)", url := postgres.create())
    assert "another program's" in project.run("db", "copy", url).stderr
    assert contents(ServerUrl(url)) == {"orders": []}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "Name a SQLite file"),
        (["a.db", "b.db", "URL"], "Name a SQLite file"),
        (["a.db", "URL", "--database", "b.db"], "Leave out --database"),
        (["a.db"], "db backup"),
        (["URL", "a.db"], "only a SQLite file"),
        (["a.db", "URL"], "no such file"),
    ],
)
def test_mistaken_arguments(project, dead_url, monkeypatch, arguments, words):
    monkeypatch.chdir(project.folder)
    project.configure({"url": dead_url})
    url = dead_url.replace("http://", "postgresql://me:hunter2@")
    result = project.run("db", "copy", *(url if each == "URL" else each for each in arguments))
    assert (result.exit_code, words in result.stderr) == (2, True), result.stderr
    assert "hunter2" not in result.output and not (project.folder / "a.db").exists()
