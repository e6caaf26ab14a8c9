"""What is particular to SQLite: one writer at a time, on one machine."""

import os
import sqlite3
import time
from contextlib import suppress
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy.exc import OperationalError

from auditor.errors import StoreError

_ELSEWHERE = "Choose another file with --database, or run `coverage` with --no-store."
_LOG_LIMIT_BYTES = 4 * 2**20
_REMEDIES = {
    "SQLITE_BUSY": "Another program holds its write lock. End that, or try again.",
    "SQLITE_FULL": "Free some disk space.",
    "SQLITE_IOERR": "Check its disk, which may be full.",
    "SQLITE_CORRUPT": "Restore it from a backup.",
    "SQLITE_CANTOPEN": f"Its folder must exist and be writable. {_ELSEWHERE}",
    "SQLITE_READONLY": f"It and its folder must be writable. {_ELSEWHERE}",
}


class Sqlite:
    writers = 1
    elsewhere = _ELSEWHERE
    error: type[Exception] = sqlite3.Error

    def __init__(self, path: Path, busy_timeout_s: float, *, read_only: bool = False) -> None:
        self._path, self._log = path, _log_of(path)
        self._busy_timeout_s = busy_timeout_s
        self._inode: int | None = None
        url = sa.URL.create("sqlite", database=str(path))
        if read_only:
            url = url.set(database=path.absolute().as_uri(), query={"mode": "ro", "uri": "true"})
        self.engine = sa.create_engine(
            url,
            # With no isolation level, the driver leaves BEGIN to us.
            connect_args={"timeout": busy_timeout_s, "isolation_level": None},
            max_overflow=-1,
        )
        sa.event.listen(self.engine, "connect", _configure)

    def connect(self) -> sa.Connection:
        # SQLite would go on writing to a file that has been deleted, or make an empty one.
        if self._inode not in (None, _inode(self._path)):
            raise StoreError(f"{self._path}: moved, deleted or replaced. Put it back, or restart.")
        connection = self.engine.connect()
        self._inode = self._inode or _inode(self._path)
        return connection

    def set_up(self, connection: sa.Connection) -> None:
        # This switch alone ignores the busy timeout, so two processes starting together collide.
        deadline = time.monotonic() + self._busy_timeout_s
        while True:
            try:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
                return
            except OperationalError as error:
                if "is locked" not in str(error) or time.monotonic() > deadline:
                    raise
                time.sleep(0.05)

    def begin_reading(self, connection: sa.Connection) -> None:
        connection.exec_driver_sql("BEGIN")

    def begin_writing(self, connection: sa.Connection, about: str | None) -> None:
        """Take the write lock, first moving a full log into the file.

        SQLite's own checkpoints run without that lock. Up to version 3.51.2, a commit that
        restarts the log during one can lose data or corrupt the file (its "WAL-reset bug").
        """
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        if _log_bytes(self._log) > _LOG_LIMIT_BYTES:
            # No connection can checkpoint inside its own transaction. A failure loses nothing.
            with suppress(OperationalError), self.engine.connect() as other:
                other.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)")
            # Only a transaction that begins after the checkpoint can restart the log.
            connection.exec_driver_sql("ROLLBACK")
            connection.exec_driver_sql("BEGIN IMMEDIATE")

    def empty_log(self) -> bool:
        """Move the log into the file and cut it, as it has copies of deleted rows."""
        with self.connect() as connection:  # This mode holds the write lock.
            return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()

    def begin_bulk_writing(self, connection: sa.Connection) -> None:
        self.begin_writing(connection, None)

    def explain(self, error: BaseException | None) -> str:
        code = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
        return f"{error}. {_REMEDIES.get(code, _ELSEWHERE)}"


def seems_in_use(path: Path) -> bool:
    """Tell whether the file has a log, which the last process to close it would have removed."""
    return _log_bytes(_log_of(path)) > 0


def _log_of(path: Path) -> Path:
    return Path(f"{os.path.realpath(path)}-wal")


def _log_bytes(log: Path) -> int:
    try:
        return log.stat().st_size
    except OSError:
        return 0


def _inode(path: Path) -> int:
    try:
        return path.stat().st_ino
    except OSError:
        return 0


def _configure(connection: sqlite3.Connection, _: object) -> None:
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")  # Or users' text would stay in free pages.
    connection.execute("PRAGMA wal_autocheckpoint = 0")
    connection.execute(f"PRAGMA journal_size_limit = {_LOG_LIMIT_BYTES}")
