"""Finds the confidence at which a target should decline, and what that does to its rates.

Two unknowns are taken at their worst. An answer with no confidence passes every cut: it may just
have been stored before `confidence` was set, which is no part of the setup. And on the window, a
failed trial counts as wrong, as it does for a contract to hold.
"""

import math
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from auditor.contracts.contract import DEFAULT_LEVEL, Contract, State
from auditor.contracts.rates import (
    FALSIFICATION_RATE,
    I_DONT_KNOW_RATE,
    JUDGED_RATES,
    Count,
    Tally,
    count,
    has_failed,
    observe,
)
from auditor.errors import InputError
from auditor.model import Expectation, Outcome, Scope, Verdict
from auditor.monitor.window import Entry
from auditor.replay.audit import Audit
from auditor.replay.window import HoldoutWindow, read_window
from auditor.stats.percent import setting_percent
from auditor.store.confidence import latest_confidences, stream_confidences
from auditor.store.database import Database, Transaction
from auditor.store.retention import read_dropped
from auditor.studies.threshold.cuts import (
    AdaptiveCut,
    adaptive_bound,
    clopper_pearson_upper,
    lowest_cut,
    queries_needed,
    wrong_allowed,
)

_ANSWERS = (Verdict.CORRECT, Verdict.WRONG, Verdict.UNJUDGED)
_MOVED_RATES = (*JUDGED_RATES, I_DONT_KNOW_RATE)


class CutFinding(StrEnum):
    CUT = "cut"
    NO_CUT_NEEDED = "no_cut_needed"
    VACUOUS = "vacuous"


class Goal(NamedTuple):
    """What a cut must prove: at most `limit` answered wrongly, with chance 1 - `delta`."""

    limit: float
    delta: float
    first_ask: bool = False
    """Only first asks count, as the contract says."""


class Effect(NamedTuple):
    """A contract as it would stand with the cut. A whole history's replays support no state."""

    contract: Contract
    measured: Count
    state: State | None

    @property
    def is_broken(self) -> bool:
        k, n, _ = self.measured
        return n > 0 and not self.contract.allows(k / n)


@dataclass(frozen=True)
class Threshold:
    """A cut, the bound that it proves, and the outcomes without it and with it."""

    name: str
    finding: CutFinding
    goal: Goal
    step: float | None
    """Of the online updates; None for a cut on the window."""
    cut: float
    """Answer when confidence > cut. Online, it is the last one."""
    bound: float
    before: Tally
    after: Tally
    without_confidence: int
    effects: list[Effect]
    dropped_through: int | None = None
    """The last run that has lost trials to retention, if it and all before it are left out."""

    @property
    def wrong(self) -> Count:
        """The wrong answers, with the cut in place."""
        return count(FALSIFICATION_RATE, self.after)


def find_threshold(
    audit: Audit,
    database: Database | None,
    limit: float | None,
    delta: float | None,
    step: float | None,
) -> Threshold:
    """Find one cut for the audit's window or, given a `step`, move one along its whole history."""
    goal = _choose_goal(audit, limit, delta)
    if database:
        with database.reading() as transaction:
            window = read_window(transaction, audit, time.time())
            if window and step:
                return _cut_online(transaction, audit, window, goal, step)
            if window:
                return _cut_window(transaction, audit, window, goal)
    raise _nothing_stored(audit)


def _choose_goal(audit: Audit, limit: float | None, delta: float | None) -> Goal:
    """Fill in what isn't given from the contract. Refuse a target that reports no confidence."""
    if audit.settings.target.confidence is None:
        raise InputError(
            f"{audit.config.document.place(('audits', audit.name, 'target'))}: nothing says how "
            "confident a reply is. Set the target's `confidence`, then run `auditor coverage`."
        )
    for each in audit.contracts:
        if (each.rate, each.bound, each.slice) == (FALSIFICATION_RATE, "max", None):
            return Goal(limit or each.threshold, delta or _delta(each.level), each.first_ask)
    if limit is None:
        raise InputError(
            f"{audit.name}: no contract gives falsification_rate a `max` over the whole hold-out. "
            "Add one, or give --max, as in --max 0.05."
        )
    return Goal(limit, delta or _delta(DEFAULT_LEVEL))


