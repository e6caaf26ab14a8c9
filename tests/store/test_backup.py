import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from auditor.store import schema
from auditor.store.database import open_database
from tests.store.databases import contents, execute, write_history
from tests.support import on_sqlite

pytestmark = on_sqlite


@pytest.fixture
def backups(project, dead_url):
    write_history(project, dead_url)
    (folder := project.folder / "backups").mkdir()
    return folder


def test_a_backup_has_what_is_committed_and_waits_for_no_writer(project, backups):
    project.database.chmod(0o600)
    with closing(open_database(project.database)) as database:
        with database.writing() as transaction:
            transaction.exec_driver_sql("UPDATE texts SET text = 'still in the log'")
        committed = contents(project.database)
        with database.writing() as transaction:
            transaction.exec_driver_sql("DELETE FROM trials")
            made = json.loads(project.run("db", "backup", str(backups), "--json").stdout)
    (backup,) = backups.iterdir()
    assert made == {
        "source": str(project.database),
        "destination": str(backup),
        "format": schema.REVISION,
        "trials": 10,
        "bytes": backup.stat().st_size,
    }
    assert (contents(backup), backup.stat().st_mode & 0o777) == (committed, 0o600)
    with closing(sqlite3.connect(backup)) as restored:
        assert restored.execute("PRAGMA journal_mode").fetchone() == ("wal",)


@pytest.mark.parametrize("links", [True, False])
def test_an_older_file_is_not_upgraded_and_needs_no_config(project, dead_url, monkeypatch, links):
    def refuse(*_):
        raise PermissionError

    if not links:
        monkeypatch.setattr(Path, "hardlink_to", refuse)
    write_history(project, dead_url, "0001")
    project.config.unlink()
    before, backup = project.database.read_bytes(), project.folder / "old.db"
    assert "checked" in project.run("db", "backup", str(project.database), str(backup)).stdout
    assert project.database.read_bytes() == before
    assert contents(backup) == contents(project.database)


@pytest.mark.parametrize("name", ["b.db", "b.db-wal"])
def test_nothing_is_overwritten(project, backups, name):
    (backups / name).write_text("mine")
    result = project.run("db", "backup", str(backups / "b.db"))
    assert (result.exit_code, "exists already" in result.stderr) == (2, True)
    assert [path.read_text() for path in backups.iterdir()] == ["mine"]


def damage(path):
    redefine = "UPDATE sqlite_master SET sql = replace(sql, 'ended_at', 'seed')"
    execute(path, "PRAGMA writable_schema = ON", f"{redefine} WHERE name = 'runs_by_end'")


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (damage, "damaged"),
        (Path.unlink, "no such file"),
        (lambda path: path.write_text(""), "an empty file"),
        (lambda path: path.write_text("notes " * 100), "not a database"),
        (lambda path: execute(path, "UPDATE auditor_version SET version_num = '9999'"), "newer"),
    ],
)
def test_a_bad_source_leaves_no_backup(project, backups, spoil, words):
    spoil(project.database)
    result = project.run("db", "backup", str(backups))
    assert result.exit_code and words in result.stderr
    assert list(backups.iterdir()) == []


def test_postgresql_and_a_missing_folder_are_explained(project, backups, dead_url):
    url = dead_url.replace("http://", "postgresql://me:hunter2@")
    message = project.run("db", "backup", "--database", url, str(backups)).stderr
    assert "pg_dump" in message and "hunter2" not in message
    assert "no such folder" in project.run("db", "backup", f"{backups}/daily/").stderr
