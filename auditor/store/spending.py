"""What each audit has sent today, so that its limits hold across runs and processes."""

from typing import NamedTuple

import sqlalchemy as sa

from auditor.settings.units import DAY_S
from auditor.store.database import Transaction
from auditor.store.schema import spending


class Spending(NamedTuple):
    day: int = 0
    """Since 1970, in UTC."""
    requests: int = 0
    tokens: int = 0
    target_asked_at: float = 0
    judge_asked_at: float = 0

    def on_day_of(self, now: float) -> "Spending":
        day = int(now // DAY_S)
        return self if day == self.day else self._replace(day=day, requests=0, tokens=0)


def read_spending(transaction: Transaction, audit_id: int) -> Spending:
    own = sa.select(*spending.c[Spending._fields]).filter_by(audit_id=audit_id)
    return Spending(*transaction.execute(own).first() or ())


def save_spending(transaction: Transaction, audit_id: int, spent: Spending) -> None:
    values = spent._asdict()
    if not transaction.execute(spending.update().filter_by(audit_id=audit_id), values).rowcount:
        transaction.execute(spending.insert(), values | {"audit_id": audit_id})
