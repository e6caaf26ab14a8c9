"""Works out an audit's rates and states, which every report shows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from auditor.contracts.blindness import BlindCause, Blindness
from auditor.contracts.confidence import ConfidenceCode
from auditor.contracts.contract import DEFAULT_LEVEL, DEFAULT_PRIOR, Contract, State
from auditor.contracts.first_asks import FirstAsks
from auditor.contracts.marking import Figure, Reviewed
from auditor.contracts.must_pass import RowStanding
from auditor.contracts.rates import ERROR_RATE, Count, check_of, is_graded
from auditor.model import Incident, RunSummary, Scope, Topic
from auditor.stats.intervals import Estimate, estimate

_OVERDUE = Blindness(
    BlindCause.NOT_ASKED,
    "No run has ended for three periods of the schedule. Is `auditor serve` running?",
)
_NOTHING_MEASURED = (
    "Nothing was measured: no answer got a clear verdict, or passed or failed a check."
)
_ADD = "Give the rows references, or add `checks`, which need none."
_LOOK = "`auditor probe` shows what the checks make of an answer."


@dataclass(frozen=True)
class RateStanding:
    count: Count
    level: float
    estimate: Estimate | None
    corrected: Figure | None = None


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
    marks_wanted: int | None = None
    """About how many more marks would decide it. 0 if no number would."""

    @property
    def is_corrected(self) -> bool:
        return self.contract.follows_marks(self.measured.count)

    @property
    def deciding(self) -> Estimate | None:
        """The rate and the interval from which its state follows."""
        return deciding(self.measured.count, self.contract)


class ReserveStanding(NamedTuple):
    """How much of the hold-out's reserve is left, and what the last check that spent some found."""

    remaining: int
    last_check: Mapping[str, Any] | None = None
    """As JSON shows it."""
    note: str = ""


class Traffic(NamedTuple):
    """What a live audit's window holds."""

    answers: int = 0
    counted: int = 0
    """One for each session."""
    with_feedback: int = 0
    """Of those counted."""
    last_answer_at: float | None = None
    marks: int = 0
    marked_wrong: int = 0
    notes: Sequence[str] = ()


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
    stale: int = 0
    """How many answers in the window still have another judge's verdict."""
    first_asks: FirstAsks = field(default_factory=FirstAsks)
    confidence: ConfidenceCode = field(default_factory=ConfidenceCode)
    reserve: ReserveStanding | None = None
    must_pass: Sequence[RowStanding] = ()
    traffic: Traffic | None = None
    """Only a live audit has it."""

    @property
    def shown_rates(self) -> dict[str, RateStanding]:
        """The rates that reports show: those that counted something, or have a contract."""
        contracted = {each.contract.rate for each in self.contracts}
        return {r: each for r, each in self.rates.items() if each.count.n or r in contracted}

    def is_paging(self, about: Topic | Scope) -> bool:
        return any(about in (each.topic, each.topic.scope) for each in self.incidents)


def stand(
    name: str,
    contracts: Sequence[Contract],
    counts: Mapping[Scope, Count],
    blindness: Callable[[Contract | None], Blindness | None],
    marks_wanted: Mapping[Scope, int | None] | None = None,
    *,
    overdue: bool = False,
    decisions: Mapping[Scope, tuple[State, str]] | None = None,
    must_pass: Sequence[RowStanding] = (),
) -> Standing:
    """Give each contract its state, and the audit the worst of them.

    `counts` has each rate of the whole audit, and each contract's slice. `decisions`, such as a
    sequential test's, stand in for what the counts' intervals say.
    """

    def decide(contract: Contract) -> ContractStanding:
        counted = counts[contract.scope]
        state, reason = (decisions or {}).get(contract.scope) or contract.decide(counted)
        blind = _OVERDUE if overdue else blindness(contract)
        # Errors are what that contract measures: enough of them breach it, however a run ended.
        if contract.rate == ERROR_RATE and state is State.BREACHED and not overdue:
            blind = None
        wanted = (marks_wanted or {}).get(contract.scope)
        if blind:
            state, reason = State.BLIND, blind.reason
        elif state is State.UNDECIDED and wanted is not None:
            reason += " " + _what_would_settle(wanted, counted)
        chance = contract.breach_probability(counted)
        measured = measure(counted, contract)
        return ContractStanding(contract, state, reason, chance, measured, blind, None, wanted)

    standings = [decide(contract) for contract in contracts]
    # A rate takes the level and the prior of its contract on the whole, else of its slices.
    by_rate = {each.rate: each for each in sorted(contracts, key=lambda each: not each.slice)}
    rates = {s.rate: measure(each, by_rate.get(s.rate)) for s, each in counts.items() if not s.by}
    if standings:
        breached = (each for each in standings if each.state is State.BREACHED)
        first = min(standings, key=lambda each: each.state.rank)
        worst = max(breached, key=lambda each: each.breach_probability or 0, default=first)
        state, reason = worst.state, worst.reason
        if worst.contract.slice and state is not State.BLIND:
            reason = f"{worst.contract.scope}: {reason}"
    elif blind := _OVERDUE if overdue else blindness(None):
        state, reason = State.BLIND, blind.reason
    elif must_pass:
        state, reason = State.HOLDING, "Every must-pass row passes, and no contract is set."
    elif rates[ERROR_RATE].count.n == 0:
        state, reason = State.BLIND, "No trials yet: `auditor coverage` makes some."
    elif all(each.count.n == each.count.unsure for r, each in rates.items() if is_graded(r)):
        is_checked = any(map(check_of, rates))
        state, reason = State.UNDECIDED, f"{_NOTHING_MEASURED} {_LOOK if is_checked else _ADD}"
    else:
        state, reason = State.HOLDING, "No contract is set, so there is nothing to breach."
    row = min(must_pass, key=lambda each: each.state.rank, default=None)
    if row and row.state.rank < state.rank and not overdue:
        others = sum(each.state is row.state for each in must_pass) - 1
        state, reason = row.state, f"The must-pass row {row.name} {row.reason}"
        reason += f", and {others:,} more are {row.state}." if others else "."
    return Standing(name, state, reason, rates, standings, overdue, must_pass=must_pass)


def _what_would_settle(marks: int, count: Count) -> str:
    if not marks:
        return "It is so near its threshold that it may take more queries, and not only marks."
    llm = ", or an `llm` judge with `ask: unsure`" if count.unsure else ""
    return f"About {marks:,} more marks should settle it{llm}."


def measure(count: Count, contract: Contract | None) -> RateStanding:
    level, prior = (contract.level, contract.prior) if contract else (DEFAULT_LEVEL, DEFAULT_PRIOR)
    corrected = None
    if found := count.corrected:
        corrected = Figure(found.k / count.n, found.interval(count.n, level, prior), level)
    return RateStanding(
        count, level, estimate(count.k, count.n, level=level, prior=prior), corrected
    )


def deciding(count: Count, contract: Contract) -> Estimate | None:
    """Estimate a rate as its contract does: corrected, or with room for the unsure answers."""
    found = estimate(count.k, count.n, level=contract.level, prior=contract.prior)
    if found and count.corrected and contract.follows_marks(count):
        found = found._replace(rate=count.corrected.k / count.n)
    return found and found._replace(credible=contract.interval(count))
