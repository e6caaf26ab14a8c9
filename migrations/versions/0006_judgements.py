"""Judgements are kept by judge, query and answer, and the judge is no longer part of a setup."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("setups", sa.Column("asking", sa.Text))
    op.add_column("runs", sa.Column("judge", sa.Text))
    op.add_column("reviews", sa.Column("judge", sa.Text))
    op.add_column("reviews", sa.Column("window_unsure", sa.Integer))
    op.create_table(
        "judgements",
        sa.Column("answer_key", sa.LargeBinary, primary_key=True),
        sa.Column("query_key", sa.BigInteger, primary_key=True),
        sa.Column("judge", sa.Text, primary_key=True),
        sa.Column("audit_id", sa.Integer, sa.ForeignKey("audits.id"), nullable=False),
        sa.Column("verdict", sa.Text, nullable=False),
        sa.Column("reason", sa.Text, nullable=False),
    )
