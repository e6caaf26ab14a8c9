"""Chooses the contracts that an imported audit starts with."""

from collections import Counter
from typing import NamedTuple

from auditor.contracts.contract import DEFAULT_MIN_QUERIES
from auditor.contracts.rates import CORRECT_RATE, FALSIFICATION_RATE, rate_of
from auditor.model import Slice
from auditor.onboarding.promptfoo.demands import Carried
from auditor.onboarding.text import Tree
from auditor.onboarding.thresholds import MOST_FAILING
from auditor.replay.audit import Audit
from auditor.settings.audits import ContractSettings


class Contracts(NamedTuple):
    by_rate: Tree
    too_small: dict[str, tuple[int, int]]
    """For each rate that has too few rows ever to hold: those it has, and those it needs."""
    lowered: dict[str, int]
    """For each rate that has fewer rows than the usual `min_queries`: its own."""


def choose_contracts(audit: Audit, tests: list[Carried]) -> Contracts:
    """Bound only the rates that count failed assertions. `audit` has the slices to consider.

    So none is on declining, which a test may well expect, and `equals` is left to its check.
    """
    bounds: Tree = {rate_of(each.name): {"max": MOST_FAILING} for each in audit.checks}
    if any(each.should_decline for each in tests):
        bounds[FALSIFICATION_RATE] = {"max": MOST_FAILING}
    if any(each.meant and not each.should_decline for each in tests):
        bounds[CORRECT_RATE] = {"min": 1 - MOST_FAILING}
    found = Contracts({}, {}, {})
    for rate, bound in bounds.items():
        sizes = audit.counted(rate)
        if not (rows := sizes.pop(None, 0)):
            continue
        # With the usual minimum, a small suite could fail whole and still be undecided.
        whole = bound
        if rows < DEFAULT_MIN_QUERIES:
            whole, found.lowered[rate] = bound | {"min_queries": rows}, rows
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
