"""Reads stored trials back whole, so that they can be shown, exported or judged again."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

import sqlalchemy as sa

from auditor.errors import Cause
from auditor.model import Failure, Observation, Place, Query, Reply, Result, Trial, Verdict
from auditor.store.database import Transaction
from auditor.store.findings import completed, with_further
from auditor.store.schema import TEXT_COLUMNS, queries, runs, texts, trials

_POSITIONS_PER_STATEMENT = 500
QUERY_COLUMNS = queries.c["file_id", "text", "expected", "answerable", "sent", "further"]


def _text(column: str) -> sa.Label[str]:
    found = sa.select(texts.c.text).where(texts.c.key == trials.c[column])
    return found.scalar_subquery().label(column.removesuffix("_key"))


_OF_RUN = (
    sa.select(trials, *QUERY_COLUMNS, *map(_text, TEXT_COLUMNS))
    .join_from(trials, runs)
    .join(queries, (queries.c.audit_id == runs.c.audit_id) & (queries.c.key == trials.c.query_key))
    .where(trials.c.run_id == sa.bindparam("run"))
    .order_by(trials.c.position)
)
_AT_POSITIONS = _OF_RUN.where(trials.c.position.in_(sa.bindparam("positions", expanding=True)))


def read_trials(transaction: Transaction, run_id: int) -> Iterator[Trial]:
    """Read a run's trials in the order drawn. Their queries have no slices."""
    return (_trial(row, stored_query(row)) for row in transaction.execute(_OF_RUN, {"run": run_id}))


def read_drawn(
    transaction: Transaction, run_id: int, drawn: Sequence[Query], positions: range
) -> list[Trial]:
    """Read the trials that a run has at these positions, with the queries that it drew."""
    within = _OF_RUN.where(trials.c.position.between(positions.start, positions.stop - 1))
    return [_trial(r, drawn[r.position]) for r in transaction.execute(within, {"run": run_id})]


def read_trials_at(
    transaction: Transaction, places: Iterable[Place]
) -> Iterator[tuple[Place, Trial]]:
    """Read the trials at these places, oldest first."""
    for run, positions in stretches(places):
        for row in transaction.execute(_AT_POSITIONS, {"run": run, "positions": positions}):
            yield Place(run, row.position), _trial(row, stored_query(row))


def stretches(places: Iterable[Place]) -> Iterator[tuple[int, list[int]]]:
    """Group places in order, as a run and as many of its positions as one statement takes."""
    groups = groupby(sorted(places), lambda p: (p.run, p.position // _POSITIONS_PER_STATEMENT))
    return ((run, [place.position for place in group]) for (run, _), group in groups)


def stored_query(row: sa.Row[Any]) -> Query:
    """Build a query from a row that has `query_key` and the `QUERY_COLUMNS`."""
    values = json.loads(row.sent) if row.sent else {"query": row.text}
    references = tuple(json.loads(row.expected))
    query = Query(row.query_key, row.file_id, row.text, references, row.answerable, values)
    return with_further(query, row.further) if row.further else query


def _trial(row: sa.Row[Any], query: Query) -> Trial:
    facts = row.cache_hit, row.version, row.confidence, row.tokens, row.attempts, row.cut_short
    observation = Observation(
        query, Reply(row.answer, row.abstained, *facts), row.asked_at, row.latency_s
    )
    result = Result(Verdict(row.verdict), row.reason, screened=bool(row.screened))
    if row.cause:
        by_judge = result.verdict is Verdict.UNJUDGED
        failure = Failure(Cause(row.cause), row.reason, row.quote or "", by_judge)
        result = Result.of_failure(failure)
        # A reply that was cut short is an error only because its judge found no answer in it.
        if not (by_judge or row.cut_short):
            observation = observation._replace(failure=failure)
    trial = Trial(row.position, observation, result, row.withheld)
    more = row.checks, row.evidence, row.details
    return completed(trial, *more) if any(more) else trial