def _cut_window(
    transaction: Transaction, audit: Audit, window: HoldoutWindow, goal: Goal
) -> Threshold:
    """Find the lowest cut that proves the goal on the window, and what it does to each contract."""
    confidences = latest_confidences(transaction, window.setup)
    if any(each.first_ask for each in audit.contracts):
        confidences |= latest_confidences(transaction, window.setup, first_ask=True)
    since = window.cut(Scope(FALSIFICATION_RATE))
    entries = list(window.entries(since, first_ask=goal.first_ask))
    known = (each for each in entries if each.outcome.expects is not Expectation.UNKNOWN)
    counted = [(each.outcome, confidences.get(each.place)) for each in known]
    cut = _proving_cut(audit, counted, goal)

    def tally(some: Iterable[Entry]) -> Tally:
        return Counter(_at_cut(each.outcome, confidences.get(each.place), cut) for each in some)

    effects = []
    for each in audit.contracts:
        if each.rate in _MOVED_RATES:
            measured = count(each.rate, tally(window.entries_for(each, since)))
            effects.append(Effect(each, measured, each.decide(measured)[0]))

    after = tally(entries)
    k, n, failed = count(FALSIFICATION_RATE, after)
    # An answer with no confidence is kept whatever the cut, so it can't show that one is of use.
    is_useful = any(
        seen.verdict is Verdict.CORRECT
        and (cut == -math.inf if confidence is None else confidence > cut)
        for seen, confidence in counted
    )
    finding = CutFinding.NO_CUT_NEEDED if cut == -math.inf else CutFinding.CUT
    return Threshold(
        audit.name,
        finding if is_useful else CutFinding.VACUOUS,
        goal,
        step=None,
        cut=cut,
        bound=clopper_pearson_upper(k + failed, n + failed, goal.delta),
        before=Counter(each.outcome for each in entries),
        after=after,
        without_confidence=sum(
            seen.verdict in _ANSWERS and confidence is None for seen, confidence in counted
        ),
        effects=effects,
    )


def _cut_online(
    transaction: Transaction, audit: Audit, window: HoldoutWindow, goal: Goal, step: float
) -> Threshold:
    """Replay the history under a moving cut, from the first trial that has a confidence.

    A trial with no verdict moves nothing.
    """
    setup, queries = window.setup, audit.queries
    firsts = {first.place for first in window.firsts.values()} if goal.first_ask else ()
    # What retention leaves of a run is no fair sample, but it leaves every first ask.
    dropped = {} if goal.first_ask else read_dropped(transaction, setup_id=setup.id)
    through = max(dropped, default=0)
    adaptive, has_started, without_confidence = AdaptiveCut(goal.limit, step), False, 0
    before, after = Counter[Outcome](), Counter[Outcome]()
    for place, key, verdict, confidence in stream_confidences(transaction, setup):
        if place[0] <= through:
            continue
        has_started = has_started or confidence is not None
        if not has_started or key not in queries or (goal.first_ask and place not in firsts):
            continue
        seen = Outcome(verdict, queries[key].expects)
        outcome = seen if has_failed(seen) else _at_cut(seen, confidence, adaptive.cut)
        before[seen] += 1
        after[outcome] += 1
        if isinstance(wrong := observe(FALSIFICATION_RATE, outcome), bool):
            is_answer = verdict in _ANSWERS
            without_confidence += is_answer and confidence is None
            adaptive.update(confidence if is_answer else None, answered_wrongly=wrong)
    if not has_started:
        raise _no_confidence(audit)
    k, n, _ = count(FALSIFICATION_RATE, after)
    if not n:
        raise _nothing_stored(audit, first_ask=goal.first_ask)
    bound = adaptive_bound(n, goal.limit, step)
    # A late burst of wrong answers may have passed a cut that was still rising.
    is_idle = before == after and adaptive.cut == -math.inf and k / n <= goal.limit
    finding = CutFinding.NO_CUT_NEEDED if is_idle else CutFinding.CUT
    effects = [
        Effect(each, count(each.rate, after), None)
        for each in audit.contracts
        if each.rate in _MOVED_RATES and not each.slice and each.first_ask == goal.first_ask
    ]
    return Threshold(
        audit.name,
        finding if bound < 1 and right_answers(after) else CutFinding.VACUOUS,
        goal,
        step=step,
        cut=adaptive.cut,
        bound=bound,
        before=before,
        after=after,
        without_confidence=without_confidence,
        effects=effects,
        dropped_through=through or None,
    )


