"""The few things that the two databases spell differently."""

import time
from typing import cast

import sqlalchemy as sa
from sqlalchemy.dialects import sqlite

from auditor.store.database import Transaction

_CLOCKS_AGREE_WITHIN_S = 1


def is_sqlite(transaction: Transaction) -> bool:
    return transaction.dialect.name == "sqlite"


def upsert_into(transaction: Transaction, table: sa.Table) -> sqlite.Insert:
    """Start an insert that takes ON CONFLICT, for which both databases have the same methods."""
    if is_sqlite(transaction):
        return sqlite.insert(table)
    from sqlalchemy.dialects import postgresql

    return cast(sqlite.Insert, postgresql.insert(table))


def insert_if_new(transaction: Transaction, table: sa.Table, **row: object) -> None:
    transaction.execute(upsert_into(transaction, table).values(row).on_conflict_do_nothing())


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
