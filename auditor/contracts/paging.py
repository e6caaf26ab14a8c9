"""Decides when an incident opens and closes. docs/methods.md has the detector's guarantee.

The detector looks for a regression while no incident is open, and for a recovery while one is. If
its trip opens or closes one, the window is cut at the change point, so that older trials don't
dilute the figures. An incident's opening or closing restarts it, as does an edit to the contract.

An incident opens when:
- the detector trips, and the trials since the change point, or the whole window, are breached; or
- there is no budget, and the window is breached in the first pass or for `confirm_runs` runs.

It closes when:
- the detector trips, and the trials since the change point are within the contract; or
- the window is within it for `confirm_runs` runs, and so are those runs' own trials.

"Within" is less than holding: k/n meets the bound, once what may be hidden is added (see
recovery.py). If a streak closes an incident on trials that don't hold, the next incident needs a
streak twice as long to close, and up to eight times.

Under `page_when: unproven` only streaks open and close, and the detector just cuts the window.
Where a run's own trials can say nothing, a streak opens an incident even under a budget.

While an incident is open, a second detector looks for a rate well past the window's, and the
incident is then told again.
"""

import math
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from typing import Literal, NamedTuple

from auditor.contracts.contract import Contract
from auditor.contracts.detector import Detector, change_point, feed, log_evidence
from auditor.contracts.rates import FAILURES, NO_TRIALS, Count, Unseen, add
from auditor.contracts.reviews import CARRIED_WITHIN
from auditor.contracts.unsure import CLEAR, is_above, unsure_share
from auditor.contracts.watch import Watch
from auditor.model import Place

DEFAULT_BUDGET_TRIALS = 10**6
MAX_DOUBTS = 3

_QUIET_STREAKS = 100
"""Doubts lapse after this many times `confirm_runs` runs without an incident."""
_WORSE_ODDS = 1.5
_SPENT_WITHIN = (1e-15, 0.01)
"""Of a budget in time, what one look may spend, however soon or late it comes."""


@dataclass(frozen=True)
class Rule:
    """How much evidence a contract needs before it pages."""

    confirm_runs: int = 12
    budget_trials: float | None = None
    """The trials scheduled in `false_page_every`. With it, only the detector opens an incident."""
    page_when: Literal["breached", "unproven"] = "breached"
    budget_s: float | None = None
    """For live traffic, the time for one false page: half the detector's, half the window's."""

    @property
    def is_unproven(self) -> bool:
        return self.page_when == "unproven"


class Move(Enum):
    OPENS = auto()
    WORSENS = auto()
    CLOSES = auto()


class Transition(NamedTuple):
    move: Move
    reason: str
    since: Place | None = None
    """Where the trouble or the recovery began, if that is known."""


_PAST_ITS_BOUND = Transition(Move.OPENS, "The rate is past its bound.")
_WINDOW_SHOWS = Transition(Move.OPENS, "The rate over the window is past its bound.")
_Result = tuple[Watch, Transition | None]


