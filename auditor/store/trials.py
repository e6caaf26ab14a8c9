"""Saves trials, and reads them back as a window or as a history."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any, NamedTuple, TypeVar

import sqlalchemy as sa

from auditor.model import Place, Query, Reply, RunStatus, Trial, Verdict
from auditor.store.audits import Setup, update_audit
from auditor.store.database import Transaction
from auditor.store.dialect import is_sqlite, upsert_into
from auditor.store.runs import Run
from auditor.store.schema import audits, latest, queries, runs, setups, trials
from auditor.store.text import storable
from auditor.store.totals import add_totals

T = TypeVar("T")
_Row = tuple[Any, ...]

# Few sizes, as the driver compiles and keeps a statement for each.
_ROWS_PER_STATEMENT = (128, 32, 8, 2, 1)
_to_json = json.JSONEncoder(check_circular=False).encode


class LatestTrial(NamedTuple):
    """A query's latest trial."""

    query_key: int
    verdict: Verdict
    cache_hit: bool | None
    run_id: int
    position: int


def save_trials(transaction: Transaction, run: Run, batch: Sequence[Trial]) -> None:
    """Saving a trial twice changes nothing."""
    if not batch:
        return
    positions = [trial.position for trial in batch]
    these = (trials.c.run_id == run.id) & trials.c.position.between(min(positions), max(positions))
    saved = set(transaction.scalars(sa.select(trials.c.position).where(these)))
    batch = [trial for trial in batch if trial.position not in saved]
    add_totals(transaction, run.setup.audit_id, batch)
    update_audit(transaction, run.setup.audit_id)
    asked = sorted((trial.query for trial in batch), key=lambda query: query.key)
    _insert_new(transaction, queries, asked, partial(_query_row, run.setup.audit_id))
    _insert_new(transaction, trials, batch, partial(_trial_row, run.id))

    copied = ["query_key", "run_id", "position", "asked_at", "verdict", "cache_hit"]
    # A scheduled trial moves its query on by one pass; a coverage trial leaves it where it is.
    first_pass, next_pass = 0, latest.c.passes + 0
    if (floor := run.passes_done) is not None:
        first_pass = floor + 1
        next_pass = sa.case((latest.c.passes > floor, latest.c.passes), else_=floor) + 1
    firsts = {f"first_{name}": trials.c[name] for name in copied[1:]}
    new: dict[str, Any] = {
        "setup_id": sa.literal(run.setup.id),
        "passes": sa.literal(first_pass),
        "first_erred": trials.c.verdict == Verdict.ERROR,
        **{name: trials.c[name] for name in copied},
        **firsts,
    }
    upsert = upsert_into(transaction, latest).from_select(
        list(new), sa.select(*new.values()).where(these).order_by(trials.c.query_key)
    )
    unanswered = latest.c.first_verdict == Verdict.ERROR
    changes = {
        "passes": next_pass,
        **{name: upsert.excluded[name] for name in copied[1:]},
        **{n: sa.case((unanswered, upsert.excluded[n]), else_=latest.c[n]) for n in firsts},
    }
    transaction.execute(
        upsert.on_conflict_do_update(
            index_elements=latest.primary_key,
            set_=changes,
            # Runs are ordered by their ids, which a clock that is set back can't upset.
            where=upsert.excluded.run_id > latest.c.run_id,
        )
    )


def _query_row(audit_id: int, query: Query) -> _Row:
    key, file_id, text, references, answerable, values = query[:6]
    sent = None if values == {"query": text} else _to_json(values)
    # For a string the encoder has a shortcut. For a list it is set up anew at each call.
    expected = f"[{', '.join(map(_to_json, references))}]"
    return audit_id, key, storable(file_id), storable(text), expected, answerable, sent


def _trial_row(run_id: int, trial: Trial) -> _Row:
    position, query, reply, verdict, reason, asked_at, latency_s, screened = trial
    return (
        run_id,
        position,
        query.key,
        asked_at,
        str(verdict),
        storable(reason),
        storable(reply.answer),
        reply.cache_hit,
        reply.confidence,
        storable(reply.version),
        reply.tokens,
        reply.attempts,
        latency_s,
        screened,
    )


