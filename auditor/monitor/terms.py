"""Defines all that the monitor knows of an audit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from auditor.contracts.contract import DEFAULT_MIN_QUERIES, Contract
from auditor.contracts.paging import DEFAULT_BUDGET_TRIALS, Rule
from auditor.contracts.rates import ERROR_RATE, FAILURES
from auditor.settings.notifiers import NotifierSettings

MOST_FAILURES = 0.05


@dataclass(frozen=True, kw_only=True)
class Terms:
    """What an audit is held to, and whom it pages."""

    audit: str
    judge: str
    """Its type. Each has a usual share of unsure answers of its own."""
    rates: Sequence[str]
    checks: Mapping[str, str] = field(default_factory=dict)
    """Each check's version, by its rate."""
    must_pass: Mapping[int, str] = field(default_factory=dict)
    """Each must-pass row's name, by its key."""
    contracts: Mapping[Contract, Rule]
    """Each with the rule by which it pages."""
    failures: Mapping[Contract, Rule]
    """The limits on failures: one on the whole audit, and one on each slice."""
    warms_cache: bool
    """Replies flag a cache's hits, and asking may fill that cache."""
    guards_cache: bool
    """Replays that the cache answered are no evidence for the model behind it."""
    runs_per_pass: int
    max_errors: float
    blind_after: int
    notifiers: Sequence[NotifierSettings]
    has_pages: bool
    runbook: str | None
    labels: dict[str, str]
    is_live: bool = False

    def grader_of(self, rate: str) -> str:
        """Name the judge or the check that gives a rate's events."""
        return self.checks.get(rate, self.judge)


def limits_on_failures(contracts: Mapping[Contract, Rule], queries: int) -> dict[Contract, Rule]:
    """Hold the whole audit and each slice to the bound on errors that was written, or to 5%."""
    written = {c.slice: c for c in contracts if (c.rate, c.bound) == (ERROR_RATE, "max")}
    limits, fewest = {}, max(1, min(DEFAULT_MIN_QUERIES, queries))
    for part in dict.fromkeys([None, *(each.slice for each in contracts)]):
        most, budget = MOST_FAILURES, float(DEFAULT_BUDGET_TRIALS)
        if own := written.get(part) or written.get(None) or next(iter(written.values()), None):
            # That contract must trip no later, or the same errors would page twice.
            most, budget = own.threshold, max(budget, contracts[own].budget_trials or 0)
        limit = Contract(FAILURES, "max", most, min_queries=fewest, slice=part)
        limits[limit] = Rule(budget_trials=budget)
    return limits
