"""Live traffic: answers, their text, feedback, unfinished traces, and checks and marks on them."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

_RUN_ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def _of_audit(*, primary_key: bool = False) -> sa.Column[int]:
    refers = sa.ForeignKey("audits.id")
    return sa.Column("audit_id", sa.Integer, refers, nullable=False, primary_key=primary_key)


def _index_where_set(name: str, nullable: str, *columns: str) -> sa.Index:
    has = sa.column(nullable).is_not(None)
    return sa.Index(name, *columns, sqlite_where=has, postgresql_where=has)


def upgrade() -> None:
    op.add_column("audits", sa.Column("ledger", sa.Text))
    op.add_column("runs", sa.Column("first_answer", sa.BigInteger))
    op.add_column("runs", sa.Column("versions", sa.Text))
    if op.get_bind().dialect.name != "sqlite":  # Whose integers all have 64 bits.
        op.alter_column("evidence", "position", type_=sa.BigInteger)
    op.create_table(
        "answers",
        _of_audit(primary_key=True),
        sa.Column("number", sa.BigInteger, primary_key=True),
        sa.Column("key", sa.BigInteger, nullable=False),
        sa.Column("session", sa.BigInteger),
        sa.Column("received_at", sa.Double, nullable=False),
        sa.Column("counted", sa.Boolean, nullable=False),
        sa.Column("leads", sa.Boolean, nullable=False),
        sa.Column("verdict", sa.Text, nullable=False),
        sa.Column("is_judged", sa.Boolean, nullable=False),
        sa.Column("cache_hit", sa.Boolean),
        sa.Column("complained", sa.Boolean),
        sa.Column("checks", sa.Text),
        sa.Column("sampled", sa.Text),
        sa.Column("slices", sa.Text),
        sa.Column("version", sa.Text),
        sa.Column("latency_s", sa.Double),
        sa.Column("tokens", sa.Integer),
        sa.Column("feedback_id", sa.BigInteger),
        sa.Index("answers_by_key", "audit_id", "key", unique=True),
        _index_where_set("answers_by_session", "session", "audit_id", "session", "counted"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "answer_texts",
        _of_audit(primary_key=True),
        sa.Column("number", sa.BigInteger, primary_key=True),
        sa.Column("said", sa.Text, nullable=False),
        sa.Column("comment", sa.Text),
        sa.Column("reasons", sa.Text),
    )
    op.create_table(
        "answer_aliases",
        _of_audit(primary_key=True),
        sa.Column("key", sa.BigInteger, primary_key=True),
        sa.Column("number", sa.BigInteger, nullable=False),
        sa.Index("answer_aliases_by_number", "audit_id", "number"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "feedback",
        sa.Column("id", _RUN_ID, primary_key=True),
        _of_audit(),
        sa.Column("key", sa.BigInteger, nullable=False),
        sa.Column("is_complaint", sa.Boolean, nullable=False),
        sa.Column("comment", sa.Text),
        sa.Column("received_at", sa.Double, nullable=False),
        sa.Column("waits", sa.Boolean, nullable=False),
        sa.Index("feedback_by_key", "audit_id", "key"),
        sa.Index("feedback_by_wait", "audit_id", "waits", "id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "trace_pieces",
        sa.Column("id", _RUN_ID, primary_key=True),
        _of_audit(),
        sa.Column("trace", sa.BigInteger, nullable=False),
        sa.Column("session", sa.BigInteger),
        sa.Column("received_at", sa.Double, nullable=False),
        sa.Column("is_root", sa.Boolean, nullable=False),
        sa.Column("piece", sa.Text, nullable=False),
        sa.Index("trace_pieces_by_trace", "audit_id", "trace"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "slice_values",
        sa.Column("id", sa.Integer, primary_key=True),
        _of_audit(),
        sa.Column("by", sa.Text, nullable=False),
        sa.Column("value", sa.Text, nullable=False),
        sa.Column("first_answer", sa.BigInteger, nullable=False),
        sa.UniqueConstraint("audit_id", "by", "value", name="slice_values_once"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "check_jobs",
        _of_audit(primary_key=True),
        sa.Column("number", sa.BigInteger, primary_key=True),
        sa.Column("lease_until", sa.Double, nullable=False),
        sa.Column("grades", sa.Text),
    )
    op.create_table(
        "answer_marks",
        sa.Column("key", sa.Text, primary_key=True),
        _of_audit(),
        sa.Column("number", sa.BigInteger, nullable=False),
        sa.Column("drawn_at", sa.Double, nullable=False),
        sa.Column("stratum", sa.Integer, nullable=False),
        sa.Column("sizes", sa.Text, nullable=False),
        sa.Column("marked", sa.Text),
        sa.Column("marked_at", sa.Double),
        sa.Index("answer_marks_by_answer", "audit_id", "number"),
    )
