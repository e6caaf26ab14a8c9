"""Each text is stored once, and what code once read from sentences gets columns of its own.

The table `history` goes: only its keys were read, and a run's status says as much.
"""

import json
import sqlite3
from hashlib import sha256
from typing import Any, cast

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

_RUN_ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")
_CAUSES = (
    "timeout, stalled, unreachable, disconnected, tls, redirect, status, quota, daily cap, "
    "request, truncated, too large, unreadable, flag, flagged, no answer, no grade, crashed, "
    "exception"
)
_KEPT = (
    "run_id, position, query_key, asked_at, verdict, cache_hit, confidence, version, tokens, "
    "attempts, latency_s, screened"
)


def upgrade() -> None:
    op.drop_table("history")
    op.alter_column("batches", "halt", new_column_name="failure")
    for table in ("runs", "batches"):
        op.add_column(table, sa.Column("cause", sa.Text))
        op.add_column(table, sa.Column("by_judge", sa.Boolean))
        op.execute(
            f"UPDATE {table} SET cause = {_cause('failure')}, by_judge = failure LIKE 'judge %' "
            "WHERE failure IS NOT NULL"
        )
    _type_incidents()
    _rebuild_trials()


def _cause(sentence: str) -> str:
    cases = (
        f"WHEN {sentence} LIKE '{cause}:%' OR {sentence} LIKE 'judge {cause}:%' THEN '{cause}'"
        for cause in _CAUSES.split(", ")
    )
    return f"CASE {' '.join(cases)} ELSE 'other' END"


def _type_incidents() -> None:
    op.add_column("incidents", sa.Column("cause", sa.Text))
    op.add_column("incidents", sa.Column("recovered", sa.Boolean))
    op.execute("UPDATE incidents SET rate = NULL WHERE kind = 'memorization'")
    update = sa.text("UPDATE incidents SET cause = :cause, recovered = :recovered WHERE key = :key")
    found = op.get_bind().exec_driver_sql("SELECT key, kind, opening, closing FROM incidents")
    for key, kind, opening, closing in found.all():
        cause = _blind_cause(json.loads(opening)["reason"]) if kind == "blind" else None
        recovered = _has_recovered(json.loads(closing)) if closing else None
        op.get_bind().execute(update, {"key": key, "cause": cause, "recovered": recovered})


def _blind_cause(reason: str) -> str:
    failure = reason.partition(": ")[2]
    spent = failure.removeprefix("judge ").startswith(("quota:", "daily cap:"))
    if reason.startswith("The target declined"):
        return "declining"
    if spent or reason.startswith("The run could not start"):
        return "not asked"
    return "judge" if failure.startswith("judge ") else "errors"


def _has_recovered(closing: dict[str, Any]) -> bool:
    sees_again = closing["reason"] == "The target's answers can be checked again."
    return sees_again or closing.get("n") is not None or closing["reason"].startswith("The gap's ")


def _rebuild_trials() -> None:
    """Copy the trials to a new table: in the old one, each would keep the page that it filled."""
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    op.rename_table("trials", "old_trials")
    if is_sqlite:
        connection = cast(sqlite3.Connection, op.get_bind().connection.driver_connection)
        connection.create_function("sha256", 1, lambda data: data and sha256(data).digest())
        # Some builds overwrite what is dropped, which takes as much disk again as the old table.
        op.execute("PRAGMA secure_delete = OFF")
    else:
        op.execute("ALTER INDEX trials_pkey RENAME TO old_trials_pkey")
        op.drop_constraint("trials_run_id_fkey", "old_trials")
    _create_tables()

    def key(text: str) -> str:
        keyed = f"audit_id || ':' || {text}"
        data = f"CAST({keyed} AS BLOB)" if is_sqlite else f"convert_to({keyed}, 'UTF8')"
        return f"substr(sha256({data}), 1, 16)"

    failed = "(verdict = 'error' OR (verdict = 'unjudged' AND reason LIKE 'judge %'))"
    # SQLite's `substr` ends a text at a NUL, which early releases stored, so it is given bytes.
    whole = "CAST(reason AS BLOB)" if is_sqlite else "reason"
    bar = f"instr({whole}, CAST(' | ' AS BLOB))" if is_sqlite else "strpos(reason, ' | ')"
    split = f"""(
        SELECT old_trials.*, audit_id,
            CASE WHEN {failed} THEN {_cause("reason")} END AS cause,
            CASE WHEN {failed} AND {bar} > 0 THEN CAST(substr({whole}, 1, {bar} - 1) AS TEXT)
                ELSE reason END AS own,
            CASE WHEN {failed} AND {bar} > 0 THEN CAST(substr({whole}, {bar} + 3) AS TEXT)
                END AS quote
        FROM old_trials JOIN runs ON runs.id = run_id
    ) AS split"""
    op.execute(f"""
        INSERT INTO trials (
            {_KEPT}, cause, answer_key, reason_key, quote_key, withheld, abstained, cut_short
        )
        SELECT {_KEPT}, cause, {key("answer")}, {key("own")}, {key("quote")},
            answer IS NULL AND reason LIKE '%the answer was not stored',
            verdict = 'abstained' AND reason = 'the target flagged that it declined',
            verdict = 'error'
                AND reason LIKE 'truncated: the model ran out of tokens before it answered%'
        FROM {split} ORDER BY run_id, position
    """)
    for text in ("answer", "own", "quote"):
        op.execute(
            f"INSERT INTO texts SELECT {key(text)}, {text} FROM {split} WHERE {text} IS NOT NULL "
            "ON CONFLICT DO NOTHING"
        )
    op.drop_table("old_trials")
    for name in ("answer_key", "reason_key", "quote_key"):
        has = sa.column(name).is_not(None)
        op.create_index(
            f"trials_by_{name}", "trials", [name], sqlite_where=has, postgresql_where=has
        )


def _create_tables() -> None:
    op.create_table(
        "texts",
        sa.Column("key", sa.LargeBinary, primary_key=True),
        sa.Column("text", sa.Text, nullable=False),
    )
    op.create_table(
        "trials",
        sa.Column("run_id", _RUN_ID, sa.ForeignKey("runs.id"), primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("query_key", sa.BigInteger, nullable=False),
        sa.Column("asked_at", sa.Double, nullable=False),
        sa.Column("verdict", sa.Text, nullable=False),
        sa.Column("cause", sa.Text),
        sa.Column("answer_key", sa.LargeBinary),
        sa.Column("reason_key", sa.LargeBinary),
        sa.Column("quote_key", sa.LargeBinary),
        sa.Column("withheld", sa.Boolean, nullable=False),
        sa.Column("abstained", sa.Boolean, nullable=False),
        sa.Column("cut_short", sa.Boolean, nullable=False),
        sa.Column("cache_hit", sa.Boolean),
        sa.Column("confidence", sa.Double),
        sa.Column("version", sa.Text),
        sa.Column("tokens", sa.Integer),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("latency_s", sa.Double, nullable=False),
        sa.Column("screened", sa.Boolean),
    )