@dataclass(frozen=True)
class Step:
    """What one run shows of one contract."""

    contract: Contract
    rule: Rule
    is_open: bool
    run: int
    seen: Sequence[bool | Unseen]
    """The run's trials, in the order drawn."""
    window: Callable[[Place | None], Count]
    """Counts the latest trial of each query from a place on, this run included."""
    first_pass: bool = False
    carried: float | None = None
    """The threshold on the judge's scale, if marks correct the rate: they say little of a change.

    `seen` then has the judge's own verdicts.
    """
    warmed: Collection[int] = ()
    """The positions of the replays that a cache answered."""
    uncached: Callable[[Place | None], Count] | None = None
    """Counts like `window`, without such replays, if there can be any."""
    hidden: Callable[[int], float] = lambda _: 0
    """Says what share of the newest n trials may hide what the open incident is about."""
    positions: Sequence[int] | None = None
    """Those of the trials in `seen`, if they are not its indexes."""
    elapsed_s: float = 0
    """The time since the run before, which a budget in time is charged."""
    look_s: float = 0
    """What a look at the window is charged instead, if one test covers many looks."""

    def advance(self, watch: Watch) -> _Result:
        """Move the contract's watch on by this run, and say if its incident changes."""
        if watch.basis != (basis := self._basis(self.is_open)):
            watch = watch.restarted(basis)
        if watch.doubts and not self.is_open:
            lapsed = watch.quiet_runs >= _QUIET_STREAKS * self.rule.confirm_runs
            watch = replace(
                watch, doubts=0 if lapsed else watch.doubts, quiet_runs=watch.quiet_runs + 1
            )
        if self.is_open and watch.unconfirmed:
            looks = self._confirmation, self._closing_streak, self._worsening
        elif self.is_open:
            looks = self._recovery, self._closing_streak, self._worsening
        else:
            looks = self._regression, self._regression_behind_cache, self._opening_streak
        for look in looks:
            watch, change = look(watch)
            if change:
                basis = self._basis(change.move is not Move.CLOSES)
                new = replace(watch.restarted(basis), doubts=watch.doubts, unconfirmed=False)
                if change is _WINDOW_SHOWS:
                    new = replace(new, unconfirmed=True, detector=watch.detector)
                return new, change
        return watch, None

    def _basis(self, is_open: bool) -> str:
        # Spelled out, so that a new field or a new repr doesn't reset every stored detector.
        contract, rule = self.contract, self.rule
        numbers = (
            contract.threshold,
            contract.level,
            *contract.prior,
            contract.min_queries,
            rule.confirm_runs,
            rule.budget_trials or rule.budget_s or 0,
        )
        words = (contract.rate, contract.bound, rule.page_when, "open" if is_open else "closed")
        counted = ["first_ask"] if contract.first_ask else []
        return " ".join((*words, *counted, *(f"{number:.15g}" for number in numbers)))

    @cached_property
    def _scaled(self) -> Contract:
        return replace(self.contract, threshold=self.carried) if self.carried else self.contract

    @cached_property
    def _fresh(self) -> Sequence[bool | Unseen]:
        if not self.warmed:
            return self.seen
        return [Unseen.IGNORED if at in self.warmed else each for at, each in enumerate(self.seen)]

    @property
    def _has_run_out(self) -> bool:
        return self.contract.first_ask and not self.seen

    @property
    def _has_only_window(self) -> bool:
        """Whether the run's own trials can say nothing, so that the window alone must decide.

        First asks have run out, or the threshold lies past the end of the judge's scale.
        """
        return self._has_run_out or self.carried in CARRIED_WITHIN

    def _feed(
        self, detector: Detector, seen: Sequence[bool | Unseen], bound: float, *, bad: bool = True
    ) -> tuple[Detector, bool]:
        """Look for bad trials, or good ones, past a bound. An unsure answer is a good trial."""
        event = (self.contract.bound == "max") == bad
        events = {event} if bad else {event, Unseen.UNSURE}
        skipped = Unseen.IGNORED, Unseen.FAILED
        counted = [index for index, each in enumerate(seen) if each not in skipped]
        # Two detectors share one budget.
        budget = (self.rule.budget_trials or DEFAULT_BUDGET_TRIALS) * (2 if self.warmed else 1)
        gain = 1.0
        if self.rule.budget_s and counted:
            budget, gain = 1, self._spent(self.elapsed_s) / len(counted)
        return feed(
            detector,
            bound if event else 1 - bound,
            budget,
            run=self.run,
            positions=[self.positions[index] for index in counted] if self.positions else counted,
            events=[seen[index] in events for index in counted],
            gain=gain,
        )

    def _spent(self, seconds: float) -> float:
        """Return the chance of a false page that the detector, or the window, gets in this time."""
        assert self.rule.budget_s
        least, most = _SPENT_WITHIN
        return min(max(seconds / self.rule.budget_s / 2, least), most)

    def _regression(self, watch: Watch) -> _Result:
        if self.warmed and not watch.second:
            watch = replace(watch, second=watch.detector)
        detector, tripped = self._feed(watch.detector, self.seen, self._scaled.threshold)
        detector, result = self._on_trip(watch, detector) if tripped else (detector, (watch, None))
        return replace(result[0], detector=detector), result[1]

    def _regression_behind_cache(self, watch: Watch) -> _Result:
        """Look at the uncached trials alone, as old answers from a cache dilute a regression."""
        if not self.warmed:
            return replace(watch, second=()), None
        second, tripped = self._feed(watch.second, self._fresh, self._scaled.threshold)
        second, result = self._on_trip(watch, second) if tripped else (second, (watch, None))
        return replace(result[0], second=second), result[1]

    def _on_trip(self, watch: Watch, detector: Detector) -> tuple[Detector, _Result]:
        """Open if the trials bear a trip out. The detector runs on while they are too few."""
        contract, point = self.contract, change_point(detector)
        if (count := self.window(point)).n < contract.min_queries:
            return detector, (watch, None)
        if self.rule.is_unproven:
            # Only a streak decides here, but it should not wait for old trials to leave the window.
            moved = contract.is_breached(count) and contract.is_holding(self.window(watch.cut))
            return (), (replace(watch, cut=point) if moved else watch, None)
        if contract.is_breached(count):
            moved_past = Transition(Move.OPENS, "The rate has moved past its bound.", point)
            return (), (replace(watch, cut=point), moved_past)
        change = _PAST_ITS_BOUND if contract.is_breached(self.window(watch.cut)) else None
        # A corrected interval is wider, so the trials since the change get time to add up.
        # So do live answers, the newest of which have yet to get their feedback.
        is_early = contract.follows_marks(count) or self.rule.budget_s
        waits = is_early and not contract.is_holding(count)
        return detector if waits else (), (watch, change)

    def _window_test(self, watch: Watch) -> _Result:
        """Open on what the detector never reads: late feedback, marks and later turns.

        With the share a of the budget, it opens at a likelihood ratio of 1/a, which a rate within
        the threshold reaches with a chance of at most a. Until the detector has seen the fault too,
        only the window can close that incident, since the newest answers always look fine.
        """
        if (contract := self.contract).rate == FAILURES:  # An outage that is over is no blindness.
            return watch, None
        count = self.window(watch.cut)
        k, n, *_ = contract.at_best(contract.estimate(count))
        bad = (k, n, contract.threshold)
        if contract.bound == "min":
            bad = (n - k, n, 1 - contract.threshold)
        is_shown = log_evidence(*bad) >= -math.log(self._spent(self.look_s or self.elapsed_s))
        return watch, _WINDOW_SHOWS if is_shown and contract.is_breached(count) else None

    def _confirmation(self, watch: Watch) -> _Result:
        """Let the detector look for a recovery only once it has shown that it sees the fault."""
        detector, tripped = self._feed(watch.detector, self.seen, self.contract.threshold)
        if tripped and self.contract.is_breached(self.window(point := change_point(detector))):
            return replace(watch, detector=(), cut=point, unconfirmed=False), None
        return replace(watch, detector=detector), None

    def _opening_streak(self, watch: Watch) -> _Result:
        contract, rule = self.contract, self.rule
        if rule.budget_s:
            return self._window_test(watch)
        # A budget leaves the opening to the detector, which alone carries the guarantee.
        if rule.budget_trials and not self._has_only_window:
            return watch, None
        count = self.window(watch.cut)
        unproven = self.rule.is_unproven and not self._has_run_out
        across = not contract.is_holding(count) if unproven else contract.is_breached(count)
        watch = self._extended(watch, across)
        own, confirmed = watch.streak_count, watch.streak_runs >= rule.confirm_runs
        if not across or not (self._has_only_window or self._bears_out(count, own)):
            return watch, None
        if unproven:
            not_shown = Transition(Move.OPENS, "The contract has not been shown to hold.")
            return watch, not_shown if confirmed else None
        return watch, _PAST_ITS_BOUND if confirmed or self.first_pass else None

    def _bears_out(self, window: Count, own: Count) -> bool:
        """Say whether the streak's own trials are not clearly better than a breach in the window.

        The window may be that of a setup which was left, mended, and taken up again.
        """
        contract = self.contract
        if self.carried:
            return not self._scaled.is_holding(self._scaled.at_best(own))
        if not (own.n and contract.is_breached(window)) or contract.is_breached(own):
            return True
        window, own = contract.at_best(window), contract.at_best(own)
        as_bad_as_window = replace(contract, threshold=window.k / window.n, min_queries=1)
        return not as_bad_as_window.is_holding(Count(own.k, own.n))

    def _recovery(self, watch: Watch) -> _Result:
        contract = self.contract
        detector, tripped = self._feed(
            watch.detector, self._fresh, self._scaled.threshold, bad=False
        )
        watch = replace(watch, detector=detector)
        if not tripped:
            return watch, None
        if (count := self.window(point := change_point(detector))).n < contract.min_queries:
            return watch, None
        watch = replace(watch, detector=())
        if self.rule.is_unproven:
            moved = contract.is_holding(count) and not contract.is_holding(self.window(watch.cut))
            return replace(watch, cut=point) if moved else watch, None
        if not self._is_within(count, watch, contract):
            return watch, None
        back = Transition(Move.CLOSES, "The rate has come back within its bound.", point)
        return replace(watch, cut=point, doubts=0), back

    def _closing_streak(self, watch: Watch) -> _Result:
        contract, scaled, count = self.contract, self._scaled, self.window(watch.cut)
        if self.positions == [] and not watch.unconfirmed:  # No traffic is no run in the streak.
            return watch, None
        watch = self._extended(
            watch,
            contract.is_holding(count)
            if self.rule.is_unproven
            else self._is_within(count, watch, contract),
        )
        # A rate just past its bound dips under it by chance, and would close and page again.
        if watch.streak_runs < self.rule.confirm_runs * 2**watch.doubts:
            return watch, None
        # The window alone won't do: it may be full of trials from a spell that showed nothing.
        own = None if self._has_only_window or watch.unconfirmed else watch.streak_count
        if own and not self._is_within(own, watch, scaled):
            return watch, None
        if self.rule.is_unproven:
            return watch, Transition(Move.CLOSES, "The contract has been shown to hold.")
        if own and not scaled.is_holding(_excusing(own, watch, scaled)):
            watch = replace(watch, doubts=min(watch.doubts + 1, MAX_DOUBTS))
        return watch, Transition(Move.CLOSES, "The rate has stayed within its bound.")

    def _worsening(self, watch: Watch) -> _Result:
        # A cache gives up its old answers bit by bit, which would pass for a second regression.
        contract, window = self.contract, self.uncached or self.window
        if (count := window(watch.cut)).n < contract.min_queries:
            return watch, None
        bound = _worse_at(contract, count, self.hidden(count.n + count.failed), watch.worse_at)
        second, tripped = self._feed(watch.second, self._fresh, bound)
        watch = replace(watch, second=second, worse_at=bound)
        if not tripped:
            return watch, None
        if (count := window(point := change_point(second))).n < contract.min_queries:
            return watch, None
        if not replace(contract, threshold=bound).is_breached(count):
            return replace(watch, second=()), None
        worse = Transition(Move.WORSENS, "The rate has become clearly worse.", point)
        return replace(watch, cut=point), worse

    def _is_within(self, count: Count, watch: Watch, contract: Contract) -> bool:
        if count.n < contract.min_queries:
            return False
        worst = contract.at_worst(_excusing(count, watch, contract))
        hidden = self.hidden(count.n + count.failed) * (1 if contract.bound == "max" else -1)
        return contract.allows(worst.k / worst.n + hidden)

    def _extended(self, watch: Watch, across: bool) -> Watch:
        if not across:
            return replace(watch, streak_runs=0, streak_count=NO_TRIALS)
        count = add(watch.streak_count, Counter(self._fresh if self.is_open else self.seen))
        return replace(watch, streak_runs=watch.streak_runs + 1, streak_count=count)


def _excusing(count: Count, watch: Watch, contract: Contract) -> Count:
    """Leave out failures, and take unsure answers as good unless there are more than usual."""
    count = contract.estimate(count)._replace(failed=0)
    risen = is_above(unsure_share(count, contract), watch.usual_unsure, contract.level)
    return count if risen else contract.at_best(count)


def _worse_at(contract: Contract, count: Count, hidden: float, before: float | None) -> float:
    """Return a rate well past the window's. It follows any improvement, and no slow decline."""
    low, high = replace(contract, level=CLEAR).interval(count)
    is_max = contract.bound == "max"
    share = max(high, contract.threshold) if is_max else 1 - min(low, contract.threshold)
    share = min(share + hidden, 1)
    share = min(share * _WORSE_ODDS / (1 - share + share * _WORSE_ODDS), CARRIED_WITHIN[1])
    return min(share, before or 1) if is_max else max(1 - share, before or 0)
