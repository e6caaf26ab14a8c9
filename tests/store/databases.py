"""Reads and writes a database behind the product's back."""

import time
from contextlib import closing, contextmanager
from pathlib import Path

import sqlalchemy as sa

from auditor.replay.audit import prepare
from auditor.settings.config import load_config
from auditor.store import schema
from auditor.store.database import Database
from auditor.store.upgrade import upgrade
from tests.scheduling import CONTRACT
from tests.store.formats import rows_after_upgrade, rows_at
from tests.support import numbered


@contextmanager
def connected(location):
    with closing(Database(location)) as database, database.transaction() as transaction:
        yield transaction


def execute(location, *statements):
    with connected(location) as transaction:
        for statement in statements:
            transaction.exec_driver_sql(statement)


def _order(row):
    """Sort alike on both databases, though one gives 1 where the other gives True."""
    values = [value for _, value in sorted(row.items())]
    return [v for v in values if isinstance(v, int | float)], [
        v for v in values if isinstance(v, str)
    ]


def contents(location):
    """Each table's rows, whatever its format."""
    with connected(location) as transaction:
        return {
            name: sorted(
                (row._asdict() for row in transaction.exec_driver_sql(f"SELECT * FROM {name}")),
                key=_order,
            )
            for name in sa.inspect(transaction).get_table_names()
        }


def empty(location):
    if isinstance(location, Path):
        location.unlink()
    else:
        execute(location, "DROP SCHEMA public CASCADE", "CREATE SCHEMA public")


def write_history(project, url, revision=schema.REVISION):
    """Give the project the history of formats.py.

    Returns a function that gives its rows in any format, or with none, as they are once upgraded.
    """
    project.configure({"url": url}, numbered(2), contracts=CONTRACT)
    # The last run ends on an even second: on PostgreSQL, 0002 rounds where SQLite truncates.
    audit, now = prepare(load_config(project.config), "bot"), time.time() // 2 * 2 - 1
    if revision != schema.REVISION:
        empty(project.database)
        upgrade(project.database, revision)
    with connected(project.database) as transaction:
        for name, rows in rows_at(revision, audit, now).items():
            transaction.execute(sa.table(name, *map(sa.column, rows[0])).insert(), rows)
    return lambda at=None: (
        rows_at(at, audit, now) if at else rows_after_upgrade(revision, audit, now)
    )


def assert_holds(location, tables):
    stored = contents(location)
    for name, rows in tables.items():
        kept = [{column: row[column] for column in rows[0]} for row in stored[name]]
        assert [row for row in rows if row not in kept] == [], name
