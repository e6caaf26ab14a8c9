"""The tables, as the migrations leave them. Times are seconds since 1970 in UTC."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    column,
)

REVISION = "0010"
VERSION_TABLE = "auditor_version"

metadata = MetaData()

_RUN_ID = BigInteger().with_variant(Integer, "sqlite")

audits = Table(
    "audits",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("config", Text),  # The file whose daemon schedules it.
    Column("scheduled_since", Double),
    Column("last_run_at", Double),
    Column("paused_until", Double),
    Column("reset_at", Double),
    Column("revision", BigInteger, nullable=False, server_default="0"),  # Grows with any change.
    Column("memorization_slot", Double),  # The last that was taken.
    # The first trial that retention has not passed.
    Column("swept_run_id", _RUN_ID),
    Column("swept_position", Integer),
    Column("memory", Text),  # The monitor's, as JSON.
    Column("ledger", Text),  # A live audit's running counts, as JSON.
    UniqueConstraint("name", name="audits_by_name"),
)

setups = Table(
    "setups",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("audit_id", Integer, ForeignKey("audits.id"), nullable=False),
    Column("fingerprint", Text, nullable=False),
    Column("endpoint", Text),  # A hash of whom it asks. Null if it has not run since format 0002.
    # Its fingerprint without the judge, which was a part of it up to format 0005. Null until used.
    Column("asking", Text),
    UniqueConstraint("audit_id", "fingerprint", name="setups_by_fingerprint"),
)

# Each query that has been asked. A row that is edited becomes a new query.
queries = Table(
    "queries",
    metadata,
    Column("audit_id", Integer, ForeignKey("audits.id"), primary_key=True),
    Column("key", BigInteger, primary_key=True),
    Column("file_id", Text),
    Column("text", Text, nullable=False),
    Column("expected", Text, nullable=False),  # A JSON list.
    Column("answerable", Boolean, nullable=False),
    Column("sent", Text),  # A JSON object, unless the text is all that was sent.
    Column("further", Text),  # JSON: its turns, its expected tools, and whether it must pass.
)

runs = Table(
    "runs",
    metadata,
    Column("id", _RUN_ID, primary_key=True),
    Column("audit_id", Integer, ForeignKey("audits.id"), nullable=False),
    Column("setup_id", Integer, ForeignKey("setups.id"), nullable=False),
    Column("kind", Text, nullable=False),
    Column("slot", Double),  # The time that a scheduled run was due.
    Column("seed", BigInteger),
    Column("status", Text, nullable=False),
    Column("started_at", Double, nullable=False),
    Column("lease_until", Double, nullable=False),  # Past it, a running run is taken for dead.
    Column("ended_at", Double),
    # The summary, which a run that was killed lacks.
    Column("trials", Integer),
    Column("failed", Integer),
    Column("answerable", Integer),
    Column("declined", Integer),
    Column("failure", Text),
    Column("version", Text),
    Column("judge_down", Boolean),
    Column("holder", BigInteger),  # Random, and new whenever the lease changes hands.
    Column("dropped", Integer),  # How many of its trials retention has dropped, if any.
    Column("cause", Text),  # Of the `failure`.
    Column("by_judge", Boolean),
    Column("judge", Text),  # The key of the judge that gave its trials' verdicts.
    # A live audit's run has no rows in `trials`. It took `trials` answers, from this number on.
    Column("first_answer", BigInteger),
    Column("versions", Text),  # JSON: how many of them each version gave, and when its first.
    UniqueConstraint("audit_id", "slot", name="runs_by_slot"),
    Index("runs_by_audit", "audit_id", "id"),
    Index("runs_by_status", "audit_id", "status"),
    Index("runs_by_end", "setup_id", "ended_at"),
    sqlite_autoincrement=True,  # The ids order the runs, so none may be used twice.
)

# What a scheduled run is to ask, while it runs, so that another process can go on with it.
draws = Table(
    "draws",
    metadata,
    Column("run_id", _RUN_ID, ForeignKey("runs.id"), primary_key=True),
    Column("query_keys", Text, nullable=False),  # A JSON list.
    Column("passes_done", Integer, nullable=False),
    Column("first_pass", Boolean, nullable=False),
    Column("limits", Text, nullable=False),  # A hash, which a worker's own must equal.
)

# The stretches of a draw that workers take, each under a lease of its own.
batches = Table(
    "batches",
    metadata,
    Column("run_id", _RUN_ID, ForeignKey("runs.id"), primary_key=True),
    Column("start", Integer, primary_key=True),
    Column("stop", Integer, nullable=False),
    Column("holder", BigInteger),
    Column("lease_until", Double, nullable=False),
    Column("ended", Boolean, nullable=False),
    Column("failure", Text),  # Why nothing more may be asked.
    Column("cause", Text),
    Column("by_judge", Boolean),
    Column("asker", Text),  # Who took it last.
)

# Each answer, reason, quote and the like, once for each audit however many trials have it.
texts = Table(
    "texts",
    metadata,
    Column("key", LargeBinary, primary_key=True),
    Column("text", Text, nullable=False),
)

TEXT_COLUMNS = ("answer_key", "reason_key", "quote_key", "evidence_key", "details_key")

trials = Table(
    "trials",
    metadata,
    Column("run_id", _RUN_ID, ForeignKey("runs.id"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("query_key", BigInteger, nullable=False),
    Column("asked_at", Double, nullable=False),
    Column("verdict", Text, nullable=False),
    Column("cause", Text),  # Of the target's failure, or if the verdict is `unjudged`, the judge's.
    *(Column(name, LargeBinary) for name in TEXT_COLUMNS),
    Column("withheld", Boolean, nullable=False),
    Column("abstained", Boolean, nullable=False),  # The reply's own flag, whatever the verdict.
    Column("cut_short", Boolean, nullable=False),
    Column("cache_hit", Boolean),
    Column("confidence", Double),
    Column("version", Text),
    Column("tokens", Integer),
    Column("attempts", Integer, nullable=False),
    Column("latency_s", Double, nullable=False),
    Column("screened", Boolean),
    Column("checks", Text),  # Their grades, as `findings.py` writes them.
    # By these, retention tells whether any trial still has a text.
    *(
        Index(f"trials_by_{name}", name, sqlite_where=has, postgresql_where=has)
        for name in TEXT_COLUMNS
        for has in [column(name).is_not(None)]
    ),
)

# What each judge has said of an answer to a query, if that was costly or the answer a stored one.
# For a check, `judge` is a finding's memo, and `verdict` its grade.
judgements = Table(
    "judgements",
    metadata,
    Column("answer_key", LargeBinary, primary_key=True),
    Column("query_key", BigInteger, primary_key=True),
    Column("judge", Text, primary_key=True),
    Column("audit_id", Integer, ForeignKey("audits.id"), nullable=False),
    Column("verdict", Text, nullable=False),
    Column("reason", Text, nullable=False),
    Column("turn", Integer),
)

# Each query's latest trial under each setup: reading a window never touches the history. Once a
# scheduled run has asked a query, no other kind of run replaces its trial.
latest = Table(
    "latest",
    metadata,
    Column("setup_id", Integer, ForeignKey("setups.id"), primary_key=True),
    Column("query_key", BigInteger, primary_key=True),
    Column("run_id", _RUN_ID, nullable=False),
    Column("position", Integer, nullable=False),
    Column("asked_at", Double, nullable=False),
    Column("verdict", Text, nullable=False),
    Column("cache_hit", Boolean),
    Column("passes", Integer, nullable=False),  # The last scheduled pass that asked it.
    # Its first trial that got a reply, and whether there was one before that got none.
    Column("first_run_id", _RUN_ID),
    Column("first_position", Integer),
    Column("first_asked_at", Double),
    Column("first_verdict", Text),
    Column("first_cache_hit", Boolean),
    Column("first_erred", Boolean),
    # The trial that retention passed while it was the latest, and is to look at again.
    Column("spared_run_id", _RUN_ID),
    Column("spared_position", Integer),
    Column("checks", Text),
    Column("first_checks", Text),
    sqlite_with_rowid=False,
)

# Each text of a hold-out that has a reserve, and the side that it is on.
imports = Table(
    "imports",
    metadata,
    Column("audit_id", Integer, ForeignKey("audits.id"), primary_key=True),
    Column("text_key", BigInteger, primary_key=True),
    Column("imported_at", Double),
    Column("reserved", Boolean, nullable=False),
    sqlite_with_rowid=False,
)

# What each check for memorization counted toward `correct_rate`.
findings = Table(
    "findings",
    metadata,
    Column("setup_id", Integer, ForeignKey("setups.id"), primary_key=True),
    Column("run_id", _RUN_ID, primary_key=True),
    Column("ended_at", Double, nullable=False),
    *(
        Column(f"{side}_{field}", Integer, nullable=False)
        for side in ("exposed", "reserved", "others")
        for field in ("k", "n", "failed")
    ),
    Column("margin", Double, nullable=False),
    Column("level", Double, nullable=False),
)

# Each contract's detector and change point, as the last scheduled run left them. Here and in
# `trend`, a slice is its column, a line feed and its value.
watches = Table(
    "watches",
    metadata,
    Column("setup_id", Integer, ForeignKey("setups.id"), primary_key=True),
    Column("rate", Text, primary_key=True),
    Column("slice", Text, primary_key=True, server_default=""),
    Column("state", Text, nullable=False),  # JSON.
)

# Each rate's lowest, highest and last value in each stretch of time, at several widths. For a
# scheduled run that is the window's count; for a coverage run, that of its own trials.
trend = Table(
    "trend",
    metadata,
    Column("audit_id", Integer, ForeignKey("audits.id"), primary_key=True),
    Column("width_s", Integer, primary_key=True),
    Column("bucket", BigInteger, primary_key=True),  # The runs' end, divided by the width.
    Column("slice", Text, primary_key=True),
    Column("rate", Text, primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("began_at", Double, nullable=False),  # When its first run started.
    *(
        Column(f"{point}_{field}", Double if field == "at" else Integer, nullable=False)
        for point in ("low", "high", "last")
        for field in ("at", "k", "n")
    ),
    sqlite_with_rowid=False,
)

# The runs at which the target's mix of versions, or the setup, changed. Once an audit has
# scheduled runs, only those count.
changes = Table(
    "changes",
    metadata,
    Column("audit_id", Integer, ForeignKey("audits.id"), primary_key=True),
    Column("subject", Text, primary_key=True),
    Column("at", Double, primary_key=True),
    Column("before", Text),  # Null for the first.
    Column("after", Text, nullable=False),
    sqlite_with_rowid=False,
)

# Sums over all of an audit's trials, so that a scrape needn't read them.
totals = Table(
    "totals",
    metadata,
    Column("audit_id", Integer, ForeignKey("audits.id"), primary_key=True),
    Column("name", Text, primary_key=True),
    Column("value", Double, nullable=False),
)

incidents = Table(
    "incidents",
    metadata,
    Column("key", Text, primary_key=True),
    Column("audit_id", Integer, ForeignKey("audits.id"), nullable=False),
    Column("kind", Text, nullable=False),
    Column("rate", Text),
    Column("opened_at", Double, nullable=False),
    Column("closed_at", Double),
    Column("opening", Text, nullable=False),  # The notice, as JSON.
    Column("closing", Text),
    Column("slice", Text),
    Column("by", Text),
    Column("cause", Text),  # Why the audit was blind.
    Column("recovered", Boolean),  # Runs closed it, and not a reset or an edit of the config.
    Column("orphaned", Boolean),  # A daemon's config lacks it, and no replica has objected yet.
    Column("acknowledged_by", Text),
    Column("acknowledged_at", Double),
    Index("incidents_by_close", "closed_at", "audit_id"),
    Index("incidents_by_audit", "audit_id", "opened_at"),
)

# The failing trials on which each incident opened. A live answer is run 0, at its number.
evidence = Table(
    "evidence",
    metadata,
    Column("incident_key", Text, ForeignKey("incidents.key"), primary_key=True),
    Column("run_id", _RUN_ID, primary_key=True),
    Column("position", _RUN_ID, primary_key=True),
    Index("evidence_by_trial", "run_id", "position"),
    sqlite_with_rowid=False,
)

outbox = Table(
    "outbox",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("incident_key", Text, ForeignKey("incidents.key"), nullable=False),
    Column("notifier", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("claimed_until", Double),  # It is being sent, or waits for a retry.
    Column("delivered_at", Double),
    UniqueConstraint("incident_key", "notifier", "status", name="outbox_once"),
    Index("outbox_by_delivery", "notifier", "delivered_at"),
    sqlite_autoincrement=True,
)

spending = Table(
    "spending",
    metadata,
    Column("audit_id", Integer, ForeignKey("audits.id"), primary_key=True),
    Column("day", Integer, nullable=False),
    Column("requests", BigInteger, nullable=False),
    Column("tokens", BigInteger, nullable=False),
    Column("target_asked_at", Double, nullable=False),
    Column("judge_asked_at", Double, nullable=False),
)

# Each verdict that was drawn at random for a person to mark, or that they picked out.
reviews = Table(
    "reviews",
    metadata,
    Column("key", Text, primary_key=True),
    Column("setup_id", Integer, ForeignKey("setups.id"), nullable=False),
    Column("query_key", BigInteger, nullable=False),
    Column("run_id", _RUN_ID, nullable=False),
    Column("position", Integer, nullable=False),
    Column("verdict", Text, nullable=False),
    Column("drawn_at", Double, nullable=False),
    Column("window_k", Integer, nullable=False),  # Judged wrong, when it was drawn.
    Column("window_n", Integer, nullable=False),
    Column("marked", Text),  # The person's verdict.
    Column("marked_at", Double),
    Column("judge", Text),  # The key of the judge that gave `verdict` and the window's counts.
    Column("window_unsure", Integer),
    Column("check_name", Text),  # If it is about a check, whose version is then its `judge`.
    Column("picked", Boolean),  # Then it is no part of a sample, and the window's counts are 0.
    Column("action_id", Integer),  # Of the mark.
    Index("reviews_by_setup", "setup_id"),
    Index("reviews_by_trial", "run_id", "position"),
)


def _of_audit(*, primary_key: bool = False) -> Column[int]:
    refers = ForeignKey("audits.id")
    return Column("audit_id", Integer, refers, nullable=False, primary_key=primary_key)


def _index_where_set(name: str, nullable: str, *columns: str) -> Index:
    has = column(nullable).is_not(None)
    return Index(name, *columns, sqlite_where=has, postgresql_where=has)


# Each answer of live traffic, without its text. Ids and sessions are 64-bit hashes.
answers = Table(
    "answers",
    metadata,
    _of_audit(primary_key=True),
    Column("number", BigInteger, primary_key=True),  # From 1, in the order of arrival.
    Column("key", BigInteger, nullable=False),
    Column("session", BigInteger),
    Column("received_at", Double, nullable=False),
    Column("counted", Boolean, nullable=False),  # It stands for its session in the window.
    Column("leads", Boolean, nullable=False),  # It stood for its session to the detectors.
    Column("verdict", Text, nullable=False),
    Column("is_judged", Boolean, nullable=False),  # The verdict is the service's own.
    Column("cache_hit", Boolean),
    Column("complained", Boolean),  # Null without feedback.
    Column("checks", Text),  # The cheap checks' grades, as `findings.py` writes them.
    Column("sampled", Text),  # The costly ones', if it was drawn for them.
    Column("slices", Text),  # Ids in `slice_values`, each between commas.
    Column("version", Text),
    Column("latency_s", Double),
    Column("tokens", Integer),
    Column("feedback_id", BigInteger),  # Of the latest that was applied.
    Index("answers_by_key", "audit_id", "key", unique=True),
    _index_where_set("answers_by_session", "session", "audit_id", "session", "counted"),
    sqlite_with_rowid=False,
)

# All that users wrote or read of an answer. It is deleted when it expires, or is forgotten.
answer_texts = Table(
    "answer_texts",
    metadata,
    _of_audit(primary_key=True),
    Column("number", BigInteger, primary_key=True),
    Column("said", Text, nullable=False),  # JSON.
    Column("comment", Text),
    Column("reasons", Text),  # The costly checks', as JSON.
)

# The other ids by which feedback may name an answer.
answer_aliases = Table(
    "answer_aliases",
    metadata,
    _of_audit(primary_key=True),
    Column("key", BigInteger, primary_key=True),
    Column("number", BigInteger, nullable=False),
    Index("answer_aliases_by_number", "audit_id", "number"),
    sqlite_with_rowid=False,
)

# Feedback that has not been applied to its answer yet.
feedback = Table(
    "feedback",
    metadata,
    Column("id", _RUN_ID, primary_key=True),
    _of_audit(),
    Column("key", BigInteger, nullable=False),
    Column("is_complaint", Boolean, nullable=False),
    Column("comment", Text),
    Column("received_at", Double, nullable=False),
    Column("waits", Boolean, nullable=False),  # Its answer was looked for, and had not come.
    Index("feedback_by_key", "audit_id", "key"),
    Index("feedback_by_wait", "audit_id", "waits", "id"),
    sqlite_autoincrement=True,
)

# What each span or log event says, until its trace is put together as an answer.
trace_pieces = Table(
    "trace_pieces",
    metadata,
    Column("id", _RUN_ID, primary_key=True),
    _of_audit(),
    Column("trace", BigInteger, nullable=False),
    Column("session", BigInteger),
    Column("received_at", Double, nullable=False),
    Column("is_root", Boolean, nullable=False),
    Column("piece", Text, nullable=False),  # JSON.
    Index("trace_pieces_by_trace", "audit_id", "trace"),
    sqlite_autoincrement=True,
)

# The values that live answers have had in the columns that contracts are `by`.
slice_values = Table(
    "slice_values",
    metadata,
    Column("id", Integer, primary_key=True),
    _of_audit(),
    Column("by", Text, nullable=False),
    Column("value", Text, nullable=False),
    Column("first_answer", BigInteger, nullable=False),
    UniqueConstraint("audit_id", "by", "value", name="slice_values_once"),
    sqlite_autoincrement=True,
)

# The answers that were drawn for the costly checks. Their grades count once all have one.
check_jobs = Table(
    "check_jobs",
    metadata,
    _of_audit(primary_key=True),
    Column("number", BigInteger, primary_key=True),
    Column("lease_until", Double, nullable=False),
    Column("grades", Text),
)

# The live answers that were drawn for a person to mark, or that they picked out.
answer_marks = Table(
    "answer_marks",
    metadata,
    Column("key", Text, primary_key=True),
    _of_audit(),
    Column("number", BigInteger, nullable=False),
    Column("drawn_at", Double, nullable=False),
    Column("stratum", Integer, nullable=False),
    Column("sizes", Text, nullable=False),  # JSON: each stratum's answers, at the draw.
    Column("marked", Text),
    Column("marked_at", Double),
    Column("picked", Boolean),
    Column("action_id", Integer),
    Column("check_name", Text),  # If it is about a check, whose sides are then the strata.
    Column("check_version", Text),
    Index("answer_marks_by_answer", "audit_id", "number"),
)

# What people did, on a page or by a command.
actions = Table(
    "actions",
    metadata,
    Column("id", Integer, primary_key=True),
    _of_audit(),
    Column("at", Double, nullable=False),
    Column("who", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("what", Text, nullable=False),
    Column("subject", Text),  # An incident's key, or an answer's place.
    Column("note", Text),
    Column("form", Text),
    Column("undone", Boolean, nullable=False),
    UniqueConstraint("form", name="actions_once"),
    Index("actions_by_audit", "audit_id", "id"),
    Index("actions_by_subject", "subject"),
    sqlite_autoincrement=True,
)

# The changes that are laid over an audit's hold-out file.
fixes = Table(
    "fixes",
    metadata,
    Column("action_id", Integer, ForeignKey("actions.id"), primary_key=True),
    _of_audit(),
    Column("details", Text, nullable=False),  # JSON.
)

# The rows of `reviews` and `answer_marks` that were drawn for the review queue.
queue = Table(
    "queue",
    metadata,
    Column("key", Text, primary_key=True),
    _of_audit(),
    Column("check_name", Text),
    Column("drawn_at", Double, nullable=False),
    Column("position", Integer, nullable=False),  # In its draw.
    Column("holder", Text),  # The browser that was given it last.
    Column("held_at", Double),
    Column("skipped_by", Text, nullable=False),  # Browsers, with spaces between.
    Index("queue_by_audit", "audit_id", "drawn_at"),
)
