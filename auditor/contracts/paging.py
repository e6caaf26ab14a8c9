"""Decides when an incident opens and closes. docs/paging.md has the rules and their guarantee."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Self

from auditor.contracts.contract import Contract
from auditor.contracts.detector import Alternative, Detector, change_point, feed
from auditor.contracts.rates import NO_TRIALS, Count, Unseen, add
from auditor.contracts.reviews import CARRIED_WITHIN
from auditor.contracts.unsure import Share, is_above, unsure_share
from auditor.model import Place

DEFAULT_BUDGET_TRIALS = 10**6
MAX_DOUBTS = 3

_QUIET_STREAKS = 100
"""Doubts lapse after this many times `confirm_runs` runs without an incident."""


@dataclass(frozen=True)
class Rule:
    """How much evidence a contract needs before it pages."""

    confirm_runs: int = 12
    budget_trials: float | None = None
    """The trials scheduled in `false_page_every`. With it, only the detector opens an incident."""
    page_when: Literal["breached", "unproven"] = "breached"


@dataclass(frozen=True)
class Watch:
    """One contract's state between runs."""

    cut: Place | None = None
    """The last change point: the window holds only the trials from here on."""
    basis: str = ""
    """The contract, rule and side that the fields below were built for."""
    detector: Detector = ()
    streak_runs: int = 0
    """How many runs in a row have left the window across."""
    streak_count: Count = NO_TRIALS
    """The trials of those runs."""
    doubts: int = 0
    """Recent incidents that closed on a close call. Each doubles the streak that the next needs."""
    quiet_runs: int = 0
    """Runs since the last incident closed, counted while there are doubts."""
    usual_unsure: Share | None = None
    judge: str = ""
    """The judge whose usual share of unsure answers that is."""

    def usual_for(self, judge: str) -> Share | None:
        return self.usual_unsure if judge == self.judge else None

    def restarted(self, basis: str) -> "Watch":
        return Watch(self.cut, basis, usual_unsure=self.usual_unsure, judge=self.judge)

    def to_json(self) -> str:
        detector = [each._asdict() for each in self.detector]
        fields = vars(self) | {"detector": detector}
        return json.dumps(fields, allow_nan=False, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> Self:
        """Read a stored watch. Unknown fields are ignored, and missing ones start afresh."""
        fields = json.loads(text)
        return cls(
            cut=Place(*fields["cut"]) if fields.get("cut") else None,
            basis=fields.get("basis", ""),
            detector=tuple(
                Alternative(each["log_r"], each["log_c"], Place(*each["restart"]))
                for each in fields.get("detector", ())
            ),
            streak_runs=fields.get("streak_runs", 0),
            streak_count=Count(*fields.get("streak_count", NO_TRIALS)),
            doubts=fields.get("doubts", 0),
            quiet_runs=fields.get("quiet_runs", 0),
            usual_unsure=tuple(fields["usual_unsure"]) if fields.get("usual_unsure") else None,
            judge=fields.get("judge", ""),
        )


class Transition(NamedTuple):
    """The incident opens, or closes if it was open."""

    reason: str
    since: Place | None
    """Where the trouble or the recovery began, if that is known."""


_PAST_ITS_BOUND = Transition("The rate is past its bound.", None)


def advance(
    watch: Watch,
    contract: Contract,
    rule: Rule,
    *,
    is_open: bool,
    run: int,
    seen: Sequence[bool | Unseen],
    window: Callable[[Place | None], Count],
    first_pass: bool,
    carried: float | None = None,
) -> tuple[Watch, Transition | None]:
    """Move a contract's watch on by one run that isn't blind, and say if its incident changes.

    `seen` is the run's trials in the order drawn. `window(cut)` counts the latest trial of each
    query from `cut` on, this run included; it is called at most three times.

    A contract that follows the corrected rate gives the judge's own verdicts as `seen`, and its
    threshold `carried` to their scale: marks on old answers say little of a change.
    """
    basis = _basis(contract, rule, is_open)
    if watch.basis != basis:
        watch = watch.restarted(basis)
    if watch.doubts and not is_open:
        lapsed = watch.quiet_runs >= _QUIET_STREAKS * rule.confirm_runs
        watch = replace(
            watch, doubts=0 if lapsed else watch.doubts, quiet_runs=watch.quiet_runs + 1
        )
    scaled = replace(contract, threshold=carried) if carried else contract
    detector, tripped = _feed(watch.detector, scaled, rule, is_open, run, seen)
    watch, change = replace(watch, detector=detector), None
    if tripped:
        watch, change = _on_trip(watch, contract, rule, is_open, window)
    # A budget leaves the opening to the detector, which alone carries the guarantee.
    # But the judge's own verdicts say nothing if the threshold lies past the end of their scale.
    is_unseen = carried in CARRIED_WITHIN
    by_streak = is_open or rule.budget_trials is None or rule.page_when == "unproven"
    if not change and (by_streak or is_unseen):
        count = window(watch.cut)
        watch = _extend_streak(watch, _is_across(count, watch, contract, rule, is_open), seen)
        own = watch.streak_count
        if is_open:
            watch, change = _close_on_streak(watch, None if is_unseen else scaled, rule)
        elif is_unseen or not (
            scaled.is_holding(scaled.at_best(own))
            if carried
            else _is_outdated(count, own, contract)
        ):
            change = _open_on_streak(watch, rule, first_pass)
    if change:
        watch = replace(watch.restarted(_basis(contract, rule, not is_open)), doubts=watch.doubts)
    return watch, change


def advance_blindness(
    streak: int, *, is_open: bool, blind: bool, blind_after: int
) -> tuple[int, bool]:
    """Count the runs in a row that speak against the incident's state, and say if it changes."""
    streak = 0 if blind == is_open else streak + 1
    return (0, True) if streak >= blind_after else (streak, False)


def _basis(contract: Contract, rule: Rule, is_open: bool) -> str:
    # Spelled out, so that a new field or a new repr doesn't reset every stored detector.
    numbers = (
        contract.threshold,
        contract.level,
        contract.prior.alpha,
        contract.prior.beta,
        contract.min_queries,
        rule.confirm_runs,
        rule.budget_trials or 0,
    )
    words = (contract.rate, contract.bound, rule.page_when, "open" if is_open else "closed")
    counted = ["first_ask"] if contract.first_ask else []
    return " ".join((*words, *counted, *(f"{number:.15g}" for number in numbers)))


def _feed(
    detector: Detector,
    contract: Contract,
    rule: Rule,
    is_open: bool,
    run: int,
    seen: Sequence[bool | Unseen],
) -> tuple[Detector, bool]:
    # The detector's event is what speaks for a change: a bad trial, or a good one while open.
    # A failed trial then counts, and is no such event. An unsure answer is a good trial.
    event = (contract.bound == "max") != is_open
    skipped = (Unseen.IGNORED,) if is_open else (Unseen.IGNORED, Unseen.FAILED)
    positions = [position for position, each in enumerate(seen) if each not in skipped]
    events = {event, Unseen.UNSURE} if is_open else {event}
    return feed(
        detector,
        contract.threshold if event else 1 - contract.threshold,
        DEFAULT_BUDGET_TRIALS if rule.budget_trials is None else rule.budget_trials,
        run=run,
        positions=positions,
        events=[seen[position] in events for position in positions],
    )


def _on_trip(
    watch: Watch,
    contract: Contract,
    rule: Rule,
    is_open: bool,
    window: Callable[[Place | None], Count],
) -> tuple[Watch, Transition | None]:
    point = change_point(watch.detector)
    count = window(point)
    if count.n < contract.min_queries:
        return watch, None
    # A corrected interval is wider, so the trials since the change get time to add up.
    waits = rule.page_when == "breached" and not is_open and contract.follows_marks(count)
    if waits and not contract.is_decided(count):
        return watch, _PAST_ITS_BOUND if contract.is_breached(window(watch.cut)) else None
    watch = replace(watch, detector=())
    if rule.page_when == "unproven":
        # Only a streak decides here, but it should not wait for old trials to leave the window.
        moved = contract.is_holding(count) if is_open else contract.is_breached(count)
        if moved and not _is_across(window(watch.cut), watch, contract, rule, is_open):
            watch = replace(watch, cut=point)
        return watch, None
    if is_open:
        if _is_within(count, watch, contract):
            back = Transition("The rate has come back within its bound.", point)
            return replace(watch, cut=point, doubts=0), back
    elif contract.is_breached(count):
        return replace(watch, cut=point), Transition("The rate has moved past its bound.", point)
    elif contract.is_breached(window(watch.cut)):
        return watch, _PAST_ITS_BOUND
    return watch, None


def _excusing_unsure(count: Count, watch: Watch, contract: Contract) -> Count:
    """Take unsure answers as good, unless there are more than usual: that is no recovery."""
    count = contract.estimate(count)
    risen = is_above(unsure_share(count, contract), watch.usual_unsure, contract.level)
    return count if risen else contract.at_best(count)


def _is_within(count: Count, watch: Watch, contract: Contract) -> bool:
    worst = contract.at_worst(_excusing_unsure(count, watch, contract))
    return count.n >= contract.min_queries and contract.allows(worst.k / worst.n)


def _is_across(count: Count, watch: Watch, contract: Contract, rule: Rule, is_open: bool) -> bool:
    """Say whether the count speaks for opening an incident, or for closing the open one."""
    if rule.page_when == "unproven":
        return contract.is_holding(count) == is_open
    return _is_within(count, watch, contract) if is_open else contract.is_breached(count)


def _extend_streak(watch: Watch, across: bool, seen: Sequence[bool | Unseen]) -> Watch:
    if not across:
        return replace(watch, streak_runs=0, streak_count=NO_TRIALS)
    count = add(watch.streak_count, Counter(seen))
    return replace(watch, streak_runs=watch.streak_runs + 1, streak_count=count)


def _is_outdated(window: Count, own: Count, contract: Contract) -> bool:
    """Say whether the streak's own trials are clearly better than the breach in the window.

    The window may hold a bad build's `coverage` trials, or those of a setup that was mended since.
    """
    if not (own.n and contract.is_breached(window)) or contract.is_breached(own):
        return False
    window, own = contract.at_best(window), contract.at_best(own)
    as_bad_as_window = replace(contract, threshold=window.k / window.n, min_queries=1)
    return as_bad_as_window.is_holding(Count(own.k, own.n))


def _open_on_streak(watch: Watch, rule: Rule, first_pass: bool) -> Transition | None:
    confirmed = watch.streak_runs >= rule.confirm_runs
    if rule.page_when == "unproven":
        return Transition("The contract has not been shown to hold.", None) if confirmed else None
    return _PAST_ITS_BOUND if confirmed or (first_pass and watch.streak_runs) else None


def _close_on_streak(
    watch: Watch, contract: Contract | None, rule: Rule
) -> tuple[Watch, Transition | None]:
    """Close after enough runs, whose own trials must be within the contract, if one is given."""
    # A rate just past its bound dips under it by chance, and would close and page again and again.
    confirmed = watch.streak_runs >= rule.confirm_runs * 2**watch.doubts
    # The window alone won't do: a spell of declining everything fills it with not-wrong trials.
    if not confirmed or (contract and not _is_within(watch.streak_count, watch, contract)):
        return watch, None
    if rule.page_when == "unproven":
        return watch, Transition("The contract has been shown to hold.", None)
    if contract and not contract.is_holding(_excusing_unsure(watch.streak_count, watch, contract)):
        watch = replace(watch, doubts=min(watch.doubts + 1, MAX_DOUBTS))
    return watch, Transition("The rate has stayed within its bound.", None)
