"""What the monitor keeps from one assessment to the next, and what it looks up for a notice."""

from collections.abc import Mapping

import sqlalchemy as sa

from auditor.contracts.rates import Count
from auditor.contracts.watch import Watch
from auditor.model import Place, Scope
from auditor.store.audits import Setup, update_audit
from auditor.store.database import Transaction
from auditor.store.runs import SCHEDULED, Run
from auditor.store.schema import answers, audits, runs, setups, trials, watches
from auditor.store.trend import save_trend, slice_key, stored_scope


def read_watches(transaction: Transaction, setup: Setup) -> dict[Scope, Watch]:
    rows = transaction.execute(sa.select(watches).filter_by(setup_id=setup.id))
    return {stored_scope(row.rate, row.slice): Watch.from_json(row.state) for row in rows}


def save(
    transaction: Transaction,
    run: Run,
    states: Mapping[Scope, Watch],
    memory: str,
    counts: Mapping[Scope, Count],
) -> None:
    update_audit(transaction, run.setup.audit_id, memory=memory)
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


def read_memory(transaction: Transaction, audit_id: int) -> str | None:
    return transaction.scalars(sa.select(audits.c.memory).filter_by(id=audit_id)).first()


def asked_at(transaction: Transaction, place: Place, audit_id: int = 0) -> float | None:
    """Return when a trial was asked, or when an audit's live answer came in."""
    moment = sa.select(trials.c.asked_at).filter_by(run_id=place.run, position=place.position)
    if not place.run:
        own = answers.c.audit_id == audit_id, answers.c.number == place.position
        moment = sa.select(answers.c.received_at).where(*own)
    return transaction.scalars(moment).first()


def began_at(transaction: Transaction, setup: Setup, latest_runs: int) -> float:
    """Return when the first of this many of the latest scheduled runs began."""
    own = sa.select(runs.c.started_at).filter_by(audit_id=setup.audit_id, kind=SCHEDULED)
    return float(transaction.scalars(own.order_by(runs.c.id.desc()).limit(latest_runs)).all()[-1])
