"""Copies a SQLite history to PostgreSQL: all of it, or nothing."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import sqlalchemy as sa

from auditor.errors import InputError, StoreError
from auditor.settings.server_url import ServerUrl
from auditor.store.backup import back_up, count_rows, open_source
from auditor.store.database import Database, Transaction
from auditor.store.schema import REVISION, VERSION_TABLE, metadata
from auditor.store.text import storable
from auditor.store.upgrade import migrate, upgrade

Progress = Callable[[int, int], None]
"""Takes the number of all rows, and of those just copied."""

_ROWS_PER_FETCH = 1000


def copy_history(path: Path, url: ServerUrl, on_progress: Progress) -> dict[str, int]:
    """Copy every table in one transaction, and return each one's number of rows."""
    with closing(Database(url)) as database, _in_this_format(path) as source:
        source.text_factory = lambda raw: storable(raw.decode(errors="backslashreplace"))
        counts = {table.name: count_rows(source, table.name) for table in metadata.sorted_tables}
        advance = partial(on_progress, sum(counts.values()))
        with database.transaction() as transaction:
            _prepare(database, transaction)
            for table in metadata.sorted_tables:
                try:
                    _copy_rows(source, transaction, table, advance)
                except database.driver.error as error:
                    said = database.driver.explain(error)
                    raise StoreError(
                        f"{url}: table {table.name}: {said} Nothing was copied."
                    ) from None
                arrived = transaction.scalar(sa.select(sa.func.count()).select_from(table))
                if arrived != counts[table.name]:
                    raise StoreError(
                        f"{url}: table {table.name} got {arrived} of {counts[table.name]} rows, "
                        f"so nothing was copied. {database.driver.elsewhere}"
                    )
                _continue_ids(source, transaction, table)
                # Without statistics, the first runs and the foreign keys would scan whole tables.
                if arrived:
                    transaction.exec_driver_sql(f"ANALYZE {table.name}")
    return counts


@contextmanager
def _in_this_format(path: Path) -> Iterator[sqlite3.Connection]:
    """Open the file, or an upgraded copy of an older one, which its own release can still open."""
    with open_source(path) as (source, revision):
        if revision == REVISION:
            yield source
            return
    with TemporaryDirectory(prefix="auditor-") as folder:
        back_up(path, upgraded := Path(folder, path.name))
        upgrade(upgraded)
        with open_source(upgraded) as (source, _):
            yield source


def _prepare(database: Database, transaction: Transaction) -> None:
    database.driver.set_up(transaction)
    database.driver.begin_bulk_writing(transaction)
    revision = database.revision(transaction)
    for name in sorted({*sa.inspect(transaction).get_table_names()} - {VERSION_TABLE}):
        if transaction.scalar(sa.select(sa.exists().select_from(sa.table(name)))):
            raise InputError(
                f"{database.location}: its table {name} holds rows already, and two histories "
                "can't be merged. It is left as it is. Copy to an empty database, and start its "
                "daemons afterwards."
            )
    if revision != REVISION:
        migrate(transaction, REVISION)


def _copy_rows(
    source: sqlite3.Connection,
    transaction: Transaction,
    table: sa.Table,
    advance: Callable[[int], None],
) -> None:
    names = ", ".join(f'"{column.name}"' for column in table.columns)
    rows = source.execute(f"SELECT {', '.join(map(_as_declared, table.columns))} FROM {table.name}")
    server: Any = transaction.connection.driver_connection
    with server.cursor() as cursor, cursor.copy(f"COPY {table.name} ({names}) FROM STDIN") as copy:
        while batch := rows.fetchmany(_ROWS_PER_FETCH):
            for row in batch:
                copy.write_row(row)
            advance(len(batch))


def _as_declared(column: sa.Column[Any]) -> str:
    """Select a column as its declared type: SQLite lets it hold a value of any other."""
    if isinstance(column.type, sa.Text):
        return f'CAST("{column.name}" AS TEXT)'
    return f'"{column.name}"' + (" != 0" if isinstance(column.type, sa.Boolean) else "")


def _continue_ids(source: sqlite3.Connection, transaction: Transaction, table: sa.Table) -> None:
    """Make new ids start after all that were used, as other rows may still name deleted ones."""
    if (column := table.autoincrement_column) is None:
        return
    used = source.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = ?", [table.name])
    if last := max(used.fetchone()[0] or 0, transaction.scalar(sa.func.max(column)) or 0):
        sequence = sa.func.pg_get_serial_sequence(table.name, column.name)
        transaction.execute(sa.func.setval(sequence, last))
