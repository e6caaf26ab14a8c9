"""Saves trials, and keeps track of each query's latest one."""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from typing import Any

import sqlalchemy as sa

from auditor.model import Grades, Place, Query, Trial, Verdict
from auditor.store.audits import Setup, update_audit
from auditor.store.database import Transaction
from auditor.store.dialect import is_sqlite, upsert_into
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

# Few sizes, as the driver compiles and keeps a statement for each.
_ROWS_PER_STATEMENT = (128, 32, 8, 2, 1)


def save_trials(
    transaction: Transaction, run: Run, batch: Sequence[Trial], judge: str | None = None
) -> None:
    """Store a run's trials, and this judge's new results. Saving twice changes nothing."""
    if not batch:
        return
    positions = [trial.position for trial in batch]
    these = (trials.c.run_id == run.id) & trials.c.position.between(min(positions), max(positions))
    saved = set(transaction.scalars(sa.select(trials.c.position).where(these)))
    batch = [trial for trial in batch if trial.position not in saved]
    add_totals(transaction, run.setup.audit_id, batch)
    update_audit(transaction, run.setup.audit_id)
    asked = sorted((trial.query for trial in batch), key=lambda query: query.key)
    _insert_new(transaction, queries, [_query_row(run.setup.audit_id, query) for query in asked])
    _insert_trials(transaction, run, batch)
    _update_latest(transaction, run, these)
    if judge:
        new = (trial for trial in batch if trial.result.is_new)
        save_judgements(transaction, run.setup.audit_id, judge, new)
        save_findings(transaction, run.setup.audit_id, batch)


def _update_latest(transaction: Transaction, run: Run, these: sa.ColumnElement[bool]) -> None:
    """Make these trials the latest of their queries, and the first where none has had a reply."""
    copied = ["query_key", "run_id", "position", "asked_at", "verdict", "cache_hit", "checks"]
    # A scheduled trial moves its query on by one pass; a coverage trial leaves it where it is.
    first_pass, next_pass = 0, latest.c.passes + 0
    firsts = {f"first_{name}": trials.c[name] for name in copied[1:]}
    if (floor := run.passes_done) is not None:
        first_pass = floor + 1
        next_pass = sa.case((latest.c.passes > floor, latest.c.passes), else_=floor) + 1
    elif _is_scheduled(transaction, run.setup):
        firsts = {}  # It spends the first ask, but must not move the daemon's standing.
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
    # Runs are ordered by their ids, which a clock that is set back can't upset.
    is_newer, is_unclaimed = upsert.excluded.run_id > latest.c.run_id, latest.c.passes == 0
    replaces = (is_newer & is_unclaimed) if floor is None else (is_newer | is_unclaimed)
    transaction.execute(
        upsert.on_conflict_do_update(
            index_elements=latest.primary_key, set_=changes, where=replaces
        )
    )


def _is_scheduled(transaction: Transaction, setup: Setup) -> bool:
    """Say whether a daemon has trials of this setup, since the last reset."""
    asked = sa.exists().where(latest.c.setup_id == setup.id, latest.c.passes > 0)
    return bool(transaction.scalar(sa.select(asked)))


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

    _insert_new(transaction, trials, [*map(row, batch)])
    _insert_new(transaction, texts, sorted(new_texts.items()))


def _insert_new(transaction: Transaction, table: sa.Table, rows: Sequence[_Row]) -> None:
    """Insert the rows that are new, many at once: `executemany` gives up the GIL at each row."""
    names = ", ".join(table.columns.keys())
    blanks = f"({', '.join(['?' if is_sqlite(transaction) else '%s'] * len(table.columns))})"
    start = 0
    while left := len(rows) - start:
        size = next(size for size in _ROWS_PER_STATEMENT if size <= left)
        transaction.exec_driver_sql(
            f"INSERT INTO {table.name} ({names}) VALUES {', '.join([blanks] * size)} "
            "ON CONFLICT DO NOTHING",
            tuple(chain.from_iterable(rows[start : start + size])),
        )
        start += size


def read_latest(
    transaction: Transaction, setup: Setup, *, since: float
) -> Iterator[tuple[int, Verdict, bool | None, Grades, Place]]:
    """Read the query key, verdict, cache flag, grades and place of each query's latest trial.

    Once a daemon has trials of the setup, only those are read.
    """
    found = sa.select(
        *latest.c["query_key", "verdict", "cache_hit", "checks", "run_id", "position"]
    )
    if _is_scheduled(transaction, setup):
        found = found.where(latest.c.passes > 0)
    rows = transaction.execute(
        found.where(latest.c.setup_id == setup.id, latest.c.asked_at >= since)
    )
    return (
        (key, Verdict(word), hit, read_grades(grades), Place(run, at))
        for key, word, hit, grades, run, at in rows
    )


def read_passes(transaction: Transaction, setup: Setup) -> dict[int, int]:
    """Return the last scheduled pass that asked each query, by its key."""
    rows = transaction.execute(
        sa.select(latest.c.query_key, latest.c.passes).filter_by(setup_id=setup.id)
    )
    return {row.query_key: row.passes for row in rows}


def restart_passes(transaction: Transaction, audit_id: int) -> None:
    own = sa.select(setups.c.id).filter_by(audit_id=audit_id)
    transaction.execute(latest.update().where(latest.c.setup_id.in_(own)).values(passes=0))
