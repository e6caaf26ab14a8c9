"""Gives the sort keys that put audits and contracts worst first."""

import math

from auditor.contracts.contract import State
from auditor.contracts.standing import ContractStanding, Standing


def audit_order(standing: Standing) -> tuple[int, bool, int, float]:
    """Sort by state, and then the paging first. Only breaches are told apart any further."""
    rows = sum(row.state is State.BREACHED for row in standing.must_pass)
    breached = (each for each in standing.contracts if each.state is State.BREACHED)
    excess = max(map(_excess, breached), default=0)
    return standing.state.rank, not standing.incidents, -rows, -excess


def contract_order(held: ContractStanding) -> tuple[int, float]:
    """Sort by state. Among breaches, the furthest past its bound is first."""
    return held.state.rank, -_excess(held) if held.state is State.BREACHED else 0


def slice_order(held: ContractStanding) -> tuple[float, ...]:
    """Sort one contract's slices. Of those in no breach, the likeliest to be is first."""
    return *contract_order(held), -round(held.breach_probability or 0, 4), -_excess(held)


def _excess(held: ContractStanding) -> float:
    """Divide the share that goes against a contract by the share that it allows."""
    if not (estimate := held.deciding):
        return 0
    bad, allowed = estimate.rate, held.contract.threshold
    if held.contract.bound == "min":
        bad, allowed = 1 - bad, 1 - allowed
    return bad / allowed if allowed else math.inf
