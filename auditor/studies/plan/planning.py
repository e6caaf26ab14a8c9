"""What it takes to prove an audit's contracts, and how soon its schedule would page."""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import groupby
from typing import Any, Literal, NamedTuple

from pydantic import ValidationError

from auditor.contracts.contract import Contract, State
from auditor.contracts.paging import Rule
from auditor.contracts.rates import FALSIFICATION_RATE, NO_TRIALS, Count
from auditor.contracts.standing import Standing
from auditor.errors import InputError
from auditor.replay.audit import Audit, paging_rule
from auditor.settings.audits import AuditSettings
from auditor.studies.plan.delay import Delay, time_to_page
from auditor.studies.plan.simulation import SimulatedHoldout
from auditor.studies.plan.sizing import Proof

MOST_SIMULATED_QUERIES = 10**6

_DEFAULT_SHARE_OF_BOUND = 0.4


class PlanOptions(NamedTuple):
    expect: float | None
    power: float
    regressions: Sequence[float]
    seed: int
    repeats: int | None = None
    rate: str | None = None


class Expected(NamedTuple):
    rate: float
    source: Literal["given", "measured", "default"]
    measured: Count | None = None


class Sizing(NamedTuple):
    """How many queries a contract takes: if none goes badly, on average, and with a power."""

    expected: Expected
    state: State
    """The state that enough queries would show: undecided, at the threshold itself."""
    flawless: int
    on_average: int | None
    power: float
    with_power: int | None


class Paging(NamedTuple):
    """How soon a contract would page, for each regression."""

    holdout: SimulatedHoldout
    rule: Rule
    healthy_rate: float
    chances: Mapping[State, float]
    """The chances of holding and of breached, with every query that counts asked once."""
    delays: Sequence[Delay]


class ContractPlan(NamedTuple):
    contract: Contract
    sizing: Sizing
    paging: Paging | None
    """None if there is no hold-out, and no size of one to suggest."""
    stands_for: Literal["smallest", "typical"] | None = None


class Plan(NamedTuple):
    name: str | None
    settings: AuditSettings
    queries: int | None
    contracts: Sequence[ContractPlan] = ()
    size_is_suggested: bool = False

    @property
    def run_size(self) -> int:
        return min(self.settings.sample, self.queries or self.settings.sample)


def plan_from_flags(flags: Mapping[str, Any], question: PlanOptions) -> Plan:
    """Plan one contract with no config. Without `queries`, take the size that has the power.

    The flags pass through the config's own model, for its defaults and its checks.
    """
    terms = dict(flags)
    queries = terms.pop("queries", None)
    audit = {"holdout": "none.csv", "target": {"type": "recorded", "answer": "none"}}
    if "sample" in terms:
        audit["sample"] = terms.pop("sample")
    if "every" in terms:
        audit["schedule"] = f"every {terms.pop('every')}"
    try:
        settings = AuditSettings.model_validate({**audit, "contracts": {FALSIFICATION_RATE: terms}})
    except ValidationError as error:
        problem = error.errors()[0]
        flag = str(problem["loc"][-1]).replace("schedule", "every").replace("_", "-")
        raise InputError(f"--{flag}: {problem['msg'].removeprefix('Value error, ')}.") from None
    contract = settings.contracts[FALSIFICATION_RATE][0].on(FALSIFICATION_RATE)
    sizing = _size(contract, _expected(contract, None, question), question.power)
    size = queries or sizing.with_power
    if not size or size > MOST_SIMULATED_QUERIES:
        return Plan(None, settings, None, [ContractPlan(contract, sizing, None)])
    plan = Plan(None, settings, size, size_is_suggested=not queries)
    paging = _page(plan, contract, _simulated(plan, size), sizing.expected.rate, question)
    return plan._replace(contracts=[ContractPlan(contract, sizing, paging)])


