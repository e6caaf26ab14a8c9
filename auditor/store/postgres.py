"""What is particular to PostgreSQL. No setting or lock outlives a transaction."""

import re
from zlib import crc32

import sqlalchemy as sa

from auditor.errors import InputError, StoreError
from auditor.settings.server_url import ServerUrl

# A URL's own parameters win. These notice within seconds that the server's machine has gone.
_DEFAULTS = {
    "application_name": "auditor",
    "connect_timeout": "5",
    "keepalives_idle": "5",
    "keepalives_interval": "2",
    "tcp_user_timeout": "15000",
}
_EVERYTHING, _ONE_THING = 0x61756469, 0x746F7221
"""The two spaces of our advisory locks."""
# A client that is frozen or cut off while it holds a lock is thrown out, and its writes undone.
_LIMITS = """
    SELECT set_config('lock_timeout', %(wait)s, true),
        set_config('idle_in_transaction_session_timeout', '15s', true),
        set_config('tcp_user_timeout', '15s', true),
"""
_LOCK_ALL = f"{_LIMITS} pg_advisory_xact_lock({_EVERYTHING}, 0)"
_LOCK_ONE = f"""{_LIMITS} pg_advisory_xact_lock_shared({_EVERYTHING}, 0),
    pg_advisory_xact_lock({_ONE_THING}, %(thing)s::integer)"""
# That timeout doesn't run between the rows of one `executemany`, so there a writer who has waited
# in vain throws the client out. Upgrades and copies hold the lock exclusively, and are spared.
_THROW_OUT_FROZEN = f"""
    SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid)
    WHERE locktype = 'advisory' AND classid = {_EVERYTHING} AND mode = 'ShareLock' AND granted
        AND datname = current_database() AND usename = current_user AND state = 'active'
        AND wait_event_type = 'Client' AND query_start < now() - %(wait)s::interval
"""
_LOCK_TIMEOUT = "55P03"
_RIGHTS = "The user must own the database and auditor's tables, or be allowed to create them."
_PASSWORD = "Check the password. Put it in $PGPASSWORD, or in the URL with any % written as %25."
_REMEDIES = {
    _LOCK_TIMEOUT: "Another process holds its lock. Try again.",
    "53100": "Free some disk space on the server.",
    "42501": _RIGHTS,
    "3F000": _RIGHTS,
    "25006": "Name the primary server.",
    "2BP01": "Drop your own views of auditor's tables, and make them again after the upgrade.",
}
# A failure to connect comes without a code.
_REMEDIES_BY_WORDS = {
    "password authentication failed|no password supplied": _PASSWORD,
    'database ".*" does not exist': "Correct its name, or create it with `createdb`.",
    "permission denied": _RIGHTS,
}
_CHECK = "Check that the server is up, and the URL's host, database, user and password."


# Connections, resources, locks, a shutdown, and a standby that is about to be promoted.
_PASSING_CODES = ("08", "53", "55", "57", "25006")
_REFUSALS = "authentication|password|does not exist|permi(ssion|tted)|pg_hba|certificate|invalid"


def may_pass(error: BaseException | None) -> bool:
    """Say whether waiting may cure the driver's error, as it never does a refused login."""
    if code := getattr(error, "sqlstate", None):
        return bool(code.startswith(_PASSING_CODES))
    return not re.search(_REFUSALS, str(error))


class Postgres:
    writers = 4
    elsewhere = "Give auditor an empty database of its own."

    def __init__(self, url: ServerUrl, busy_timeout_s: float) -> None:
        try:
            import psycopg
        except ImportError:
            raise InputError(
                "PostgreSQL needs the `postgres` extra. In auditor's folder, run "
                '`pip install ".[postgres]"`.'
            ) from None
        try:
            given = psycopg.conninfo.conninfo_to_dict(url.whole)
        except UnicodeError:
            raise InputError(f"{url}: the URL is not UTF-8. Write any % in it as %25.") from None
        except psycopg.Error as error:
            # What it quotes may be the end of a password that holds an &.
            said = str(error).partition(': "')[0] if "password=" in url.whole else str(error)
            raise InputError(f"{url}: {url.redact(said).strip()}. Correct the URL.") from None
        self.error: type[Exception] = psycopg.Error
        self._url = url
        self._wait = f"{round(busy_timeout_s * 1000)}ms"
        self.engine = sa.create_engine(
            "postgresql+psycopg://",
            # Prepared statements would tie us to one server connection behind a pooler.
            connect_args=_DEFAULTS | given | {"client_encoding": "utf8", "prepare_threshold": None},
            # Only there does a writer see what was committed while it waited for the lock.
            isolation_level="READ COMMITTED",
            pool_pre_ping=True,
            pool_size=8,
            max_overflow=-1,
            use_native_hstore=False,
        )

    def connect(self) -> sa.Connection:
        return self.engine.connect()

    def set_up(self, connection: sa.Connection) -> None:
        encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
        if encoding not in ("UTF8", "SQL_ASCII"):
            raise StoreError(
                f"{self._url}: its encoding is {encoding}, which can't hold every answer. "
                "Create it with `createdb --encoding UTF8 --template template0`."
            )

    def begin_reading(self, connection: sa.Connection) -> None:
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")

    def begin_writing(self, connection: sa.Connection, about: str | None) -> None:
        values = {"wait": self._wait, "thing": crc32((about or "").encode()) >> 1}
        try:
            connection.exec_driver_sql(_LOCK_ALL if about is None else _LOCK_ONE, values)
        except sa.exc.OperationalError as error:
            if getattr(error.orig, "sqlstate", None) == _LOCK_TIMEOUT:
                with self.connect() as other:
                    other.exec_driver_sql(_THROW_OUT_FROZEN, {"wait": self._wait})
            raise

    def begin_bulk_writing(self, connection: sa.Connection) -> None:
        """Lock out every other writer, for as long as an upgrade or a copy may take."""
        connection.exec_driver_sql("SET LOCAL statement_timeout = 0")
        self.begin_writing(connection, None)
        connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")

    def explain(self, error: BaseException | None) -> str:
        # The lines after the first may quote a row.
        # None quotes the password, and to blank out one that is a common word would give it away.
        said = " ".join(str(error).partition("\n")[0].split()).rstrip(".")
        code = getattr(error, "sqlstate", None) or ""
        if code.startswith(("22", "23")):
            return f"{said}. It can't hold that row."
        by_words = (
            remedy for words, remedy in _REMEDIES_BY_WORDS.items() if re.search(words, said)
        )
        return f"{said}. {_REMEDIES.get(code) or next(by_words, _CHECK)}"
