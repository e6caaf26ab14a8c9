"""Whether B is worse than A. No I/O: `Comparison.decision` has the rules in order."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, partial

from auditor.contracts.blindness import BlindCause, Blindness, why_blind, why_cached
from auditor.contracts.contract import DEFAULT_MIN_QUERIES, Contract, State
from auditor.contracts.must_pass import decide_row
from auditor.contracts.rates import (
    CACHE_HIT_RATE,
    CORRECT_RATE,
    FALSIFICATION_RATE,
    JUDGED_RATES,
    Unseen,
    check_of,
    count,
    count_declines,
    is_graded,
    observe,
    rates_in,
)
from auditor.errors import Cause
from auditor.model import Expectation, Failure, Outcome, RunStatus, RunSummary, Verdict
from auditor.stats.differences import newcombe
from auditor.stats.percent import setting_percent
from auditor.store.spans import PastTrial
from auditor.studies.compare.costs import Costs
from auditor.studies.compare.pairing import (
    Difference,
    Event,
    Pairing,
    differ,
    differ_in_rates,
    pair,
    taking,
)
from auditor.studies.compare.sides import Side

_NEARLY_ALL = 0.8
_SAME_QUERIES = (
    "Ask both sides the same queries: the whole hold-out, or `coverage --sample` with one `--seed`."
)


class Decision(StrEnum):
    BETTER = "better"
    NOT_WORSE = "not_worse"
    WORSE = "worse"
    UNDECIDED = "undecided"
    BLIND = "blind"


@dataclass(frozen=True)
class Comparison:
    a: Side
    b: Side
    chosen: str | None
    """With none, falsification_rate, correct_rate and each contracted check decide."""
    level: float
    margin: float | None = None
    b_name: str = "B"

    @property
    def rate(self) -> str:
        """The rate on which B may be better, and not only no worse."""
        return self.deciding[0]

    @cached_property
    def deciding(self) -> Sequence[str]:
        """With no references, the checks decide alone: all of them if none has a contract."""
        if self.chosen:
            return [self.chosen]
        checks = [*dict.fromkeys(each.rate for each in self._contracts if check_of(each.rate))]
        if any(each.expects is not Expectation.UNKNOWN for each in self.a.tally):
            return [*JUDGED_RATES, *checks]
        return checks or [*filter(check_of, rates_in(self.a.tally))] or JUDGED_RATES

    @cached_property
    def _contracts(self) -> list[Contract]:
        return [*self.b.rules.contracts, *self.a.rules.contracts]

    @cached_property
    def pairing(self) -> Pairing:
        return pair(self.a.sampled, self.b.sampled)

    @cached_property
    def rates(self) -> Mapping[str, Difference]:
        rates = dict.fromkeys([*rates_in([*self.a.tally, *self.b.tally]), *self.deciding])
        return differ_in_rates(self.pairing.pairs, rates, self._contracts, self.level)

    @cached_property
    def costs(self) -> Costs:
        return Costs.of(self.pairing.pairs)

    @cached_property
    def broken_rows(self) -> list[PastTrial]:
        """B's must-pass rows that fail, unless they fail in A too."""
        return self._rows_newly(State.BREACHED)

    @cached_property
    def untested(self) -> list[str]:
        """Name what A was held to and B was not: its checks, and its must-pass rows."""
        in_a, in_b = (
            [*filter(None, map(check_of, rates_in(side.tally)))] for side in (self.a, self.b)
        )
        rows = ([seen for seen in side.trials if seen.query.must_pass] for side in (self.a, self.b))
        gone = pair(*rows).only_a
        checks = [f"the check `{name}`" for name in in_a if name not in in_b]
        return checks + [f"{gone:,} of A's must-pass rows"] * bool(gone)

    def _rows_newly(self, *states: State) -> list[PastTrial]:
        def found(side: Side) -> list[PastTrial]:
            return [
                s for s in side.trials if s.query.must_pass and decide_row(s.outcome)[0] in states
            ]

        if self.chosen:
            return []
        rows = found(self.b)
        known = {b.place for _, b in pair(found(self.a), rows).pairs}
        return [seen for seen in rows if seen.place not in known]

    @cached_property
    def failures(self) -> Difference:
        """The errors and judge failures that kept pairs out of the rate."""

        def failed(outcome: Outcome) -> bool:
            return observe(self.rate, outcome) is Unseen.FAILED

        return differ(self.pairing.pairs, failed, self.level, bad=True)

    @cached_property
    def doubts(self) -> Difference:
        """The unsure answers, among the pairs that are right or unsure on both sides."""
        events = {Verdict.UNSURE: True, Verdict.CORRECT: False}
        return differ(
            self.pairing.pairs,
            lambda each: events.get(each.verdict, Unseen.IGNORED),
            self.level,
            bad=True,
        )

    @cached_property
    def unsure(self) -> tuple[int, int, int]:
        """How many pairs the judge's doubts keep out of the rate: in all, in A and in B."""
        seen = [[observe(self.rate, each.outcome) for each in pair] for pair in self.pairing.pairs]
        doubted = [pair for pair in seen if Unseen.UNSURE in pair and Unseen.FAILED not in pair]
        in_a, in_b = (sum(pair[side] is Unseen.UNSURE for pair in doubted) for side in (0, 1))
        return len(doubted), in_a, in_b

    @property
    def dropped(self) -> int:
        return self.failures.k_a + len(self.failures.worse)

    @cached_property
    def decision(self) -> tuple[Decision, str, str]:
        """With the rate that decided, and the reason in plain words."""
        rate, found = self.rate, self.rates[self.rate]
        sides = (self.b_name, self.b), ("A", self.a)
        for name, side in sides:
            if side.run and not side.run.is_whole:
                which = f"{name}, run {side.run_id}," if side.run_id else name
                said = f"{which} is unfinished: it was cut off or is under way."
                return Decision.UNDECIDED, rate, said
        for name, side in sides:
            if blind := _why_blind(side, rate, is_candidate=side is self.b):
                return Decision.BLIND, rate, f"{name} can't be judged. {blind.reason}"
        for each in self.deciding:
            if self._is_harm(self.rates[each]) and not self._why_unlike(each):
                said = f"{self.b_name} is significantly worse than A on {each}."
                if each == CORRECT_RATE != rate:
                    said += f" Unlike {rate}, that counts declining against it."
                return Decision.WORSE, each, said
        if rows := self.broken_rows:
            said = f"{self.b_name} fails {len(rows):,} must-pass rows that A doesn't."
            return Decision.WORSE, rate, said.replace(" 1 must-pass rows", " a must-pass row")
        for each in self.deciding:
            checks = (
                self._why_unlike,
                self._why_skipped,
                self._why_unsure,
                self._why_too_few,
                self._why_unpaired,
                self._why_errors,
            )
            if why := next(filter(None, (check(each) for check in checks)), None):
                return Decision.UNDECIDED, each, why
        if rows := self._rows_newly(State.BLIND, State.UNDECIDED):
            said = f"{len(rows):,} of {self.b_name}'s must-pass rows neither passed nor failed."
            return Decision.UNDECIDED, rate, said
        if found.is_significant and not found.is_worse:
            return Decision.BETTER, rate, f"{self.b_name} is significantly better than A on {rate}."
        if why := self._why_no_room(rate):
            return Decision.UNDECIDED, rate, why
        if self.margin is None:
            said = f"{self.b_name} is not significantly worse than A on {', '.join(self.deciding)}."
            return Decision.NOT_WORSE, rate, said
        said = f"{self.b_name} is worse than A" if found.is_worse else "Any worsening"
        within = f"{', but' if found.is_worse else ' is'} within the margin of"
        return Decision.NOT_WORSE, rate, f"{said} on {rate}{within} {setting_percent(self.margin)}."

    @property
    def is_decided_by_rows(self) -> bool:
        """Whether B is worse by its must-pass rows alone."""
        state, rate, _ = self.decision
        return state is Decision.WORSE and not self._is_harm(self.rates[rate])

    def _is_harm(self, found: Difference) -> bool:
        return found.is_worse and (self.margin is None or found.most_harm > self.margin)

    def _is_past_margin(self, found: Difference) -> bool:
        return self.margin is not None and found.most_harm > self.margin

    def _why_unlike(self, rate: str) -> str | None:
        """Say if a check is missing from a side, or held the two to different standards."""
        if not (check := check_of(rate)):
            return None
        a, b = self.a.standards(check), self.b.standards(check)
        if not (a and b):
            return (
                f"{self.b_name if a else 'A'} has no grade from the check `{check}`. Run it again."
            )
        if a != b:
            return f"The check `{check}` had other settings for A. Run both with the same."
        return None

    def _why_skipped(self, rate: str) -> str | None:
        def is_skipped(outcome: Outcome) -> bool | Unseen:
            seen = observe(rate, outcome)
            return seen if seen is Unseen.FAILED else seen is Unseen.IGNORED

        if check_of(rate) and self._is_harm(
            differ(self.pairing.pairs, is_skipped, self.level, bad=True)
        ):
            return (
                f"The check `{check_of(rate)}` found nothing to check in significantly more of "
                f"{self.b_name}'s answers, which may hide a worsening."
            )
        return None

    def _why_unsure(self, rate: str) -> str | None:
        """Say if the judge's or a check's doubts, or the judge's change, may hide a worsening."""
        if not is_graded(rate):
            return None
        if rate in JUDGED_RATES and (stale := self.a.stale + self.b.stale):
            return (
                f"{stale:,} answers have an earlier judge's verdict, and can't be judged again. "
                "Run that side again."
            )
        bad, pairs = self.rates[rate].event_is_bad, self.pairing.pairs
        # The pairs that doubts keep out are put back: with each unsure answer as bad, and as good.
        ways = [
            differ(pairs, taking(rate, Unseen.UNSURE, way), self.level, bad=bad)
            for way in (bad, not bad)
        ]
        hidden = any(self._is_harm(each) or self._is_past_margin(each) for each in ways)
        if check := check_of(rate):
            doubts = sum(Unseen.UNSURE in (observe(rate, s.outcome) for s in p) for p in pairs)
            said = f"The check `{check}` broke or was unsure in {doubts:,} pairs"
            return f"{said}, which may hide a worsening." if doubts and hidden else None
        if self.unsure[0] and (hidden or self._is_harm(self.doubts)):
            moves = Counter((a.outcome.verdict, b.outcome.verdict) for a, b in pairs)
            return (
                f"The judge's doubts may hide a worsening: from A to {self.b_name}, "
                f"{moves[Verdict.CORRECT, Verdict.UNSURE]:,} answers went from right to unsure, "
                f"and {moves[Verdict.UNSURE, Verdict.WRONG]:,} from unsure to wrong. Mark the "
                "unsure ones with `auditor review`, or use an `llm` judge."
            )
        return self._why_no_room(rate) if self.rates[rate].pairs < DEFAULT_MIN_QUERIES else None

    def _why_no_room(self, rate: str) -> str | None:
        """Say if so few of A's answers were judged right that a worse build would look the same."""
        wrong, n, _, unsure, _ = count(FALSIFICATION_RATE, self.a.tally)
        if rate not in JUDGED_RATES or wrong + unsure <= _NEARLY_ALL * n:
            return None
        return (
            f"These verdicts can't show a worsening: of A's {n:,} answers, {wrong:,} were judged "
            f"wrong and {unsure:,} unsure. Check the references, or run `auditor review`."
        )

    def _why_too_few(self, rate: str) -> str | None:
        found = self.rates[rate]
        # A check may apply to a few rows only, and its contract then says how many will do.
        own = (each.min_queries for each in self._contracts if each.rate == rate and check_of(rate))
        if found.pairs < (fewest := min([DEFAULT_MIN_QUERIES, *own])):
            return (
                f"Too few pairs: {found.pairs:,} count toward {rate}, and it takes "
                f"{fewest}. {_SAME_QUERIES}"
            )
        if self._is_past_margin(found):
            return (
                f"Too close to call: {self.b_name} may be worse on {rate} by more than the margin "
                f"of {setting_percent(self.margin or 0)}. More queries would narrow the interval."
            )
        return None

    def _why_unpaired(self, rate: str) -> str | None:
        alone, bad = self.pairing.only_b, self.rates[rate].event_is_bad
        name = self.b_name
        said = f"{len(alone):,} of {name}'s {len(self.b.trials):,} queries have no partner in A"
        events = (taking(rate, Unseen.FAILED, way) for way in (None, bad))
        if any(self._is_below_a(alone, event, bad) for event in events):
            return f"{said}, and on them {name} is significantly worse on {rate}. {_SAME_QUERIES}"
        if self.margin is not None and 2 * len(alone) > len(self.b.trials):
            return f"{said}, so the pairs can't show that it is within a margin. {_SAME_QUERIES}"
        return None

    def _why_errors(self, rate: str) -> str | None:
        """Each side's failures are doubted in turn: both at once would fail two equal builds."""
        pairs, bad = self.pairing.pairs, self.rates[rate].event_is_bad
        plain, failed_as = partial(observe, rate), partial(taking, rate, Unseen.FAILED)
        all_bad = differ(pairs, failed_as(bad), self.level, bad=bad)
        answered = [(a, b) for a, b in pairs if plain(b.outcome) is not Unseen.FAILED]
        a_good = differ(answered, failed_as(not bad), self.level, bad=bad)
        unmatched = [b for a, b in answered if plain(a.outcome) is Unseen.FAILED]
        if (
            self._is_harm(self.failures)
            or self._is_harm(all_bad)
            or any(map(self._is_past_margin, (all_bad, a_good)))
            # An equal build gets its usual share of those wrong, and each looks like a flip.
            or (self._is_harm(a_good) and self._is_below_a(unmatched, plain, bad))
        ):
            return (
                f"Too many errors: {self.failures.k_b:,} paired queries failed in {self.b_name} "
                f"and {self.failures.k_a:,} in A, which may hide a worsening."
            )
        return None

    def _is_below_a(self, trials: Sequence[PastTrial], event: Event, bad: bool) -> bool:
        """Whether these trials of B's went significantly worse than A did as a whole."""

        def counted(side: Sequence[PastTrial]) -> tuple[int, int]:
            events = [event(seen.outcome) for seen in side]
            return events.count(bad), events.count(bad) + events.count(not bad)

        a, b = counted(self.a.sampled), counted(trials)
        return bool(a[1] and b[1]) and newcombe(a, b, self.level)[0] > 0


