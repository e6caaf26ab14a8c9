"""Decides what a run means for each contract's incident."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from auditor.contracts.contract import Contract
from auditor.contracts.paging import Move, Rule, Transition
from auditor.contracts.rates import (
    Unseen,
    count_before_marks,
    count_declines,
    observe,
)
from auditor.contracts.recovery import Fault
from auditor.contracts.reviews import carried_threshold
from auditor.contracts.unsure import next_usual, unsure_share
from auditor.contracts.watch import Watch
from auditor.model import ClosedAs, Topic
from auditor.monitor.change import Change, EndedRun, Paging
from auditor.monitor.corrections import CORRECTED, is_cleared, is_corrected, with_marks_noted
from auditor.monitor.doubts import hidden, out_of_sight
from auditor.monitor.window import Window
from auditor.stats.percent import setting_percent


def decide_breaches(window: Window, run: EndedRun, paging: Paging) -> Iterator[Change]:
    """Feed a run to each contract's watch, in a window that already holds the run."""
    faults = window.memory.faults
    for scope in [scope for scope in faults if Topic.breach(scope) not in paging]:
        del faults[scope]
    for contract, rule in window.terms.contracts.items():
        scope = contract.scope
        if not run.bears_on(contract):
            continue
        if is_open := Topic.breach(scope) in paging:
            fault = faults.get(scope) or _fault(window, contract)
            faults[scope] = fault.after(_gone_well(run.new, contract))
        transition = _advance(window, run, contract, rule, is_open)
        by_people = is_open and is_corrected(window, contract, faults[scope])
        # Marks are no new trials, so there is no streak of runs to wait for.
        if by_people and is_cleared(window, contract, rule):
            transition = CORRECTED
        if not transition:
            continue
        if transition.move is Move.CLOSES:
            closing = CORRECTED if by_people else transition
            yield _closing(window, contract, closing, paging[Topic.breach(scope)])
            del faults[scope]
        else:
            usual = faults[scope][:2] if is_open else ()
            faults[scope] = Fault(*usual, *_fault(window, contract)[len(usual) :])
            if contract.rate in window.terms.checks:
                window.memory.versions[contract.rate] = window.terms.checks[contract.rate]
            yield Change(transition, contract)


def _advance(
    window: Window, run: EndedRun, contract: Contract, rule: Rule, is_open: bool
) -> Transition | None:
    scope, judge = contract.scope, window.terms.grader_of(contract.rate)
    now = window.count_for(contract, window.cut(scope))
    judged = count_before_marks(contract.rate, window.tally_for(contract))
    carried = carried_threshold(contract, now, judged)
    watch = window.watches.get(scope, Watch())
    usual = watch.usual_for(judge)
    if usual or not window.stale:
        share = unsure_share(judged, contract)
        usual = next_usual(usual, share, is_holding=contract.is_holding(now))
    is_guarded = window.terms.guards_cache and contract.is_about_answers
    step = run.step(window, contract, rule, is_open=is_open)
    step = replace(
        step,
        seen=run.seen_by(contract, before_marks=True) if carried else step.seen,
        first_pass=run.first_pass,
        carried=carried,
        warmed={each.place.position for each in run.new.entries() if is_guarded and each.warmed},
        uncached=partial(window.count_uncached, contract)
        if is_guarded and not contract.first_ask
        else None,
        hidden=partial(out_of_sight, window, contract),
    )
    window.watches[scope], change = step.advance(replace(watch, usual_unsure=usual, judge=judge))
    return change


def _fault(window: Window, contract: Contract) -> Fault:
    since, among = window.against(contract, window.cut(contract.scope))
    bad = [e.key for e in since if observe(contract.rate, e.outcome) is (contract.bound == "max")]
    fault = Fault.of(contract, window.tally_since(None, contract.slice), bad, among)
    return with_marks_noted(fault, window, contract)


def _gone_well(new: Window, contract: Contract) -> set[int]:
    good = (contract.bound == "min", Unseen.UNSURE)
    return {
        each.key
        for each in new.entries(part=contract.slice)
        if observe(contract.rate, each.outcome) in good and not count_declines({each.outcome: 1}).k
    }


def _closing(
    window: Window, contract: Contract, transition: Transition, opened_at: float | None
) -> Change:
    """Close an incident, as a recovery only if the rate is within the bound at which it opened."""
    count = contract.estimate(window.count_for(contract, window.cut(contract.scope)))
    share = contract.at_best(count).k / count.n
    _, declined = hidden(window, contract, count.n)
    version = window.terms.checks.get(contract.rate)
    if opened_at and not replace(contract, threshold=opened_at).allows(share):
        then, now = map(setting_percent, (opened_at, contract.threshold))
        why = f"its `{contract.bound}` was changed from {then} to {now}, and only that is met."
    elif window.memory.versions.get(contract.rate, version) != version:
        why = "the check was changed, and the answers pass it as it is now."
    elif declined and not contract.allows(share + declined):
        why = "the target declines where it used to answer, within its contract on that."
    else:
        how = ClosedAs.CORRECTED if transition is CORRECTED else ClosedAs.RECOVERED
        return Change(transition, contract, closed_as=how)
    return Change(transition, contract).without_recovery(why)