def plan_audit(audit: Audit, standing: Standing | None, question: PlanOptions) -> Plan:
    """Plan an audit's contracts. One that is `by` a column gets its smallest and typical slices."""
    plan, planned = Plan(audit.name, audit.settings, len(audit.holdout.queries)), []
    counted = cache(audit.counted)

    def holdout_of(contract: Contract) -> SimulatedHoldout:
        return _simulated(plan, counted(contract.rate)[contract.slice])

    wanted = (each for each in audit.contracts if question.rate in (None, each.rate))
    for _, group in groupby(wanted, str):
        by_size = sorted(group, key=lambda each: holdout_of(each).counted)
        smallest, typical = by_size[0], by_size[len(by_size) // 2]
        for contract in dict.fromkeys((smallest, typical)):
            sizing = _size(contract, _expected(contract, standing, question), question.power)
            paging = _page(plan, contract, holdout_of(contract), sizing.expected.rate, question)
            role: Literal["smallest", "typical"] = "smallest" if contract is smallest else "typical"
            planned.append(ContractPlan(contract, sizing, paging, role if contract.slice else None))
    return plan._replace(contracts=planned)


def _simulated(plan: Plan, counted: int) -> SimulatedHoldout:
    window_runs = math.ceil(plan.settings.window / plan.settings.mean_period_s)
    return SimulatedHoldout(plan.queries or counted, plan.run_size, counted, window_runs)


def _expected(contract: Contract, standing: Standing | None, question: PlanOptions) -> Expected:
    """Choose the true rate to plan for: the one given, else that measured, else a default."""
    if question.expect is not None:
        return Expected(question.expect, "given")
    count = NO_TRIALS
    if standing:
        count = next(c.measured.count for c in standing.contracts if c.contract == contract)
        if contract.slice and count.n < contract.min_queries:
            count = standing.rates[contract.rate].count
    if count.n:
        return Expected(count.k / count.n, "measured", count)
    return Expected(_default_rate(contract), "default")


def _size(contract: Contract, expected: Expected, power: float) -> Sizing:
    flawless = contract.queries_needed()
    if expected.rate == contract.threshold:
        return Sizing(expected, State.UNDECIDED, flawless, None, power, None)
    state = State.HOLDING if contract.allows(expected.rate) else State.BREACHED
    proof = Proof(contract, state, expected.rate)
    on_average, with_power = proof.queries_on_average(), proof.queries_for(power)
    return Sizing(expected, state, flawless, on_average, power, with_power)


def _page(
    plan: Plan, contract: Contract, holdout: SimulatedHoldout, expected: float, asked: PlanOptions
) -> Paging:
    rule = paging_rule(plan.settings, plan.run_size, contract)
    is_healthy = contract.allows(expected) and expected != contract.threshold
    before = expected if is_healthy else _default_rate(contract)
    delays = [
        time_to_page(
            contract,
            rule,
            holdout,
            before=before,
            after=after,
            seed=asked.seed,
            repeats=asked.repeats,
        )
        for after in dict.fromkeys(asked.regressions or _default_regressions(contract))
    ]
    chances = {
        state: Proof(contract, state, expected).chance(holdout.counted)
        for state in (State.HOLDING, State.BREACHED)
    }
    return Paging(holdout, rule, before, chances, delays)


def _mirrored(contract: Contract, share: float) -> float:
    """Turn a rate into the share of trials that go badly, or the other way round."""
    return round(share if contract.bound == "max" else 1 - share, 15)


def _default_rate(contract: Contract) -> float:
    return _mirrored(contract, _DEFAULT_SHARE_OF_BOUND * _mirrored(contract, contract.threshold))


def _default_regressions(contract: Contract) -> list[float]:
    allowed = _mirrored(contract, contract.threshold)
    if allowed < 0.25:
        shares = [allowed * times for times in (1.5, 2, 4)]
    else:
        shares = [allowed + (1 - allowed) * part for part in (0.1, 0.2, 0.6)]
    return [_mirrored(contract, share) for share in shares]
