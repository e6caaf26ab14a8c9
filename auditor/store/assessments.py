"""What the monitor keeps from one assessment to the next, and what it looks up for a notice."""

from collections.abc import Mapping

import sqlalchemy as sa

from auditor.contracts.paging import Watch
from auditor.contracts.rates import Count
from auditor.model import Place, Scope
from auditor.store.audits import Setup, update_audit
from auditor.store.database import Transaction
from auditor.store.runs import Run
from auditor.store.schema import audits, runs, setups, trials, watches
from auditor.store.trend import save_trend, slice_key, stored_scope

_VERSIONS_WITHIN_RUNS = 100


def read_watches(transaction: Transaction, setup: Setup) -> dict[Scope, Watch]:
    rows = transaction.execute(sa.select(watches).filter_by(setup_id=setup.id))
    return {stored_scope(row.rate, row.slice): Watch.from_json(row.state) for row in rows}


def save(
    transaction: Transaction, run: Run, states: Mapping[Scope, Watch], counts: Mapping[Scope, Count]
) -> None:
    transaction.execute(watches.delete().filter_by(setup_id=run.setup.id))
    if states:
        transaction.execute(
            watches.insert().values(setup_id=run.setup.id),
            [
                {"rate": scope.rate, "slice": slice_key(scope.part), "state": watch.to_json()}
                for scope, watch in states.items()
            ],
        )
    save_trend(transaction, run, counts)


def forget_watches(transaction: Transaction, audit_id: int) -> None:
    own = sa.select(setups.c.id).filter_by(audit_id=audit_id)
    transaction.execute(watches.delete().where(watches.c.setup_id.in_(own)))


def read_blind_streak(transaction: Transaction, audit_id: int) -> int:
    return int(transaction.scalars(sa.select(audits.c.blind_streak).filter_by(id=audit_id)).one())


def save_blind_streak(transaction: Transaction, audit_id: int, streak: int) -> None:
    update_audit(transaction, audit_id, blind_streak=streak)


def asked_at(transaction: Transaction, place: Place) -> float | None:
    moment = sa.select(trials.c.asked_at).filter_by(run_id=place.run, position=place.position)
    return transaction.scalars(moment).first()


def recent_runs(transaction: Transaction, setup: Setup) -> list[tuple[float, str | None, str]]:
    """List when each recent run began, the version that it saw, and its kind, newest first."""
    rows = transaction.execute(
        sa.select(runs.c.started_at, runs.c.version, runs.c.kind)
        .where(runs.c.setup_id == setup.id, runs.c.ended_at.is_not(None))
        .order_by(runs.c.ended_at.desc())
        .limit(_VERSIONS_WITHIN_RUNS)
    )
    return [(started_at, version, kind) for started_at, version, kind in rows]
