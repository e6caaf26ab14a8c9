"""Whether B is worse than A. No I/O: docs/compare.md gives the rules in order."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from auditor.audit.changes.pairing import Difference, Pairing, differ, differ_in_rates, pair
from auditor.audit.changes.sides import Side
from auditor.contracts.blindness import why_blind
from auditor.contracts.contract import DEFAULT_MIN_QUERIES, Contract
from auditor.contracts.rates import JUDGED_RATES, Rate, Unseen, count_declines, observe
from auditor.model import Outcome, RunStatus, RunSummary, Verdict
from auditor.stats.percent import setting_percent


class Result(StrEnum):
    BETTER = "better"
    NOT_WORSE = "not_worse"
    WORSE = "worse"
    UNDECIDED = "undecided"
    BLIND = "blind"


@dataclass(frozen=True)
class Comparison:
    a: Side
    b: Side
    chosen: Rate | None
    """With none, falsification_rate is judged, and correct_rate must not fall either."""
    level: float
    margin: float | None = None

    @property
    def rate(self) -> Rate:
        return self.chosen or Rate.FALSIFICATION

    @cached_property
    def pairing(self) -> Pairing:
        return pair(self.a.trials, self.b.trials)

    @cached_property
    def rates(self) -> Mapping[Rate, Difference]:
        contracts = [*self.b.contracts, *self.a.contracts]
        return differ_in_rates(self.pairing.pairs, contracts, self.level)

    @cached_property
    def failures(self) -> Difference:
        """The errors and judge failures that kept pairs out of the rate."""

        def failed(outcome: Outcome) -> bool:
            return observe(self.rate, outcome) is Unseen.FAILED

        return differ(self.pairing.pairs, failed, self.level, bad=True)

    @property
    def dropped(self) -> int:
        return self.failures.k_a + len(self.failures.worse)

    @cached_property
    def decision(self) -> tuple[Result, Rate, str]:
        """With the rate that decided, and the reason in plain words."""
        rate, found = self.rate, self.rates[self.rate]
        for name, side in (("B", self.b), ("A", self.a)):
            if why := _why_blind(side, rate, is_candidate=side is self.b):
                return Result.BLIND, rate, f"{name} can't be judged. {why}"
        for each in [rate] if self.chosen else JUDGED_RATES:
            if self._is_harm(self.rates[each]):
                said = f"B is significantly worse than A on {each}."
                if each is not rate:
                    said += f" Unlike {rate}, that counts declining against it."
                return Result.WORSE, each, said
        if why := self._why_undecided():
            return Result.UNDECIDED, rate, why
        if found.is_significant and not found.is_worse:
            return Result.BETTER, rate, f"B is significantly better than A on {rate}."
        if self.margin is None:
            return Result.NOT_WORSE, rate, f"B is not significantly worse than A on {rate}."
        said = "B is worse than A" if found.is_worse else "Any worsening"
        within = f"{', but' if found.is_worse else ' is'} within the margin of"
        return Result.NOT_WORSE, rate, f"{said} on {rate}{within} {setting_percent(self.margin)}."

    def _is_harm(self, found: Difference) -> bool:
        return found.is_worse and (self.margin is None or found.most_harm > self.margin)

    def _why_undecided(self) -> str | None:
        found, failures = self.rates[self.rate], self.failures
        if found.pairs < DEFAULT_MIN_QUERIES:
            return (
                f"Too few pairs: {found.pairs:,} count toward {self.rate}, and it takes "
                f"{DEFAULT_MIN_QUERIES}. Ask both sides the same queries: the whole hold-out, or "
                "`coverage --sample` with one `--seed`."
            )
        if self.margin is not None and found.most_harm > self.margin:
            return (
                f"Too close to call: B may be worse by more than the margin of "
                f"{setting_percent(self.margin)}. More queries would narrow the interval."
            )

        def at_worst(outcome: Outcome) -> bool | Unseen:
            seen = observe(self.rate, outcome)
            return found.event_is_bad if seen is Unseen.FAILED else seen

        worst = differ(self.pairing.pairs, at_worst, self.level, bad=found.event_is_bad)
        past_margin = self.margin is not None and worst.most_harm > self.margin
        if self._is_harm(failures) or self._is_harm(worst) or past_margin:
            return (
                f"Too many errors: {failures.k_b:,} paired queries failed in B and "
                f"{failures.k_a:,} in A, which may hide a worsening."
            )
        return None


def _why_blind(side: Side, rate: Rate, *, is_candidate: bool) -> str | None:
    """By the rules for a run, as if the side were one."""
    run = side.run
    stopped = run is not None and run.status == RunStatus.STOPPED
    if not (side.trials or stopped):
        return "It has no trials. `auditor coverage` makes some."

    def failed(outcome: Outcome) -> bool:
        return outcome.verdict is Verdict.ERROR or observe(rate, outcome) is Unseen.FAILED

    declined, answerable, _ = count_declines(side.tally)
    summary = RunSummary(
        RunStatus.STOPPED if stopped else RunStatus.FINISHED,
        ended_at=0,
        trials=len(side.trials),
        failed=sum(n for outcome, n in side.tally.items() if failed(outcome)),
        answerable=answerable,
        # Declining everything hides nothing on A's side: it only sets a bar that is hard to meet.
        declined=declined if is_candidate else 0,
        failure=(run and run.failure) or "`auditor export` has the reasons.",
        judge_down=bool(run and run.judge_down),
    )
    any_bound = Contract(rate, "max", 0.5)
    return why_blind(summary, {}, any_bound, max_errors=side.max_errors)
