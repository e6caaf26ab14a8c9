"""What is particular to SQLite: one writer at a time, on one machine."""

import sqlite3
import time
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy.exc import OperationalError

from auditor.errors import StoreError

_ELSEWHERE = "Choose another file with --database, or run `coverage` with --no-store."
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
        self._path = path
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
        connection.exec_driver_sql("BEGIN IMMEDIATE")

    def begin_bulk_writing(self, connection: sa.Connection) -> None:
        self.begin_writing(connection, None)

    def explain(self, error: BaseException | None) -> str:
        code = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
        return f"{error}. {_REMEDIES.get(code, _ELSEWHERE)}"


def seems_in_use(path: Path) -> bool:
    """Tell whether the file has a log, which the last process to close it would have removed."""
    log = Path(f"{path.resolve()}-wal")
    return log.exists() and log.stat().st_size > 0


def _inode(path: Path) -> int:
    try:
        return path.stat().st_ino
    except OSError:
        return 0


def _configure(connection: sqlite3.Connection, _: object) -> None:
    connection.execute("PRAGMA foreign_keys = ON")
