"""What people do is recorded: their marks, their fixes to a hold-out, and acknowledgements."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def _of_audit() -> sa.Column[int]:
    return sa.Column("audit_id", sa.Integer, sa.ForeignKey("audits.id"), nullable=False)


def upgrade() -> None:
    op.create_table(
        "actions",
        sa.Column("id", sa.Integer, primary_key=True),
        _of_audit(),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("who", sa.Text, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("what", sa.Text, nullable=False),
        sa.Column("subject", sa.Text),
        sa.Column("note", sa.Text),
        sa.Column("form", sa.Text),
        sa.Column("undone", sa.Boolean, nullable=False),
        sa.UniqueConstraint("form", name="actions_once"),
        sqlite_autoincrement=True,
    )
    op.create_index("actions_by_audit", "actions", ["audit_id", "id"])
    op.create_index("actions_by_subject", "actions", ["subject"])
    op.create_table(
        "fixes",
        sa.Column("action_id", sa.Integer, sa.ForeignKey("actions.id"), primary_key=True),
        _of_audit(),
        sa.Column("details", sa.Text, nullable=False),
    )
    op.create_table(
        "queue",
        sa.Column("key", sa.Text, primary_key=True),
        _of_audit(),
        sa.Column("check_name", sa.Text),
        sa.Column("drawn_at", sa.Double, nullable=False),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("holder", sa.Text),
        sa.Column("held_at", sa.Double),
        sa.Column("skipped_by", sa.Text, nullable=False),
    )
    op.create_index("queue_by_audit", "queue", ["audit_id", "drawn_at"])
    op.add_column("incidents", sa.Column("acknowledged_by", sa.Text))
    op.add_column("incidents", sa.Column("acknowledged_at", sa.Double))
    for table in ("reviews", "answer_marks"):
        op.add_column(table, sa.Column("picked", sa.Boolean))
        op.add_column(table, sa.Column("action_id", sa.Integer))
    op.add_column("answer_marks", sa.Column("check_name", sa.Text))
    op.add_column("answer_marks", sa.Column("check_version", sa.Text))
