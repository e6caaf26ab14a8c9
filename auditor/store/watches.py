"""What each scheduled run leaves behind: the paging rules' state, and the window's counts."""

from collections.abc import Mapping

import sqlalchemy as sa

from auditor.contracts.paging import Watch
from auditor.contracts.rates import Count
from auditor.model import Scope
from auditor.store.audits import Setup
from auditor.store.database import Transaction
from auditor.store.runs import Run
from auditor.store.schema import history, setups, watches
from auditor.store.trend import save_trend, slice_key, stored_scope


def read_watches(transaction: Transaction, setup: Setup) -> dict[Scope, Watch]:
    rows = transaction.execute(sa.select(watches).filter_by(setup_id=setup.id))
    return {stored_scope(row.rate, row.slice): Watch.from_json(row.state) for row in rows}


def save_assessment(
    transaction: Transaction, run: Run, states: Mapping[Scope, Watch], counts: Mapping[Scope, Count]
) -> None:
    transaction.execute(watches.delete().filter_by(setup_id=run.setup.id))
    if states:
        transaction.execute(
            watches.insert().values(setup_id=run.setup.id),
            [_row(scope, state=watch.to_json()) for scope, watch in states.items()],
        )
    transaction.execute(
        history.insert().values(run_id=run.id),
        [_row(scope, k=count.k, n=count.n) for scope, count in counts.items()],
    )
    save_trend(transaction, run, counts)


def _row(scope: Scope, **values: object) -> dict[str, object]:
    return {"rate": scope.rate, "slice": slice_key(scope), **values}


def forget_watches(transaction: Transaction, audit_id: int) -> None:
    own = sa.select(setups.c.id).filter_by(audit_id=audit_id)
    transaction.execute(watches.delete().where(watches.c.setup_id.in_(own)))
