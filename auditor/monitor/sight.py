"""Decides what a run means for an audit's blind incident: whether it can vouch for its contracts.

Scattered failures are watched trial by trial, as a contract would be. The other kinds of
blindness strike whole runs, and are watched run by run. One incident covers them all, and is told
again when a new kind sets in.
"""

from functools import partial
from itertools import groupby

from auditor.contracts.blindness import BlindCause, Blindness, why_blind, why_failing
from auditor.contracts.contract import Contract
from auditor.contracts.paging import Move, Step, Transition
from auditor.contracts.rates import ERROR_RATE
from auditor.contracts.spells import Spells
from auditor.contracts.watch import Watch
from auditor.model import BLINDNESS, RunStatus
from auditor.monitor.change import Change, EndedRun, Paging
from auditor.monitor.doubts import doubts
from auditor.monitor.window import Window

_FAILING, _DOWN = "failing", "down"
_SHORTEST_BURST = 8
_KINDS_OF_FAILURE = (BlindCause.ERRORS, BlindCause.JUDGE, BlindCause.NOT_ASKED)


def decide_sight(window: Window, run: EndedRun, paging: Paging) -> Change | None:
    """Feed a run to the audit's memory of blindness. `paging` has this run's breaches too."""
    memory, is_open = window.memory, BLINDNESS in paging
    memory.has_seen_flag |= any(each.outcome.cache_hit is not None for each in run.new.entries())
    whole = next(iter(window.terms.failures))
    is_outage = _is_outage(run, whole)
    found = _kinds(window, run, whole if is_outage else None)
    # A contract on errors that is paging has said it already.
    is_told = any(topic.scope and topic.scope.rate == ERROR_RATE for topic in paging)
    if is_told and _FAILING in found and found[_FAILING].cause is BlindCause.ERRORS:
        found = {kind: each for kind, each in found.items() if kind not in (_FAILING, _DOWN)}
        if not found:
            return None
    if is_open != bool(_kinds_on(window)):  # The incident was withdrawn, or an older format's.
        memory.failing.clear()
        memory.spells = {kind: Spells(is_open) for kind in found or [_FAILING]}
    before = _kinds_on(window)
    _advance_spells(window, found)
    by_trials = None if is_told or is_outage else _advance_failures(window, run)
    new = _kinds_on(window) - before
    if by_trials and (_FAILING in new or by_trials.transition.move is Move.WORSENS):
        transition, blindness = by_trials.transition, by_trials.blindness
        since = transition.since
    elif new:
        since, blindness = None, next(found[kind] for kind in found if kind in new)
    elif is_open and not _kinds_on(window):
        return Change(Transition(Move.CLOSES, "The target's answers can be checked again."))
    else:
        return None
    # One outage shows in several ways, and must page once.
    memory.spells |= {kind: memory.spells[kind]._replace(is_on=True) for kind in found}
    assert blindness
    move = Move.WORSENS if is_open else Move.OPENS
    return Change(Transition(move, blindness.reason, since), blindness=blindness)


def _is_outage(run: EndedRun, limit: Contract) -> bool:
    """Say whether the run's failures came as one burst, which is one event and not many."""
    seen = run.seen_by(limit)
    burst = max((len([*each]) for failed, each in groupby(seen) if failed is True), default=0)
    is_long = burst >= max(_SHORTEST_BURST, limit.threshold * len(seen))
    return run.summary.status is RunStatus.STOPPED or burst == len(seen) or is_long


def _kinds(window: Window, run: EndedRun, burst_past: Contract | None) -> dict[str, Blindness]:
    """Return each kind of blindness that this run shows, with its first reason."""
    terms, summary = window.terms, run.summary
    is_cut_off = not summary.trials or (summary.failure and summary.failure.cause.ends_run)
    # To a contract on errors, they are data.
    contracts = [each for each in terms.contracts if each.rate != ERROR_RATE or is_cut_off]
    blind = partial(why_blind, summary, window.latest(summary), max_errors=terms.max_errors)
    reasons = [*filter(None, map(blind, contracts if terms.contracts else [None]))]
    if burst_past:
        failures = run.new.count_for(burst_past, None)
        reasons.append(why_failing(burst_past, failures, summary.failure))
    reasons += [doubt for each in contracts for doubt in doubts(window, summary, each)]
    found: dict[str, Blindness] = {}
    for each in reasons:
        found.setdefault(_FAILING if each.cause in _KINDS_OF_FAILURE else each.cause, each)
    is_down = summary.status is RunStatus.STOPPED or summary.failed == summary.trials
    if _FAILING in found and (is_down or summary.judge_down):
        found[_DOWN] = found[_FAILING]
    elif window.memory.failing and not burst_past:
        found.pop(_FAILING, None)  # The limit on failures has these, and tells when they stop.
    return found


def _kinds_on(window: Window) -> set[str]:
    memory = window.memory
    kinds = {kind for kind, each in memory.spells.items() if each.is_on}
    return kinds | {_FAILING} if memory.failing else kinds


def _advance_spells(window: Window, found: dict[str, Blindness]) -> None:
    terms, spells = window.terms, window.memory.spells
    # Once a cache's entries expire it misses for a whole pass, and then serves the replays again.
    fewest = {BlindCause.CACHED.value: 2 * terms.runs_per_pass * terms.guards_cache}
    for kind in {*spells, *found}:
        spells[kind] = spells.get(kind, Spells()).after(
            blind=kind in found, blind_after=terms.blind_after, fewest_to_end=fewest.get(kind, 0)
        )


def _advance_failures(window: Window, run: EndedRun) -> Change | None:
    """Feed the limits on failures. Return the first that opens, or the whole audit's worsening."""
    failing, changes = window.memory.failing, []
    failing &= {limit.scope for limit in window.terms.failures}
    for limit, rule in window.terms.failures.items():
        if not (seen := run.seen_by(limit)):
            continue
        scope, count = limit.scope, partial(window.count_for, limit)
        step = Step(limit, rule, scope in failing, run.id, seen, count)
        window.watches[scope], transition = step.advance(window.watches.get(scope, Watch()))
        if transition and transition.move is Move.CLOSES:
            failing.remove(scope)
        elif transition and (transition.move is Move.OPENS or not limit.slice):
            failing.add(scope)
            why = why_failing(limit, count(window.cut(scope)), run.summary.failure)
            changes.append(Change(transition, blindness=why))
    return next(iter(changes), None)
