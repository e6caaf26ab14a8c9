"""Chooses the contracts that a first config starts with."""

from collections.abc import Sequence

from auditor.model import Query
from auditor.onboarding.text import Tree

MOST_FAILING = 0.05
"""The bound that a check starts with."""
_MOST_WRONG = 0.05
_MOST_DECLINED = 0.25
_FEW_UNANSWERABLE = 0.1


def first_contracts(queries: Sequence[Query], *, references: bool) -> tuple[Tree, str | None]:
    """Return the contracts, and a sentence for the user if they are not the usual ones.

    Declining an unanswerable query counts toward `i_dont_know_rate`, so with many of them a
    flawless target would breach the usual bound.
    """
    share = sum(not query.answerable for query in queries) / max(1, len(queries))
    bound, reason = {"max": _MOST_DECLINED}, None
    if share > 1 - _FEW_UNANSWERABLE:
        bound = {"min": 1 - _MOST_DECLINED}
        reason = f"must be at least {bound['min']:.0%}"
    elif share > _FEW_UNANSWERABLE:
        bound = {"max": round(share + _MOST_DECLINED * (1 - share), 2)}
        reason = f"may be {bound['max']:.0%}: those, and {_MOST_DECLINED:.0%} of the rest"
    wrong = {"falsification_rate": {"max": _MOST_WRONG}} if references else {}
    note = reason and f"{share:.0%} of the queries are unanswerable, so i_dont_know_rate {reason}."
    return wrong | {"i_dont_know_rate": bound}, note
