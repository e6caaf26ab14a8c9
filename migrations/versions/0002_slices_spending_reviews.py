"""Incidents of a slice, each audit's spending against its limits, and people's reviews."""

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
