"""Trials keep their evidence and their checks' grades, and a query its turns and its tools."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("queries", sa.Column("further", sa.Text))
    op.add_column("trials", sa.Column("checks", sa.Text))
    for name in ("evidence_key", "details_key"):
        op.add_column("trials", sa.Column(name, sa.LargeBinary))
        has = sa.column(name).is_not(None)
        op.create_index(
            f"trials_by_{name}", "trials", [name], sqlite_where=has, postgresql_where=has
        )
    op.add_column("latest", sa.Column("checks", sa.Text))
    op.add_column("latest", sa.Column("first_checks", sa.Text))
    op.add_column("judgements", sa.Column("turn", sa.Integer))
    op.add_column("reviews", sa.Column("check_name", sa.Text))
