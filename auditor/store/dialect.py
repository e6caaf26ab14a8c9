"""The few things that the two databases spell differently."""

import time
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, TypeVar, cast

import sqlalchemy as sa
from sqlalchemy.dialects import sqlite

from auditor.store.database import Transaction

T = TypeVar("T")

_CLOCKS_AGREE_WITHIN_S = 1
_VALUES_PER_STATEMENT = 500
# Few sizes, as the driver compiles and keeps a statement for each.
_ROWS_PER_STATEMENT = (128, 32, 8, 2, 1)


def is_sqlite(transaction: Transaction) -> bool:
    return transaction.dialect.name == "sqlite"


def upsert_into(dialect: str, table: sa.Table) -> sqlite.Insert:
    """Start an insert that takes ON CONFLICT, for which both databases have the same methods.

    Building one costs more than running it, so those that every run needs are cached by dialect.
    """
    if dialect == "sqlite":
        return sqlite.insert(table)
    from sqlalchemy.dialects import postgresql

    return cast(sqlite.Insert, postgresql.insert(table))


def chunks(items: Sequence[T]) -> Iterator[Sequence[T]]:
    """Split values into as many as one statement takes."""
    starts = range(0, len(items), _VALUES_PER_STATEMENT)
    return (items[at : at + _VALUES_PER_STATEMENT] for at in starts)


def insert_if_new(transaction: Transaction, table: sa.Table, **row: object) -> None:
    insert = upsert_into(transaction.dialect.name, table)
    transaction.execute(insert.values(row).on_conflict_do_nothing())


def insert_new(transaction: Transaction, table: sa.Table, rows: Sequence[tuple[Any, ...]]) -> None:
    """Insert the rows that are new, many at once: `executemany` gives up the GIL at each row."""
    names = ", ".join(table.columns.keys())
    blanks = f"({', '.join(['?' if is_sqlite(transaction) else '%s'] * len(table.columns))})"
    start = 0
    while left := len(rows) - start:
        size = next(size for size in _ROWS_PER_STATEMENT if size <= left)
        transaction.exec_driver_sql(
            f"INSERT INTO {table.name} ({names}) VALUES {', '.join([blanks] * size)} "
            "ON CONFLICT DO NOTHING",
            tuple(chain.from_iterable(rows[start : start + size])),
        )
        start += size


def clock(transaction: Transaction) -> float:
    """Return the database's time, on which every replica agrees. SQLite's is this machine's."""
    if is_sqlite(transaction):
        return time.time()
    now = transaction.exec_driver_sql("SELECT extract(epoch FROM clock_timestamp())")
    return float(now.scalar_one())


def clock_error_s(transaction: Transaction) -> float:
    """Return how far this machine's clock is ahead of the database's, or 0 if they are close."""
    # Read on both sides, so that a slow reply or a freeze isn't taken for a wrong clock.
    before, now, after = time.time(), clock(transaction), time.time()
    error_s = min(max(now, before), after) - now
    return error_s if abs(error_s) > _CLOCKS_AGREE_WITHIN_S else 0
