"""A SQLite file that can't be used, or not just now."""

import asyncio
import os
import sqlite3
import threading
import time
from contextlib import closing

import pytest
import sqlalchemy as sa

from auditor.store.database import open_database
from tests.support import counts, numbered, on_sqlite, right

pytestmark = on_sqlite


def test_a_file_that_is_no_database_is_left_untouched(project, dead_url):
    project.configure({"url": dead_url}, numbered(1))
    project.database.write_text("notes " * 100)
    result = project.run("coverage")
    assert (result.exit_code, "not a database" in result.stderr) == (1, True)
    assert project.database.read_text() == "notes " * 100


def test_another_programs_database_is_left_untouched(project, dead_url):
    project.configure({"url": dead_url}, numbered(1))
    other = project.folder / "app.db"
    with closing(sqlite3.connect(other)) as connection:
        connection.execute("CREATE TABLE orders (id)")
    before = other.read_bytes()
    assert "another program's" in project.run("status", "--database", str(other)).stderr
    assert other.read_bytes() == before


@pytest.mark.parametrize("busy_timeout_s", [15, 0.1])
def test_another_writer_holding_the_lock_costs_no_trial_and_blames_nobody(
    project, serve, monkeypatch, busy_timeout_s
):
    monkeypatch.setattr("auditor.store.database.BUSY_TIMEOUT_S", busy_timeout_s)

    def hold_lock():
        with closing(sqlite3.connect(project.database, isolation_level=None)) as connection:
            connection.execute("BEGIN IMMEDIATE")
            time.sleep(2)

    holder = threading.Thread(target=hold_lock)

    def reply(seen):
        if len(server.seen) == 1:
            holder.start()
        time.sleep(0.01)
        return right(seen)

    server = serve(reply)
    project.configure({"url": server.url, "timeout": "1s", "retries": 0}, numbered(150))
    assert [trial["verdict"] for trial in project.trials()] == ["correct"] * 150
    holder.join()


def test_the_log_is_checkpointed_only_while_nobody_can_commit(project):
    """A commit during a checkpoint can corrupt the file, up to SQLite 3.51.2."""
    path, checkpoints, sizes = project.folder / "own.db", [], []

    def try_to_write(_connection, _cursor, statement, *_):
        if "wal_checkpoint" in statement:
            with pytest.raises(sqlite3.OperationalError, match="locked"):
                rival.execute("BEGIN IMMEDIATE")
            checkpoints.append(statement)

    with (
        closing(open_database(path)) as database,
        closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as rival,
    ):
        sa.event.listen(database.driver.engine, "before_cursor_execute", try_to_write)
        rival.execute("CREATE TABLE filler (data)")
        for _ in range(12):
            with database.writing() as transaction:
                assert transaction.exec_driver_sql("PRAGMA wal_autocheckpoint").scalar() == 0
                transaction.exec_driver_sql("INSERT INTO filler VALUES (zeroblob(1000000))")
            sizes.append((project.folder / "own.db-wal").stat().st_size)
        assert rival.execute("SELECT count(*) FROM filler").fetchone() == (12,)
    assert (len(checkpoints), max(sizes) < 6_000_000) == (2, True)


def test_a_database_that_fails_in_mid_run_still_gives_the_report(project, serve, monkeypatch):
    monkeypatch.setattr("auditor.replay.coverage.STORE_PATIENCE_S", 0)
    server = serve(lambda seen: right(seen) if len(server.seen) <= 5 else asyncio.sleep(600))
    project.configure({"url": server.url}, numbered(50))
    with closing(sqlite3.connect(project.database)) as connection:
        connection.execute(
            "CREATE TRIGGER full BEFORE INSERT ON trials BEGIN SELECT RAISE(FAIL, 'no room'); END"
        )
    standing = project.standing()
    assert (standing["exit"], counts(standing)) == (1, (0, 5))
    assert standing["last_run"]["status"] == "interrupted"


@pytest.mark.slow
def test_a_read_only_folder_names_two_remedies_that_work(project, serve, tmp_path_factory):
    project.configure({"url": serve(right).url}, numbered(3))
    project.database.unlink()
    project.folder.chmod(0o555)
    # Root may write anywhere, unless it gives up that power.
    wrapper = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    try:
        refused = project.start("coverage", wrapper=wrapper)
        message = refused.communicate()[1]
        assert refused.returncode == 1
        for remedy in (["--no-store"], ["--database", tmp_path_factory.mktemp("else") / "a.db"]):
            assert remedy[0] in message
            assert project.start("coverage", *remedy, wrapper=wrapper).wait() == 0
    finally:
        project.folder.chmod(0o755)