def _proving_cut(audit: Audit, counted: list[tuple[Outcome, float | None]], goal: Goal) -> float:
    """Find the lowest cut that proves the goal, or raise InputError to say why none can."""
    if not counted:
        raise _nothing_stored(audit, first_ask=goal.first_ask)
    answers = [confidence for seen, confidence in counted if seen.verdict in _ANSWERS]
    if answers and all(confidence is None for confidence in answers):
        raise _no_confidence(audit)
    limit, delta, _ = goal
    aim = f"{setting_percent(limit)} at δ {delta:g}"
    if (allowed := wrong_allowed(len(counted), limit, delta)) < 0:
        raise InputError(
            f"{audit.name}: too few queries: {len(counted):,} counted, and even with no wrong "
            f"answer it takes {queries_needed(limit, delta):,} or more to prove {aim}. Ask "
            "more distinct queries, or raise --max or --delta."
        )
    bad = [
        math.inf if confidence is None or seen.verdict is Verdict.ERROR else confidence
        for seen, confidence in counted
        if seen.verdict is Verdict.WRONG or has_failed(seen)
    ]
    if (cut := lowest_cut(bad, allowed)) < math.inf:
        return cut
    errors = sum(seen.verdict is Verdict.ERROR for seen, _ in counted)
    causes = {
        "ended in an error, which counts as wrong": errors,
        "had no confidence, and were not judged right": bad.count(math.inf) - errors,
    }
    raise InputError(
        f"{audit.name}: no cut can prove {aim}, which allows {allowed:,} wrong of "
        f"{len(counted):,}: {'; '.join(f'{n:,} {why}' for why, n in causes.items() if n)}. Have "
        "the target give each query a reply with a confidence, then run `auditor coverage`."
    )


def right_answers(tally: Tally) -> int:
    return sum(trials for seen, trials in tally.items() if seen.verdict is Verdict.CORRECT)


def _at_cut(seen: Outcome, confidence: float | None, cut: float) -> Outcome:
    """Give the outcome that a trial would have had under the cut."""
    is_low = cut == math.inf or (confidence is not None and confidence <= cut)
    return seen._replace(verdict=Verdict.ABSTAINED) if is_low and seen.verdict in _ANSWERS else seen


def _delta(level: float) -> float:
    """Give 1 - level, rounded, as 1 - 0.95 is not 0.05 in binary."""
    return float(f"{1 - level:.9g}")


def _nothing_stored(audit: Audit, *, first_ask: bool = False) -> InputError:
    if first_ask:
        return InputError(
            f"{audit.name}: the contract counts first asks, and there is no judged one to go by. "
            "Add new rows with references, then run `auditor coverage`."
        )
    return InputError(
        f"{audit.name}: there is no judged trial to go by under the current setup. "
        "Run `auditor coverage` first, on a hold-out with references."
    )


def _no_confidence(audit: Audit) -> InputError:
    return InputError(
        f"{audit.name}: no stored answer has a number at `{audit.settings.target.confidence}`. "
        "Check the target's `confidence` with `auditor probe`, then run `auditor coverage`."
    )
