"""The monitor remembers more of an audit than its blind runs in a row."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("audits", sa.Column("memory", sa.Text))
