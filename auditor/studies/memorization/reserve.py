"""What an audit's standing says of its reserve, and of the last check that spent some of it."""

from auditor.contracts.standing import ReserveStanding
from auditor.printable import timestamp
from auditor.replay.audit import Audit
from auditor.replay.pool import Pool
from auditor.store.audits import StoredAudit, find_setup
from auditor.store.database import Transaction
from auditor.store.reserve import last_finding
from auditor.studies.memorization.gap import Gap
from auditor.studies.memorization.report import gap_data


def reserve_standing(
    transaction: Transaction, audit: Audit, stored: StoredAudit, remaining: int | None = None
) -> ReserveStanding:
    """Count the queries that are still reserved, unless given, and read the last finding."""
    if remaining is None:
        remaining = Pool(audit, transaction, stored.id).remaining
    note = f"Reserve: {remaining:,} queries have never been sent."
    setup = find_setup(transaction, stored.id, *audit.fingerprints)
    if not (found := setup and last_finding(transaction, setup, since=stored.reset_at or 0)):
        return ReserveStanding(remaining, None, note)
    exposed, reserved, others = found.counts
    gap = Gap(exposed, reserved, found.margin, found.level, others)
    ended_at = timestamp(found.ended_at)
    note += " On {} a check found {}. {}".format(ended_at[:10], *gap.decide())
    return ReserveStanding(remaining, gap_data(gap) | {"ended_at": ended_at}, note)
