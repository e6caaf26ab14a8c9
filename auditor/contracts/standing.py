"""Works out an audit's rates and states, which every report shows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from auditor.contracts.blindness import BlindCause, Blindness
from auditor.contracts.confidence import ConfidenceCode
from auditor.contracts.contract import DEFAULT_LEVEL, DEFAULT_PRIOR, Contract, State
from auditor.contracts.first_asks import FirstAsks
from auditor.contracts.rates import ERROR_RATE, Count
from auditor.contracts.reviews import Reviewed
from auditor.model import Incident, RunSummary, Scope, Topic
from auditor.stats.intervals import Estimate, estimate

_OVERDUE = Blindness(
    BlindCause.NOT_ASKED,
    "No run has ended for three periods of the schedule. Is `auditor serve` running?",
)


@dataclass(frozen=True)
class RateStanding:
    count: Count
    level: float
    estimate: Estimate | None


@dataclass(frozen=True)
class ContractStanding:
    contract: Contract
    state: State
    reason: str
    breach_probability: float | None
    measured: RateStanding
    blindness: Blindness | None = None
    since: float | None = None
    """When the rate last changed, if that leaves older trials out of its count."""


class ReserveStanding(NamedTuple):
    """How much of the hold-out's reserve is left, and what the last check that spent some found."""

    remaining: int
    last_check: Mapping[str, Any] | None = None
    """As JSON shows it."""
    note: str = ""


@dataclass(frozen=True)
class Standing:
    name: str
    state: State
    reason: str
    rates: Mapping[str, RateStanding]
    contracts: Sequence[ContractStanding]
    overdue: bool = False
    last_run: RunSummary | None = None
    incidents: Sequence[Incident] = ()
    paused_until: float | None = None
    reviewed: Reviewed | None = None
    first_asks: FirstAsks = field(default_factory=FirstAsks)
    confidence: ConfidenceCode = field(default_factory=ConfidenceCode)
    reserve: ReserveStanding | None = None

    def is_paging(self, about: Topic | Scope) -> bool:
        return any(about in (each.topic, each.topic.scope) for each in self.incidents)


def stand(
    name: str,
    contracts: Sequence[Contract],
    counts: Mapping[Scope, Count],
    blindness: Callable[[Contract | None], Blindness | None],
    *,
    overdue: bool = False,
    decisions: Mapping[Scope, tuple[State, str]] | None = None,
) -> Standing:
    """Give each contract its state, and the audit the worst of them.

    `counts` has each rate of the whole audit, and each contract's slice. `decisions`, from a
    sequential test, stand in for what the counts' intervals say.
    """

    def decide(contract: Contract) -> ContractStanding:
        counted = counts[contract.scope]
        state, reason = decisions[contract.scope] if decisions else contract.decide(counted)
        blind = _OVERDUE if overdue else blindness(contract)
        # Errors are what that contract measures: enough of them breach it, however a run ended.
        if contract.rate == ERROR_RATE and state is State.BREACHED and not overdue:
            blind = None
        if blind:
            state, reason = State.BLIND, blind.reason
        chance = contract.breach_probability(counted)
        return ContractStanding(contract, state, reason, chance, measure(counted, contract), blind)

    standings = [decide(contract) for contract in contracts]
    # A rate takes the level and the prior of its contract on the whole, else of its slices.
    by_rate = {each.rate: each for each in sorted(contracts, key=lambda each: not each.slice)}
    rates = {s.rate: measure(each, by_rate.get(s.rate)) for s, each in counts.items() if not s.by}
    if standings:
        worst = min(standings, key=lambda standing: standing.state.rank)
        state, reason = worst.state, worst.reason
        if worst.contract.slice and state is not State.BLIND:
            reason = f"{worst.contract.scope}: {reason}"
    elif blind := _OVERDUE if overdue else blindness(None):
        state, reason = State.BLIND, blind.reason
    elif rates[ERROR_RATE].count.n == 0:
        state, reason = State.BLIND, "No trials yet: `auditor coverage` makes some."
    else:
        state, reason = State.HOLDING, "No contract is set, so there is nothing to breach."
    return Standing(name, state, reason, rates, standings, overdue)


def measure(count: Count, contract: Contract | None) -> RateStanding:
    level, prior = (contract.level, contract.prior) if contract else (DEFAULT_LEVEL, DEFAULT_PRIOR)
    return RateStanding(count, level, estimate(count.k, count.n, level=level, prior=prior))