def _insert_new(
    transaction: Transaction, table: sa.Table, items: Sequence[T], row: Callable[[T], _Row]
) -> None:
    """Many rows to a statement: `executemany` would trade the interpreter lock at every row."""
    names = ", ".join(table.columns.keys())
    marks = f"({', '.join(['?' if is_sqlite(transaction) else '%s'] * len(table.columns))})"
    start = 0
    while left := len(items) - start:
        size = next(size for size in _ROWS_PER_STATEMENT if size <= left)
        transaction.exec_driver_sql(
            f"INSERT INTO {table.name} ({names}) VALUES {', '.join([marks] * size)} "
            "ON CONFLICT DO NOTHING",
            tuple(chain.from_iterable(map(row, items[start : start + size]))),
        )
        start += size


def read_latest(transaction: Transaction, setup: Setup, *, since: float) -> Iterator[LatestTrial]:
    rows = transaction.execute(
        sa.select(*(latest.c[name] for name in LatestTrial._fields)).where(
            latest.c.setup_id == setup.id, latest.c.asked_at >= since
        )
    )
    return (LatestTrial(key, Verdict(word), hit, run, place) for key, word, hit, run, place in rows)


def read_trials(
    transaction: Transaction, run: Run, drawn: Sequence[Query], positions: range
) -> list[Trial]:
    """Those that are stored, in the order drawn."""
    rows = transaction.execute(
        trials.select()
        .filter_by(run_id=run.id)
        .where(trials.c.position >= positions.start, trials.c.position < positions.stop)
        .order_by(trials.c.position)
    )
    return [
        Trial(
            r.position,
            drawn[r.position],
            Reply(r.answer, False, r.cache_hit, r.version, r.confidence, r.tokens, r.attempts),
            Verdict(r.verdict),
            r.reason,
            r.asked_at,
            r.latency_s,
            bool(r.screened),
        )
        for r in rows
    ]


def read_passes(transaction: Transaction, setup: Setup) -> dict[int, int]:
    """By query key, the last scheduled pass that asked it."""
    rows = transaction.execute(
        sa.select(latest.c.query_key, latest.c.passes).filter_by(setup_id=setup.id)
    )
    return {row.query_key: row.passes for row in rows}


def restart_passes(transaction: Transaction, audit_id: int) -> None:
    own = sa.select(setups.c.id).filter_by(audit_id=audit_id)
    transaction.execute(latest.update().where(latest.c.setup_id.in_(own)).values(passes=0))


def asked_at(transaction: Transaction, mark: Place) -> float | None:
    moment = sa.select(trials.c.asked_at).filter_by(run_id=mark.run, position=mark.position)
    return transaction.scalars(moment).first()


def read_answer(transaction: Transaction, mark: Place) -> tuple[str | None, str]:
    """With the reason for its verdict."""
    found = sa.select(trials.c.answer, trials.c.reason)
    row = transaction.execute(found.filter_by(run_id=mark.run, position=mark.position)).one()
    return row.answer, row.reason


def read_history(transaction: Transaction, audit: str, now: float) -> Iterator[dict[str, Any]]:
    """Every trial of an audit, under any setup, by run and then in the order drawn."""
    all_runs = sa.select(
        runs.c.id,
        runs.c.kind,
        runs.c.status,
        runs.c.lease_until,
        runs.c.audit_id,
        setups.c.fingerprint,
    )
    all_runs = all_runs.join_from(runs, setups).join(audits, audits.c.id == runs.c.audit_id)
    for run in transaction.execute(
        all_runs.where(audits.c.name == audit).order_by(runs.c.id)
    ).all():
        dead = run.status == RunStatus.RUNNING and run.lease_until < now
        asked = (queries.c.audit_id == run.audit_id) & (queries.c.key == trials.c.query_key)
        rows = transaction.execute(
            sa.select(trials, queries)
            .join(queries, asked)
            .where(trials.c.run_id == run.id)
            .order_by(trials.c.position)
        )
        for row in rows:
            yield {
                "run": run.id,
                "run_kind": run.kind,
                "run_status": RunStatus.INTERRUPTED if dead else run.status,
                "setup": run.fingerprint,
                "position": row.position,
                "asked_at": row.asked_at,
                "id": row.file_id,
                "query": row.text,
                "sent": json.loads(row.sent) if row.sent else {"query": row.text},
                "expected": json.loads(row.expected),
                "answerable": row.answerable,
                "answer": row.answer,
                "verdict": row.verdict,
                "reason": row.reason,
                "cache_hit": row.cache_hit,
                "confidence": row.confidence,
                "version": row.version,
                "tokens": row.tokens,
                "attempts": row.attempts,
                "latency_s": row.latency_s,
            }
