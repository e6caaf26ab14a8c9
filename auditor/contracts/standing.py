"""An audit's rates and states: what every report shows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from auditor.contracts.blindness import Latest, why_blind
from auditor.contracts.confidence import ConfidenceCode
from auditor.contracts.contract import DEFAULT_LEVEL, DEFAULT_PRIOR, Contract, State
from auditor.contracts.first_asks import FirstAsks
from auditor.contracts.rates import NO_TRIALS, Count, Rate
from auditor.contracts.reviews import Reviewed
from auditor.model import Incident, RunSummary, Scope
from auditor.stats.intervals import Estimate, estimate
from auditor.studies.memorization.gap import ReserveStanding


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
    since: float | None = None
    """When its rate last changed, if that leaves older trials of the window out of its count."""


@dataclass(frozen=True)
class Standing:
    name: str
    state: State
    reason: str
    rates: Mapping[Rate, RateStanding]
    contracts: Sequence[ContractStanding]
    last_run: RunSummary | None
    overdue: bool = False
    incidents: Sequence[Incident] = ()
    paused_until: float | None = None
    reviewed: Reviewed | None = None
    first_asks: FirstAsks = field(default_factory=FirstAsks)
    confidence: ConfidenceCode = field(default_factory=ConfidenceCode)
    reserve: ReserveStanding | None = None

    def is_paging(self, scope: Scope) -> bool:
        return any(incident.scope == scope for incident in self.incidents)


def stand(
    name: str,
    contracts: Sequence[Contract],
    counts: Mapping[Scope, Count],
    last_run: RunSummary | None,
    latest: Latest,
    *,
    max_errors: float,
    overdue: bool = False,
    decisions: Mapping[Scope, tuple[State, str]] | None = None,
    cut_at: Mapping[Scope, float | None] | None = None,
) -> Standing:
    """`counts` is for each rate, and for each contract's slice; one that is absent is 0 of 0.

    `decisions`, from a sequential test, stand in for what the counts' intervals say.
    """

    def blindness(contract: Contract | None) -> str | None:
        if overdue:
            return "No run has ended for three periods of the schedule. Is `auditor serve` running?"
        return why_blind(last_run, latest, contract, max_errors=max_errors)

    def decide(contract: Contract) -> ContractStanding:
        counted = counts.get(contract.scope, NO_TRIALS)
        state, reason = decisions[contract.scope] if decisions else contract.decide(counted)
        # Errors are what that contract measures: enough of them breach it, however a run ended.
        proved = contract.rate is Rate.ERROR and state is State.BREACHED and not overdue
        if not proved and (blind := blindness(contract)):
            state, reason = State.BLIND, blind
        chance = contract.breach_probability(counted)
        since = cut_at.get(contract.scope) if cut_at else None
        return ContractStanding(contract, state, reason, chance, measure(counted, contract), since)

    standings = [decide(contract) for contract in contracts]
    # A rate takes the level and the prior of its contract on the whole, else of its slices.
    by_rate = {each.rate: each for each in sorted(contracts, key=lambda each: not each.slice)}
    rates = {rate: measure(counts.get(Scope(rate), NO_TRIALS), by_rate.get(rate)) for rate in Rate}
    if standings:
        worst = min(standings, key=lambda standing: standing.state.rank)
        state, reason = worst.state, worst.reason
        if worst.contract.slice and state is not State.BLIND:
            reason = f"{worst.contract.scope}: {reason}"
    elif blind := blindness(None):
        state, reason = State.BLIND, blind
    elif rates[Rate.ERROR].count.n == 0:
        state, reason = State.BLIND, "No trials yet: `auditor coverage` makes some."
    else:
        state, reason = State.HOLDING, "No contract is set, so there is nothing to breach."
    return Standing(name, state, reason, rates, standings, last_run, overdue)


def measure(count: Count, contract: Contract | None) -> RateStanding:
    level, prior = (contract.level, contract.prior) if contract else (DEFAULT_LEVEL, DEFAULT_PRIOR)
    return RateStanding(count, level, estimate(count.k, count.n, level=level, prior=prior))
