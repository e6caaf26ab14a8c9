"""Saves trials, and keeps track of each query's latest one."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import sqlalchemy as sa

from auditor.model import Grade, Grades, Outcome, Place, Query, Trial, Verdict
from auditor.store.audits import Setup, update_audit
from auditor.store.database import Transaction
from auditor.store.dialect import insert_new, upsert_into
from auditor.store.findings import (
    details_text,
    evidence_text,
    further_text,
    grades_text,
    read_grades,
)
from auditor.store.judgements import save_findings, save_judgements
from auditor.store.runs import Run
from auditor.store.schema import latest, queries, setups, texts, trials
from auditor.store.text import key_of_text, storable
from auditor.store.totals import add_totals

_Row = tuple[Any, ...]
_IN_BATCH = sa.and_(
    trials.c.run_id == sa.bindparam("run"),
    trials.c.position.between(sa.bindparam("lowest"), sa.bindparam("highest")),
)
_SAVED = sa.select(trials.c.position).where(_IN_BATCH)
_IS_SCHEDULED = sa.select(
    sa.exists().where(latest.c.setup_id == sa.bindparam("setup"), latest.c.passes > 0)
)


def save_trials(
    transaction: Transaction, run: Run, batch: Sequence[Trial], judge: str | None = None
) -> None:
    """Store a run's trials, and this judge's new results. Saving twice changes nothing."""
    if not batch:
        return
    positions = [trial.position for trial in batch]
    these = {"run": run.id, "lowest": min(positions), "highest": max(positions)}
    saved = set(transaction.scalars(_SAVED, these))
    batch = [trial for trial in batch if trial.position not in saved]
    add_totals(transaction, run.setup.audit_id, batch)
    update_audit(transaction, run.setup.audit_id)
    asked = sorted((trial.query for trial in batch), key=lambda query: query.key)
    insert_new(transaction, queries, [_query_row(run.setup.audit_id, query) for query in asked])
    _insert_trials(transaction, run, batch)
    _update_latest(transaction, run, these)
    if judge:
        new = (trial for trial in batch if trial.result.is_new)
        save_judgements(transaction, run.setup.audit_id, judge, new)
        save_findings(transaction, run.setup.audit_id, batch)


def _update_latest(transaction: Transaction, run: Run, these: dict[str, int]) -> None:
    """Make these trials the latest of their queries, and the first where none has had a reply."""
    scheduled = run.passes_done is not None
    # A run from outside spends the first ask, but must not move the daemon's standing.
    keeps_firsts = scheduled or not is_scheduled(transaction, run.setup)
    upsert = _latest_upsert(transaction.dialect.name, scheduled, keeps_firsts)
    transaction.execute(upsert, these | {"setup": run.setup.id, "done": run.passes_done})


@cache
def _latest_upsert(dialect: str, scheduled: bool, keeps_firsts: bool) -> sa.Insert:
    copied = ["query_key", "run_id", "position", "asked_at", "verdict", "cache_hit", "checks"]
    # A scheduled trial moves its query on by one pass; a coverage trial leaves it where it is.
    floor = sa.bindparam("done", type_=sa.Integer)
    next_pass = sa.case((latest.c.passes > floor, latest.c.passes), else_=floor) + 1
    firsts = {f"first_{name}": trials.c[name] for name in copied[1:] if keeps_firsts}
    new: dict[str, Any] = {
        "setup_id": sa.bindparam("setup", type_=sa.Integer),
        "passes": floor + 1 if scheduled else sa.literal(0),
        "first_erred": trials.c.verdict == Verdict.ERROR,
        **{name: trials.c[name] for name in copied},
        **firsts,
    }
    upsert = upsert_into(dialect, latest).from_select(
        list(new), sa.select(*new.values()).where(_IN_BATCH).order_by(trials.c.query_key)
    )
    unanswered = latest.c.first_verdict == Verdict.ERROR
    changes = {
        "passes": next_pass if scheduled else latest.c.passes,
        **{name: upsert.excluded[name] for name in copied[1:]},
        **{n: sa.case((unanswered, upsert.excluded[n]), else_=latest.c[n]) for n in firsts},
    }
    # Runs are ordered by their ids, which a clock that is set back can't upset.
    is_newer, is_unclaimed = upsert.excluded.run_id > latest.c.run_id, latest.c.passes == 0
    replaces = (is_newer | is_unclaimed) if scheduled else (is_newer & is_unclaimed)
    return upsert.on_conflict_do_update(
        index_elements=latest.primary_key, set_=changes, where=replaces
    )


def is_scheduled(transaction: Transaction, setup: Setup) -> bool:
    """Say whether a daemon has trials of this setup, since the last reset."""
    return bool(transaction.scalar(_IS_SCHEDULED, {"setup": setup.id}))


def _query_row(audit_id: int, query: Query) -> _Row:
    key, file_id, text, references, answerable, values = query[:6]
    sent = None if values == {"query": text} else json.dumps(values)
    expected = json.dumps(references)
    stored = storable(file_id), storable(text), expected, answerable, sent, further_text(query)
    return audit_id, key, *stored


def _insert_trials(transaction: Transaction, run: Run, batch: Sequence[Trial]) -> None:
    new_texts: dict[bytes, str] = {}

    @cache
    def key_of(text: str | None) -> bytes | None:
        if text is None:
            return None
        key = key_of_text(run.setup.audit_id, text := storable(text))
        new_texts[key] = text
        return key

    def row(trial: Trial) -> _Row:
        position, seen, result, withheld = trial[:4]
        query, reply, asked_at, latency_s = seen[:4]
        verdict, reason, failure, screened = result[:4]
        return (
            run.id,
            position,
            query.key,
            asked_at,
            str(verdict),
            failure and str(failure.cause),
            key_of(reply.answer),
            key_of(failure.summary if failure else reason),
            key_of(failure.quote) if failure and failure.quote else None,
            key_of(evidence_text(seen)),
            key_of(details_text(trial)),
            withheld,
            reply.abstained,
            reply.cut_short,
            reply.cache_hit,
            reply.confidence,
            storable(reply.version),
            reply.tokens,
            reply.attempts,
            latency_s,
            screened,
            grades_text(trial.findings) if trial.findings else None,
        )

    insert_new(transaction, trials, [*map(row, batch)])
    insert_new(transaction, texts, sorted(new_texts.items()))


def read_latest(
    transaction: Transaction, setup: Setup, *, since: float
) -> Iterator[tuple[int, Verdict, bool | None, Grades, Place]]:
    """Read the query key, verdict, cache flag, grades and place of each query's latest trial.

    Once a daemon has trials of the setup, only those are read.
    """
    found = sa.select(
        *latest.c["query_key", "verdict", "cache_hit", "checks", "run_id", "position"]
    )
    if is_scheduled(transaction, setup):
        found = found.where(latest.c.passes > 0)
    found = found.where(latest.c.setup_id == setup.id, latest.c.asked_at >= since)
    rows = transaction.execute(found.order_by(latest.c.query_key))
    return (
        (key, Verdict(word), hit, read_grades(grades), Place(run, at))
        for key, word, hit, grades, run, at in rows
    )


def read_doubted(transaction: Transaction, setup: Setup) -> list[tuple[int, int, Verdict, Grades]]:
    """Read the query key, run, verdict and grades of each latest trial that is or may be bad."""
    c = latest.c
    is_flagged = (c.checks.contains(f":{each}") for each in Grade if each.is_flagged)
    found = sa.select(c.query_key, c.run_id, c.verdict, c.checks).filter_by(setup_id=setup.id)
    found = found.where(sa.or_(c.verdict.in_([Verdict.WRONG, Verdict.UNSURE]), *is_flagged))
    rows = transaction.execute(found.order_by(c.query_key))
    return [(key, run, Verdict(word), read_grades(grades)) for key, run, word, grades in rows]


class Asked(NamedTuple):
    """A query's latest trial."""

    key: int
    place: Place
    asked_at: float
    verdict: Verdict
    cache_hit: bool | None
    checks: Grades
    passes: int
    """The last scheduled pass that asked the query."""
    confidence: float | None

    def outcome(self, query: Query) -> Outcome:
        return Outcome(self.verdict, query.expects, self.cache_hit, None, self.checks)


