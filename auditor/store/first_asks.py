"""Each query's first ask: its first trial that got a reply, which `latest` keeps for good."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import sqlalchemy as sa

from auditor.model import Grades, Outcome, Place, Query, Verdict
from auditor.store.audits import Setup
from auditor.store.database import Transaction
from auditor.store.findings import read_grades
from auditor.store.schema import latest, setups

_ROWS_PER_FETCH = 1000


class First(NamedTuple):
    run_id: int
    position: int
    asked_at: float
    verdict: Verdict
    """`error` until there has been a reply."""
    cache_hit: bool | None
    erred: bool
    """Its very first trial got no reply."""
    checks: Grades = ()

    @property
    def place(self) -> Place:
        return Place(self.run_id, self.position)

    def outcome(self, query: Query) -> Outcome:
        return Outcome(self.verdict, query.expects, self.cache_hit, None, self.checks)


def read_firsts(
    transaction: Transaction, setup: Setup, keys: Sequence[int] | None = None
) -> Iterator[tuple[int, First | None]]:
    """Read each query's first ask, or these ones': None if its endpoint answered another first."""
    wanted = sa.true() if keys is None else latest.c.query_key.in_(keys)
    elsewhere = _answered_elsewhere(transaction, setup, wanted)
    columns = (latest.c[f"first_{name}"] for name in First._fields)
    own = sa.select(latest.c.query_key, *columns).where(latest.c.setup_id == setup.id, wanted)
    rows = transaction.execute(own.order_by(latest.c.query_key))
    verdicts = {each.value: each for each in Verdict}  # Calling the enum takes ten times as long.
    for key, run, position, at, verdict, hit, erred, grades in chain.from_iterable(
        rows.partitions(_ROWS_PER_FETCH)
    ):
        # It has none if a run from outside spent it, beside a daemon.
        is_first = run is not None and elsewhere.pop(key, run) >= run
        facts = hit, erred, read_grades(grades)
        yield key, First(run, position, at, verdicts[verdict], *facts) if is_first else None
    yield from ((key, None) for key in elsewhere)


def read_askers(transaction: Transaction, audit_id: int) -> frozenset[tuple[object, ...]]:
    """Read whom each of the audit's setups asks, on which its first asks depend."""
    own = sa.select(*setups.c["id", "endpoint", "asking"]).filter_by(audit_id=audit_id)
    return frozenset(map(tuple, transaction.execute(own)))


def _answered_elsewhere(
    transaction: Transaction, setup: Setup, wanted: sa.ColumnElement[bool]
) -> dict[int, int]:
    """Return the run in which this endpoint first answered each query under another setup.

    A new setup that asks the same endpoint finds the target's cache as warm as it was.
    """
    endpoint = transaction.scalar(sa.select(setups.c.endpoint).filter_by(id=setup.id))
    others = sa.select(setups.c.id).filter_by(audit_id=setup.audit_id)
    others = others.where(setups.c.id != setup.id)
    if endpoint:
        others = others.where(setups.c.endpoint.is_(None) | (setups.c.endpoint == endpoint))
    if not (ids := transaction.scalars(others).all()):
        return {}
    rows = transaction.execute(
        sa.select(latest.c.query_key, sa.func.min(latest.c.first_run_id))
        .where(latest.c.setup_id.in_(ids), latest.c.first_verdict != Verdict.ERROR, wanted)
        .group_by(latest.c.query_key)
    )
    return dict(rows.all())
