"""Opens the database, brings its schema up to date, and hands out transactions."""

import logging
import math
import re
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy.exc import DBAPIError

from auditor.errors import InputError, StoreError
from auditor.files import beside
from auditor.settings.server_url import ServerUrl
from auditor.store.postgres import Postgres, may_pass
from auditor.store.schema import REVISION, VERSION_TABLE
from auditor.store.sqlite import Sqlite

Transaction = sa.Connection
Location = Path | ServerUrl

BUSY_TIMEOUT_S = 15
_GRACE_S = 3
_PASSING = ("SQLITE_BUSY", "SQLITE_FULL", "SQLITE_IOERR")
_log = logging.getLogger(__name__)
# Taken for a file's name, a server's address would be printed with its password.
_MISTYPED_URL = re.compile(
    r"postgres(ql)?(\+\w+)?(:(?!//)|//)|[^/]*:(?!//).*@|(.*[\s;])?(host|dbname|password)\s*=", re.I
)


class OutageError(StoreError):
    """The database is down, locked or full, which may pass with no change to the config."""


def locate(database: str, folder: Path) -> Location:
    """Return the file or the server that a URL or a plain path names."""
    scheme, is_url, rest = database.strip().partition("://")
    if is_url and re.fullmatch(r"postgres(ql)?(\+\w+)?", scheme, re.I):
        try:
            return ServerUrl(f"postgresql://{rest}")
        except ValueError as error:
            raise InputError(f"{error}. Or put the password in $PGPASSWORD.") from None
    if _MISTYPED_URL.match(database.strip()) and not scheme.startswith("sqlite"):
        raise InputError("write postgresql://USER@HOST/NAME for a server, or sqlite:///FILE.")
    if is_url and scheme not in ("sqlite", "sqlite+pysqlite"):
        # The rest of the URL may hold a password.
        raise InputError(
            f"{scheme}:// databases are not supported. Write sqlite:///FILE or "
            "postgresql://USER@HOST/NAME."
        )
    name = rest.removeprefix("/") if is_url else database
    if name in ("", ":memory:") or (is_url and not rest.startswith("/")):
        raise InputError("name the database's file, as in sqlite:///auditor.db, or use --no-store.")
    return beside(folder, name)


class Database:
    def __init__(
        self, location: Location, busy_timeout_s: float | None = None, *, read_only: bool = False
    ) -> None:
        """Prepare to connect. Only a SQLite file can be `read_only`."""
        self.location = location
        wait_s = busy_timeout_s or BUSY_TIMEOUT_S
        self.driver = (
            Sqlite(location, wait_s, read_only=read_only)
            if isinstance(location, Path)
            else Postgres(location, wait_s)
        )
        self.writer = ThreadPoolExecutor(self.driver.writers)
        """Writes queue here, so that those waiting for a lock never hold up a read."""
        self.writes_fail = False
        self._back_at = -math.inf

    def note_write(self, *, failed: bool) -> None:
        if self.writes_fail and not failed:
            self._back_at = time.monotonic()
        self.writes_fail = failed

    @property
    def just_back(self) -> bool:
        """Whether an outage has just ended. Nobody could renew a lease, so none has lapsed."""
        return self.writes_fail or time.monotonic() - self._back_at < _GRACE_S

    def close(self) -> None:
        self.writer.shutdown(cancel_futures=True)
        self.driver.engine.dispose()

    def empty_log(self) -> bool:
        """Leave no copy of deleted rows in SQLite's log. Return False if a reader prevents it."""
        return not isinstance(self.driver, Sqlite) or self.driver.empty_log()

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        """Begin a transaction that sees the database as it was at one moment."""
        with self.transaction() as transaction:
            self.driver.begin_reading(transaction)
            self._stored_revision(transaction)
            yield transaction

    @contextmanager
    def writing(self, about: str | None = None) -> Iterator[Transaction]:
        """Begin a transaction by taking a lock: writers that read first would lose updates.

        It excludes the writers that are `about` the same thing, such as an audit's name. With
        none, or on SQLite, it excludes them all.
        """
        began = time.monotonic()
        with self.transaction() as transaction:
            self.driver.begin_writing(transaction, about)
            self._stored_revision(transaction)
            if time.monotonic() - began > _GRACE_S:  # A server that hangs gives no error.
                self._back_at = time.monotonic()
            yield transaction

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        try:
            with self.driver.connect() as connection, connection.begin():
                yield connection
        except DBAPIError as error:
            # SQLAlchemy's own message quotes the statement's values.
            raise self._explained(error.orig) from None
        except self.driver.error as error:
            raise self._explained(error) from None

    def _explained(self, error: BaseException | None) -> StoreError:
        code = getattr(error, "sqlite_errorname", "")
        passes = may_pass(error) if isinstance(self.driver, Postgres) else code.startswith(_PASSING)
        kind = OutageError if passes else StoreError
        return kind(f"{self.location}: {self.driver.explain(error)}")

    def bring_up_to_date(self) -> None:
        """Connect, and create or upgrade the tables if need be."""
        with self.transaction() as transaction:
            revision = self.revision(transaction)
        if revision != REVISION:
            from auditor.store.upgrade import upgrade  # Alembic takes half a second to import.

            if revision:
                _log.warning("%s: upgrading it, which takes minutes if it is large.", self.location)
            upgrade(self.location)

    def revision(self, transaction: Transaction) -> str:
        """Return the database's format, or an empty string if it has no table."""
        if not (tables := sa.inspect(transaction).get_table_names()):
            return ""
        if VERSION_TABLE not in tables:
            raise StoreError(
                f"{self.location}: another program's database, left as it is. "
                + self.driver.elsewhere
            )
        return self._stored_revision(transaction)

    def _stored_revision(self, transaction: Transaction) -> str:
        """Read the format, and refuse a newer one: a replica may upgrade it at any moment."""
        found = transaction.exec_driver_sql(f"SELECT version_num FROM {VERSION_TABLE}")
        if (revision := str(found.scalar())) > REVISION:
            raise StoreError(
                f"{self.location}: written by a newer auditor (format {revision}; this one reads "
                f"up to {REVISION}), and left as it is. Upgrade auditor."
            )
        return revision


def open_database(location: Location, busy_timeout_s: float | None = None) -> Database:
    """Open a database, and create or upgrade it if need be."""
    database = Database(location, busy_timeout_s)
    try:
        database.bring_up_to_date()
    except BaseException:
        database.close()
        raise
    return database


def reading_if_any(database: Database | None) -> AbstractContextManager[Transaction | None]:
    return database.reading() if database else nullcontext()
