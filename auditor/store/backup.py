"""Copies a SQLite file that a daemon may be writing to."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, cast

from auditor.errors import InputError, StoreError
from auditor.store.database import Database


class Backup(NamedTuple):
    format: str
    trials: int
    bytes: int


@contextmanager
def open_source(path: Path) -> Iterator[tuple[sqlite3.Connection, str]]:
    """Open a file as it is at this moment, and give its format too. Nothing is written to it."""
    if not path.is_file():
        problem = "not a file" if path.exists() else "no such file"
        raise InputError(f"{path}: {problem}, so there is nothing to copy. Check the path.")
    with closing(Database(path, read_only=True)) as database, database.transaction() as transaction:
        database.driver.begin_reading(transaction)
        if not (revision := database.revision(transaction)):
            raise InputError(f"{path}: an empty file, so there is nothing to copy. Check the path.")
        yield cast(sqlite3.Connection, transaction.connection.driver_connection), revision


def count_rows(connection: sqlite3.Connection, table: str) -> int:
    return int(connection.execute(f"SELECT count(*) FROM {table}").fetchone()[0])


def back_up(path: Path, destination: Path) -> Backup:
    """Copy the file. The destination appears only when it is whole, checked and on the disk."""
    # SQLite would play a log that was left under this name into the new file.
    for ending in ("", "-wal", "-journal"):
        if os.path.lexists(taken := f"{destination}{ending}"):
            raise InputError(f"{taken}: exists already, and is left as it is. Choose another name.")
    if not destination.parent.is_dir():
        raise InputError(f"{destination.parent}: no such folder. Create it.")
    with open_source(path) as (source, revision):
        try:
            with TemporaryDirectory(prefix=".auditor-partial-", dir=destination.parent) as folder:
                draft = Path(folder, "backup.db")
                with closing(sqlite3.connect(draft)) as copy:
                    source.backup(copy)
                    _check(copy, path)
                    trials = count_rows(copy, "trials")
                shutil.copymode(path, draft)
                _publish(draft, destination)
        except (sqlite3.OperationalError, OSError) as error:
            raise StoreError(
                f"{destination}: can't be written ({getattr(error, 'strerror', error)}). Its "
                "folder must be writable, with room for the whole database."
            ) from None
    return Backup(revision, trials, destination.stat().st_size)


def _check(copy: sqlite3.Connection, path: Path) -> None:
    if (found := copy.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
        raise StoreError(
            f"{path}: damaged ({' '.join(found.split())}), so no backup was made. "
            "Restore it from an earlier one."
        )


def _publish(draft: Path, destination: Path) -> None:
    _sync(draft)
    try:
        destination.hardlink_to(draft)  # Unlike a renaming, it never replaces a file.
    except OSError:  # Some network disks have no hard links.
        destination.touch(exist_ok=False)
        draft.replace(destination)
    _sync(destination.parent)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
