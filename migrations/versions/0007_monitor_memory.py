"""The monitor remembers more than blind runs in a row, and a batch names who asked it."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.drop_column("audits", "blind_streak")
    op.add_column("audits", sa.Column("memory", sa.Text))
    op.add_column("batches", sa.Column("asker", sa.Text))
    op.add_column("incidents", sa.Column("orphaned", sa.Boolean))
    # A daemon's window now holds only the queries that a pass has asked. Keep those that it has.
    op.execute(
        "UPDATE latest SET passes = 1 WHERE passes = 0 "
        "AND setup_id IN (SELECT setup_id FROM latest WHERE passes > 0) "
        "AND asked_at >= (SELECT coalesce(reset_at, 0) FROM audits "
        "JOIN setups ON setups.audit_id = audits.id WHERE setups.id = latest.setup_id)"
    )
