"""Reads the confidence that a target reported with its trials."""

from collections.abc import Iterator

import sqlalchemy as sa

from auditor.model import Verdict
from auditor.store.audits import Setup
from auditor.store.database import Transaction
from auditor.store.schema import latest, runs, trials

_ROWS_PER_FETCH = 2000


def latest_confidences(
    transaction: Transaction, setup: Setup, *, first_ask: bool = False
) -> dict[tuple[int, int], float]:
    """Read the confidence of each query's latest trial, or of its first ask, by its place."""
    which = "first_" if first_ask else ""
    place = latest.c[f"{which}run_id"], latest.c[f"{which}position"]
    same = (trials.c.run_id == place[0]) & (trials.c.position == place[1])
    rows = transaction.execute(
        sa.select(*place, trials.c.confidence)
        .join_from(latest, trials, same)
        .where(latest.c.setup_id == setup.id, trials.c.confidence.is_not(None))
    )
    return {(run, position): confidence for run, position, confidence in rows}


def stream_confidences(
    transaction: Transaction, setup: Setup
) -> Iterator[tuple[tuple[int, int], int, Verdict, float | None]]:
    """Read each trial's place, query key, verdict and confidence, in the order drawn."""
    # With a join in place of IN, SQLite would sort the whole history before giving a row.
    own = sa.select(runs.c.id).where(runs.c.setup_id == setup.id)
    place = trials.c.run_id, trials.c.position
    with transaction.execute(
        sa.select(*place, trials.c.query_key, trials.c.verdict, trials.c.confidence)
        .where(trials.c.run_id.in_(own))
        .order_by(*place)
        .execution_options(yield_per=_ROWS_PER_FETCH)
    ) as rows:
        for run, position, key, verdict, confidence in rows:
            yield (run, position), key, Verdict(verdict), confidence