def why_mute(side: Side) -> Blindness | None:
    """Whether it declines nearly everything, which would flatter rates such as error_rate too."""
    any_bound = Contract(FALSIFICATION_RATE, "max", 0.5)
    return why_blind(None, {None: side.tally}, any_bound, max_errors=1)


def _why_blind(side: Side, rate: str, *, is_candidate: bool) -> Blindness | None:
    """By the rules for a run, as if the side were one."""
    run = side.run
    stopped = run is not None and run.status == RunStatus.STOPPED
    if not (side.trials or stopped):
        return Blindness(BlindCause.NOT_ASKED, "It has no trials. `auditor coverage` makes some.")

    def failed(outcome: Outcome) -> bool:
        return outcome.verdict is Verdict.ERROR or observe(rate, outcome) is Unseen.FAILED

    declined, answerable, *_ = count_declines(side.tally)
    summary = RunSummary(
        RunStatus.STOPPED if stopped else RunStatus.FINISHED,
        ended_at=0,
        trials=len(side.trials),
        failed=sum(n for outcome, n in side.tally.items() if failed(outcome)),
        answerable=answerable,
        # Declining everything hides nothing on A's side: it only sets a bar that is hard to meet.
        declined=declined if is_candidate else 0,
        failure=(run and run.failure) or Failure(Cause.OTHER, "`auditor export` has the reasons."),
        judge_down=bool(run and run.judge_down),
    )
    any_bound = Contract(rate, "max", 0.5)
    # What a cache answered may well be A's own answers.
    guarded = is_candidate and side.rules.guards_cache
    hits = count(CACHE_HIT_RATE, side.tally).k if guarded else 0
    blind = why_blind(summary, {}, any_bound, max_errors=side.rules.max_errors)
    if is_candidate and check_of(rate):
        blind = blind or why_mute(side)
    return blind or why_cached(any_bound, side.tally, hits)
