"""Reads the first asks of the queries that a hold-out has now.

A first ask is a query's first trial that got a reply. Another URL, model, command or function
starts them afresh. Any other change of setup doesn't, as the cache stays warm, and the old setup's
first asks no longer count. A request that timed out may have filled the cache unseen.
"""

from collections.abc import Iterable, Mapping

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
    gone = ((key, first) for key, first in stored.items() if key not in queries)
    for key, run in answered_before_edit(transaction, setup, queries, gone).items():
        if not (first := found.get(key)) or is_spent(first, run):
            found[key] = None
    return found


def answered_before_edit(
    transaction: Transaction,
    setup: Setup,
    queries: Mapping[int, Query],
    gone: Iterable[tuple[int, First | None]],
) -> dict[int, int]:
    """Give, by each query's key, the first run that answered its text in a row that has gone."""
    runs = {
        key: first.run_id if first else 0
        for key, first in gone
        if not (first and first.verdict is Verdict.ERROR)
    }
    if not runs:
        return {}
    by_text: dict[str, int] = {}
    for key, text in read_sent(transaction, [setup.audit_id]):
        if key in runs:
            by_text[text] = min(runs[key], by_text.get(text, runs[key]))
    found = ((key, by_text.get(storable(query.text))) for key, query in queries.items())
    return {key: run for key, run in found if run is not None}


def is_spent(first: First, answered_in: int | None) -> bool:
    """Say whether a first ask came after the run, if any, that answered its text before an edit."""
    return answered_in is not None and first.run_id > answered_in
