"""Each query's first ask: its first trial that got a reply, which `latest` keeps for good."""

from collections.abc import Iterator
from typing import NamedTuple

import sqlalchemy as sa

from auditor.model import Grades, Outcome, Place, Query, Verdict
from auditor.store.audits import Setup
from auditor.store.database import Transaction
from auditor.store.findings import read_grades
from auditor.store.schema import latest, setups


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


def read_firsts(transaction: Transaction, setup: Setup) -> Iterator[tuple[int, First | None]]:
    """Read each query's first ask by its key: None if its endpoint answered another setup first."""
    elsewhere = _answered_elsewhere(transaction, setup)
    columns = (latest.c[f"first_{name}"] for name in First._fields)
    rows = transaction.execute(sa.select(latest.c.query_key, *columns).filter_by(setup_id=setup.id))
    for key, run, position, at, verdict, hit, erred, grades in rows:
        # It has none if a run from outside spent it, beside a daemon.
        is_first = run is not None and elsewhere.pop(key, run) >= run
        facts = hit, erred, read_grades(grades)
        yield key, First(run, position, at, Verdict(verdict), *facts) if is_first else None
    yield from ((key, None) for key in elsewhere)


def _answered_elsewhere(transaction: Transaction, setup: Setup) -> dict[int, int]:
    """Return the run in which this endpoint first answered each query under another setup.

    A new setup that asks the same endpoint finds the target's cache as warm as it was.
    """
    endpoint = transaction.scalar(sa.select(setups.c.endpoint).filter_by(id=setup.id))
    others = sa.select(setups.c.id).filter_by(audit_id=setup.audit_id)
    others = others.where(setups.c.id != setup.id)
    if endpoint:
        others = others.where(setups.c.endpoint.is_(None) | (setups.c.endpoint == endpoint))
    rows = transaction.execute(
        sa.select(latest.c.query_key, sa.func.min(latest.c.first_run_id))
        .where(latest.c.setup_id.in_(others), latest.c.first_verdict != Verdict.ERROR)
        .group_by(latest.c.query_key)
    )
    return dict(rows.all())
