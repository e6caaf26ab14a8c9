"""A plan, for people at a terminal and as JSON."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rich.text import Text

from auditor.contracts.contract import DEFAULT_LEVEL, State
from auditor.printable import one_line, printable
from auditor.report.data import Json
from auditor.report.printer import Printer
from auditor.settings.schedule import Cron
from auditor.settings.units import DAY_S
from auditor.stats.percent import percent, setting_percent
from auditor.studies.plan.delay import ENOUGH_REPEATS, Delay
from auditor.studies.plan.planning import ContractPlan, Paging, Plan
from auditor.studies.plan.sizing import MOST_QUERIES

_SURE_ENOUGH = 0.9
_UNITS = (("y", 365 * DAY_S), ("d", DAY_S), ("h", 3600), ("min", 60))
_ASSUMPTIONS = (
    "Assumes that answers vary independently between asks, that none is an error, and that a "
    "regression starts just after a run, with the window full."
)


class PlanPrinter(Printer):
    def plans(self, plans: Sequence[Plan]) -> None:
        for plan in plans:
            self._plan(plan)
        self.wrapped(_ASSUMPTIONS, "", "dim")

    def _plan(self, plan: Plan) -> None:
        size = f"{plan.queries:,} queries, " if plan.queries else ""
        schedule = f"{size}{plan.run_size:,} a run, {plan.settings.schedule}"
        self.line(Text.assemble((plan.name or "Plan", "bold"), ": ", printable(schedule)))
        if isinstance(plan.settings.slots, Cron):
            period = _duration(plan.settings.mean_period_s)
            self.line(f"  Times take runs to be {period} apart, the mean.")
        if not plan.contracts:
            self.wrapped("No contract is set, so there is nothing to prove or to page for.", "  ")
        for each in plan.contracts:
            self.line("")
            self.wrapped(_title(plan, each), "  ", "bold")
            self._sizing(plan, each)
            self.line("")
            if each.paging:
                self._paging(plan, each.paging)
            else:
                self.wrapped("Give --queries to see how long it takes to page.", "    ")
        self.line("")

    def _sizing(self, plan: Plan, each: ContractPlan) -> None:
        sizing, power = each.sizing, setting_percent(each.sizing.power)
        self.wrapped(_expectation(each), "    ")
        if sizing.state is not State.UNDECIDED:
            for queries, meaning in (
                (sizing.on_average, "if the count comes out as expected"),
                (sizing.with_power, f"or more, for a chance of at least {power}"),
            ):
                figure = f"{queries:,}" if queries else f"over {MOST_QUERIES:,}"
                self.wrapped(meaning, f"    {figure:>9}  ")
        if each.paging and not plan.size_is_suggested:
            chances, counted = each.paging.chances, each.paging.holdout.counted
            state = State.BREACHED if sizing.state is State.BREACHED else State.HOLDING
            outcome = "show the breach" if state is State.BREACHED else "prove it"
            self.wrapped(
                f"that this {'slice' if each.contract.slice else 'hold-out'} has: "
                f"the chance that they {outcome} is {_chance(chances[state])}",
                f"    {counted:>9,}  ",
                "green" if state is State.HOLDING and chances[state] >= sizing.power else "yellow",
            )
            if (usual := each.paging.holdout.usual_in_window) < counted:
                short = f"The schedule asks only {usual:,} of them in one `window`."
                self.wrapped(short, "    ", "yellow")

    def _paging(self, plan: Plan, paging: Paging) -> None:
        size = f", with {plan.queries:,} queries" if plan.size_is_suggested else ""
        start = _short(paging.healthy_rate)
        self.wrapped(f"Time to page if {start} becomes worse{size}:", "    ")
        simulated = [delay for delay in paging.delays if delay.runs]
        if simulated:
            self.line(_row("rate", "", ["median", "mean", "90th percentile"], "repeats"), "dim")
        for delay in simulated:
            spans = _summary(plan, delay).values()
            times = [_duration(span["seconds"]) if span else "-" for span in spans]
            self.line(_row(_short(delay.rate), "time", times, f"{len(delay.runs):,}"), "bold")
            for unit in ("runs", "trials") if any(spans) else ():
                self.line(_row("", unit, [_rounded(span[unit]) if span else "-" for span in spans]))
            if caveats := " ".join(_caveats(plan, delay)):
                self.wrapped(caveats, " " * 15, "yellow")
        for why_not, group in groupby(paging.delays, lambda delay: delay.why_not):
            if why_not:
                rates = ", ".join(_short(delay.rate) for delay in group)
                self.wrapped(f"At {rates}: {why_not[0].lower()}{why_not[1:]}", "      ", "yellow")


def plan_data(plan: Plan) -> Json:
    return {
        "name": plan.name,
        "queries": plan.queries,
        "sample": plan.run_size,
        "period_seconds": plan.settings.mean_period_s,
        "contracts": [_contract_data(plan, each) for each in plan.contracts],
    }


def _contract_data(plan: Plan, each: ContractPlan) -> Json:
    contract, sizing, paging = each.contract, each.sizing, each.paging
    return {
        "rate": contract.rate if plan.name else None,
        "slice": contract.scope.slice,
        "stands_for": each.stands_for,
        contract.bound: contract.threshold,
        "level": contract.level,
        "expected": {"rate": sizing.expected.rate, "source": sizing.expected.source},
        "shows": sizing.state,
        "power": sizing.power,
        "queries_needed": {
            "flawless": sizing.flawless,
            "on_average": sizing.on_average,
            "with_power": sizing.with_power,
        },
        "holdout": paging and {"counted": paging.holdout.counted, "chance": dict(paging.chances)},
        "healthy_rate": paging and paging.healthy_rate,
        "regressions": [_delay_data(plan, delay) for delay in paging.delays] if paging else [],
    }


def _delay_data(plan: Plan, delay: Delay) -> Json:
    return {
        "rate": delay.rate,
        **_summary(plan, delay),
        "mean_error": _spans(plan, delay.mean_error),
        "repeats": len(delay.runs),
        "unpaged": delay.unpaged,
        "horizon": _spans(plan, delay.horizon_runs or None),
        "chance_if_fixed": delay.chance_if_fixed,
        "note": delay.why_not or " ".join(_caveats(plan, delay)) or None,
    }


def _summary(plan: Plan, delay: Delay) -> dict[str, dict[str, float] | None]:
    figures = {"median": delay.quantile(0.5), "mean": delay.mean, "p90": delay.quantile(0.9)}
    return {name: _spans(plan, runs) for name, runs in figures.items()}


def _spans(plan: Plan, runs: float | None) -> dict[str, float] | None:
    """Express a number of runs in trials and in seconds too."""
    if runs is None:
        return None
    seconds = runs * plan.settings.mean_period_s
    return {"trials": runs * plan.run_size, "runs": runs, "seconds": seconds}


def _title(plan: Plan, each: ContractPlan) -> str:
    contract = each.contract
    title = str(contract) if plan.name else str(contract).replace(contract.rate, "A rate of")
    if contract.level != DEFAULT_LEVEL:
        title += f", at level {setting_percent(contract.level)}"
    if contract.slice:
        title += f": {one_line(contract.slice.value, 40)} ({each.stands_for} slice)"
    return title


def _expectation(each: ContractPlan) -> str:
    rate, source, count = each.sizing.expected
    shown = percent(rate, beside=each.contract.threshold) if count else setting_percent(rate)
    origin = f" (as measured: {count.k:,} of {count.n:,})" if count else ""
    origin = " (a default; set yours with --expect)" if source == "default" else origin
    if each.sizing.state is State.HOLDING:
        return f"Queries to prove it at a true rate of {shown}{origin}:"
    if each.sizing.state is State.BREACHED:
        return f"A true rate of {shown}{origin} breaks it. Queries to show the breach:"
    return (
        f"A true rate of {shown}{origin} is the threshold itself: no number of queries is likely "
        "to prove the contract, or a breach."
    )


def _caveats(plan: Plan, delay: Delay) -> Iterator[str]:
    if delay.unpaged:
        horizon = _duration(delay.horizon_runs * plan.settings.mean_period_s)
        yield (
            f"Slow, and may never page: {delay.unpaged:,} of {len(delay.runs):,} repeats had not "
            f"after {delay.horizon_runs:,} runs ({horizon})."
        )
    elif len(delay.runs) < ENOUGH_REPEATS:
        yield f"Rough: from {len(delay.runs):,} repeats. Raise --repeats."
    if delay.pages_when_healthy:
        yield "It also paged before the regression."
    if delay.chance_if_fixed is not None and delay.chance_if_fixed < _SURE_ENOUGH:
        yield (
            "If the same queries always fail, it may never page: a full window shows this rate "
            f"with a chance of {_chance(delay.chance_if_fixed)}."
        )


def _row(rate: str, unit: str, cells: list[str], repeats: str = "") -> str:
    median, mean, p90 = cells
    return f"    {rate:>9}  {unit:7}{median:>11} {mean:>11} {p90:>17} {repeats:>9}".rstrip()


def _rounded(amount: float) -> str:
    return f"{amount:,.{1 if amount < 10 else 0}f}".removesuffix(".0")


def _duration(seconds: float) -> str:
    name, size = next((unit for unit in _UNITS if seconds >= 2 * unit[1]), ("s", 1))
    return f"{_rounded(seconds / size)} {name}"


def _short(rate: float) -> str:
    """Write a rate as a percentage. A typed one keeps its digits; a measured one is rounded."""
    return setting_percent(rate) if round(rate, 8) == rate else percent(rate)


def _chance(chance: float) -> str:
    if 0 < chance < 0.01:
        return "under 1%"
    return "over 99%" if chance > 0.99 else f"{chance:.0%}"