def read_asked(
    transaction: Transaction, setup: Setup, keys: Sequence[int], *, with_confidence: bool
) -> list[Asked]:
    """Read the latest trial of those of these queries that have one, however old."""
    same = (trials.c.run_id == latest.c.run_id) & (trials.c.position == latest.c.position)
    confidence = sa.select(trials.c.confidence).where(same).scalar_subquery()
    found = sa.select(
        *latest.c["query_key", "run_id", "position", "asked_at", "verdict", "cache_hit", "checks"],
        latest.c.passes,
        confidence if with_confidence else sa.null(),
    ).where(latest.c.setup_id == setup.id, latest.c.query_key.in_(keys))
    rows: Sequence[Any] = transaction.execute(found).all()
    verdicts = {each.value: each for each in Verdict}
    return [
        Asked(key, Place(run, position), at, verdicts[word], hit, read_grades(grades), passes, sure)
        for key, run, position, at, word, hit, grades, passes, sure in rows
    ]


def read_keys(transaction: Transaction, setup: Setup) -> list[int]:
    """Read the key of each query that has been asked under a setup."""
    return [*transaction.scalars(sa.select(latest.c.query_key).filter_by(setup_id=setup.id))]


def read_sent_keys(transaction: Transaction, audit_id: int) -> Iterable[int]:
    """Read the key of each query that an audit has asked, under any setup."""
    return transaction.scalars(sa.select(queries.c.key).filter_by(audit_id=audit_id))


def restart_passes(transaction: Transaction, audit_id: int) -> None:
    own = sa.select(setups.c.id).filter_by(audit_id=audit_id)
    transaction.execute(latest.update().where(latest.c.setup_id.in_(own)).values(passes=0))
