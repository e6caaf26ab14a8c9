"""Chooses the contracts that an imported audit starts with."""

from collections import Counter
from typing import NamedTuple

from auditor.contracts.contract import DEFAULT_MIN_QUERIES
from auditor.contracts.rates import rate_of
from auditor.model import Query, Slice
from auditor.onboarding.text import Tree
from auditor.onboarding.thresholds import first_contracts
from auditor.replay.audit import Audit
from auditor.settings.audits import ContractSettings

_MOST_FAILING = 0.05


class Contracts(NamedTuple):
    by_rate: Tree
    too_small: dict[str, tuple[int, int]]
    """For each rate that has too few rows ever to hold: those it has, and those it needs."""


def choose_contracts(audit: Audit) -> Contracts:
    """Bound the rate of each check, and the usual ones. `audit` has the slices to be considered."""
    queries: list[Query] = [*audit.holdout.queries]
    if not queries:
        return Contracts({}, {})
    is_judged = any(each.references or not each.answerable for each in queries)
    # Where checks alone decide, a test may well expect the target to decline.
    is_usual = is_judged or not audit.checks
    bounds = first_contracts(queries, references=is_judged)[0] if is_usual else {}
    bounds |= {rate_of(each.name): {"max": _MOST_FAILING} for each in audit.checks}
    found = Contracts({}, {})
    for rate, bound in bounds.items():
        sizes = audit.counted(rate)
        if not (rows := sizes.pop(None, 0)):
            continue
        # With the usual minimum, a small suite could fail whole and still be undecided.
        whole = bound | ({"min_queries": rows} if rows < DEFAULT_MIN_QUERIES else {})
        if rows < (needed := _needed(rate, whole)):
            found.too_small[rate] = rows, needed
        by = _large_slices(rate, bound, sizes)
        found.by_rate[rate] = [whole, bound | {"by": by}] if by else whole
    return found


def _large_slices(rate: str, bound: Tree, sizes: Counter[Slice | None]) -> str | None:
    """Name the slices' column if each could hold. A small one would leave the audit undecided."""
    parts = [*filter(None, sizes)]
    is_enough = len(parts) > 1 and min(sizes.values()) >= _needed(rate, bound, len(parts))
    return parts[0].column if is_enough else None


def _needed(rate: str, terms: Tree, among: int = 1) -> int:
    return ContractSettings(**terms).on(rate, among=among).queries_needed()
