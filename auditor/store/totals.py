"""Running sums over an audit's trials."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

import sqlalchemy as sa

from auditor.model import Trial, Verdict
from auditor.store.database import Transaction
from auditor.store.dialect import upsert_into
from auditor.store.schema import totals

# Stored sums are named after these bounds, so they can't change without a migration.
_LATENCY_BOUNDS_S = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, float("inf"))
_BUCKETS = [f"latency_to_{bound}" for bound in _LATENCY_BOUNDS_S]
_TOTALS = sa.select(totals.c.name, totals.c.value).filter_by(audit_id=sa.bindparam("audit"))


class Totals(NamedTuple):
    trials: Mapping[str, float]
    tokens: float
    latency_s: float
    within_latency: Sequence[tuple[float, float]]
    """Each bound in seconds, with the number of trials that took no longer."""
    judge_calls: float = 0
    judge_tokens: float = 0
    thumbs_up: float = 0
    thumbs_down: float = 0
    refused: float = 0
    """Live records that could not be read."""
    textless: float = 0
    """Traces that showed a model's call, and none of its text."""


def add_totals(transaction: Transaction, audit_id: int, batch: Sequence[Trial]) -> None:
    # A live answer may not say how long it took.
    latencies_s = [s for trial in batch if (s := trial.observation.latency_s)]
    paid = [tokens for trial in batch for tokens in trial.paid_tokens]
    sums: dict[str, float] = {
        **Counter(trial.result.verdict.exported for trial in batch),
        **Counter(_BUCKETS[bisect_left(_LATENCY_BOUNDS_S, each)] for each in latencies_s),
        "latency_s": sum(latencies_s),
        "tokens": sum(trial.reply.tokens or 0 for trial in batch),
        "judge_calls": len(paid),
        "judge_tokens": sum(paid),
    }
    add_sums(transaction, audit_id, sums)


def add_sums(transaction: Transaction, audit_id: int, sums: Mapping[str, float]) -> None:
    _add(transaction, audit_id, sums)


def count_event(transaction: Transaction, audit_id: int, name: str) -> None:
    """Count a change that leaves no other trace by which a reader could cheaply tell of it."""
    _add(transaction, audit_id, {name: 1})


def read_events(transaction: Transaction, audit_id: int, name: str) -> float:
    found = sa.select(totals.c.value).filter_by(audit_id=audit_id, name=name)
    return transaction.scalar(found) or 0


def _add(transaction: Transaction, audit_id: int, sums: Mapping[str, float]) -> None:
    rows = [{"audit_id": audit_id, "name": name, "value": value} for name, value in sums.items()]
    transaction.execute(_adding(transaction.dialect.name), rows)


@cache
def _adding(dialect: str) -> sa.Insert:
    upsert = upsert_into(dialect, totals)
    added = {"value": totals.c.value + upsert.excluded.value}
    return upsert.on_conflict_do_update(index_elements=totals.primary_key, set_=added)


def read_totals(transaction: Transaction, audit_id: int) -> Totals:
    rows = transaction.execute(_TOTALS, {"audit": audit_id})
    sums = Counter({row.name: row.value for row in rows})
    within = zip(_LATENCY_BOUNDS_S, accumulate(sums[name] for name in _BUCKETS), strict=True)
    trials = {verdict.exported: sums[verdict.exported] for verdict in Verdict}
    others = (sums[name] for name in Totals._fields[4:])
    return Totals(trials, sums["tokens"], sums["latency_s"], list(within), *others)
