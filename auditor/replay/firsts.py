"""Reads the first asks of the queries that a hold-out has now."""

from collections.abc import Mapping

from auditor.model import Query, Verdict
from auditor.store.audits import Setup
from auditor.store.database import Transaction
from auditor.store.first_asks import First, read_firsts
from auditor.store.reserve import read_sent
from auditor.store.text import storable


def first_asks_of(
    transaction: Transaction, setup: Setup, queries: Mapping[int, Query]
) -> dict[int, First | None]:
    """Give each asked query's first ask by its key, or None if that was spent and doesn't count.

    A row whose id or reference was edited has a new key, but the target has seen its text.
    """
    stored = dict(read_firsts(transaction, setup))
    found = {key: first for key, first in stored.items() if key in queries}
    gone = {
        key: first.run_id if first else 0
        for key, first in stored.items()
        if key not in queries and not (first and first.verdict is Verdict.ERROR)
    }
    if gone:
        sent = read_sent(transaction, [setup.audit_id])
        answered_in = {text: gone[key] for key, text in sent if key in gone}
        for key, query in queries.items():
            run, first = answered_in.get(storable(query.text)), found.get(key)
            if run is not None and not (first and first.run_id <= run):
                found[key] = None
    return found
