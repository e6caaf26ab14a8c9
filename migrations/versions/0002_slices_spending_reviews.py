"""Incidents of a slice, spending against limits, people's reviews, and what the pages read."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("incidents", sa.Column("slice", sa.Text))
    op.add_column("incidents", sa.Column("by", sa.Text))
    op.add_column("runs", sa.Column("judge_down", sa.Boolean))
    op.create_table(
        "spending",
        sa.Column("audit_id", sa.Integer, sa.ForeignKey("audits.id"), primary_key=True),
        sa.Column("day", sa.Integer, nullable=False),
        sa.Column("requests", sa.BigInteger, nullable=False),
        sa.Column("tokens", sa.BigInteger, nullable=False),
        sa.Column("target_asked_at", sa.Double, nullable=False),
        sa.Column("judge_asked_at", sa.Double, nullable=False),
    )
    op.create_table(
        "reviews",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("setup_id", sa.Integer, sa.ForeignKey("setups.id"), nullable=False),
        sa.Column("query_key", sa.BigInteger, nullable=False),
        sa.Column("run_id", sa.Integer, nullable=False),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("verdict", sa.Text, nullable=False),
        sa.Column("drawn_at", sa.Double, nullable=False),
        sa.Column("window_k", sa.Integer, nullable=False),
        sa.Column("window_n", sa.Integer, nullable=False),
        sa.Column("marked", sa.Text),
        sa.Column("marked_at", sa.Double),
    )
    op.create_index("reviews_by_setup", "reviews", ["setup_id"])
    op.create_index("incidents_by_audit", "incidents", ["audit_id", "opened_at"])
    op.create_table(
        "evidence",
        sa.Column("incident_key", sa.Text, sa.ForeignKey("incidents.key"), primary_key=True),
        sa.Column("run_id", sa.Integer, primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True),
        sqlite_with_rowid=False,
    )
    _add_changes()
    _add_trend()


def _add_changes() -> None:
    op.create_table(
        "changes",
        sa.Column("audit_id", sa.Integer, sa.ForeignKey("audits.id"), primary_key=True),
        sa.Column("subject", sa.Text, primary_key=True),
        sa.Column("at", sa.Double, primary_key=True),
        sa.Column("before", sa.Text),
        sa.Column("after", sa.Text, nullable=False),
        sqlite_with_rowid=False,
    )
    # An audit's coverage runs count only while it has had no scheduled one.
    scheduled = "id IN (SELECT run_id FROM history)"
    for subject, value in (("version", "version"), ("setup", "CAST(setup_id AS TEXT)")):
        op.execute(f"""
            INSERT INTO changes
            SELECT audit_id, '{subject}', started_at, was, became FROM (
                SELECT audit_id, started_at, {value} AS became,
                    lag({value}) OVER (PARTITION BY audit_id ORDER BY id) AS was
                FROM runs WHERE {value} IS NOT NULL AND ended_at IS NOT NULL
                    AND (
                        {scheduled}
                        OR audit_id NOT IN (SELECT audit_id FROM runs WHERE {scheduled})
                    )
            ) AS seen WHERE was IS NULL OR was != became
            ON CONFLICT DO NOTHING
        """)


def _add_trend() -> None:
    wins = {
        "low": "excluded.low_k * trend.low_n < trend.low_k * excluded.low_n",
        "high": "excluded.high_k * trend.high_n > trend.high_k * excluded.high_n",
        "last": "excluded.last_at >= trend.last_at",
    }
    fields: dict[str, Any] = {"at": sa.Double, "k": sa.Integer, "n": sa.Integer}
    op.create_table(
        "trend",
        sa.Column("audit_id", sa.Integer, sa.ForeignKey("audits.id"), primary_key=True),
        sa.Column("width_s", sa.Integer, primary_key=True),
        sa.Column("bucket", sa.BigInteger, primary_key=True),
        sa.Column("slice", sa.Text, primary_key=True),
        sa.Column("rate", sa.Text, primary_key=True),
        sa.Column("kind", sa.Text, primary_key=True),
        sa.Column("began_at", sa.Double, nullable=False),
        *(sa.Column(f"{p}_{f}", kind, nullable=False) for p in wins for f, kind in fields.items()),
        sqlite_with_rowid=False,
    )
    merged = ", ".join(
        f"{p}_{f} = CASE WHEN {better} THEN excluded.{p}_{f} ELSE trend.{p}_{f} END"
        for p, better in wins.items()
        for f in fields
    )
    for width in (2, 10, 60, 300, 1200, 3600, 7200, 14_400, 43_200, 172_800, 604_800):
        since = f"(SELECT max(ended_at) FROM runs) - {width * 1000}" if width < 300 else "0"
        op.execute(f"""
            INSERT INTO trend
            SELECT audit_id, {width}, CAST(ended_at / {width} AS INTEGER), slice, rate, kind,
                started_at, ended_at, k, n, ended_at, k, n, ended_at, k, n
            FROM history JOIN runs ON runs.id = run_id
            WHERE n > 0 AND ended_at >= {since} ORDER BY run_id
            ON CONFLICT (audit_id, width_s, bucket, slice, rate, kind) DO UPDATE SET {merged}
        """)
