"""Decides what a run means for an audit's blind incident: whether it can vouch for its contracts.

Scattered failures are watched trial by trial, as a contract would be. The other kinds of
blindness strike whole runs, and are watched run by run. One incident covers them all, and is told
again when a new kind sets in.

An outage is one event and not many, so its failures feed no limit. Breaches open and close
meanwhile, on whatever trials got through.
"""

from functools import partial

from auditor.contracts.blindness import BlindCause, Blindness, nearly_all, why_blind, why_failing
from auditor.contracts.contract import Contract
from auditor.contracts.paging import Move, Transition
from auditor.contracts.rates import ERROR_RATE, FAILURES, count
from auditor.contracts.spells import Spells
from auditor.contracts.watch import Watch
from auditor.model import BLINDNESS, RunStatus
from auditor.monitor.change import Change, EndedRun, Paging
from auditor.monitor.doubts import doubts
from auditor.monitor.window import Window
from auditor.stats.percent import setting_percent

_FAILING, _DOWN = "failing", "down"
_KINDS_OF_FAILURE = (BlindCause.ERRORS, BlindCause.JUDGE, BlindCause.NOT_ASKED)


def decide_sight(window: Window, run: EndedRun, paging: Paging) -> Change | None:
    """Feed a run to the audit's memory of blindness. `paging` has this run's breaches too."""
    memory, is_open = window.memory, BLINDNESS in paging
    memory.has_seen_flag |= any(each.outcome.cache_hit is not None for each in run.new.entries())
    whole = next(iter(window.terms.failures))
    is_outage = run.is_outage(whole)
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
    _advance_spells(window, run, found)
    by_trials = None if is_told or is_outage else _advance_failures(window, run)
    new = _kinds_on(window) - before
    since, runs = None, window.terms.blind_after
    if by_trials and (_FAILING in new or by_trials.transition.move is Move.WORSENS):
        assert by_trials.blindness
        since, blindness = by_trials.transition.since, by_trials.blindness
    elif new:
        kind = next(kind for kind in found if kind in new)
        blindness, spells = found[kind], memory.spells[kind]
        if spells.streak < runs:
            runs = spells.lapses + spells.between
            recurs = f"It keeps coming back, in {spells.lapses} or more of the last {runs} runs."
            blindness = blindness._replace(reason=f"{blindness.reason.rstrip('.')}. {recurs}")
    elif is_open and not _kinds_on(window):
        return _closing(window, run, before)
    else:
        return None
    # One outage shows in several ways, and must page once.
    memory.spells |= {kind: memory.spells[kind]._replace(is_on=True) for kind in found}
    if not is_open:
        memory.limits = {each.scope: each.threshold for each in window.terms.failures}
    move = Move.WORSENS if is_open else Move.OPENS
    return Change(Transition(move, blindness.reason, since), blindness=blindness, runs=runs)


def _closing(window: Window, run: EndedRun, ended: set[str]) -> Change:
    """Close the incident, as a recovery only if it was the target that changed."""
    terms, summary, why = window.terms, run.summary, None
    for limit in terms.failures:
        if (then := window.memory.limits.get(limit.scope, 1)) >= limit.threshold:
            continue
        newest = window.newest_tally(terms.blind_after * summary.trials, limit.slice)
        counts = count(FAILURES, newest), window.count_for(limit, window.cut(limit.scope))
        if all(each.k > then * each.n for each in counts):
            old, new = map(setting_percent, (then, limit.threshold))
            why = f"the limit on failures was changed from {old} to {new}, and only that is met."
    if BlindCause.CACHED in ended and not terms.guards_cache:
        why = "the config now lets a cache's answers count."
    if BlindCause.FLAG in ended and all(e.outcome.cache_hit is None for e in run.new.entries()):
        why = "the config no longer asks for the cache flag."
    if BlindCause.DECLINING in ended and nearly_all(summary.declined, summary.answerable):
        why = "the target still declines, but the contract that this kept in doubt is gone."
    close = Change(Transition(Move.CLOSES, "The answers can be checked again."))
    return close.without_recovery(why) if why else close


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
    reasons += window.lapses(None)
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


def _advance_spells(window: Window, run: EndedRun, found: dict[str, Blindness]) -> None:
    terms, spells, blind = window.terms, window.memory.spells, set(found)
    # As a cache's entries expire it misses once for each query, and then serves the replays again.
    # That is never enough for most replies to be fresh throughout two passes.
    is_mostly_cached = 2 * sum(each.warmed for each in run.new.entries()) > run.summary.trials
    if is_mostly_cached and BlindCause.CACHED in _kinds_on(window):
        blind.add(BlindCause.CACHED)
    fewest = {BlindCause.CACHED.value: 2 * terms.runs_per_pass * terms.guards_cache}
    for kind in {*spells, *found}:
        spells[kind] = spells.get(kind, Spells()).after(
            blind=kind in blind, blind_after=terms.blind_after, fewest_to_end=fewest.get(kind, 0)
        )


def _advance_failures(window: Window, run: EndedRun) -> Change | None:
    """Feed the limits on failures. Return the first that opens, or the whole audit's worsening."""
    failing, changes = window.memory.failing, []
    failing &= {limit.scope for limit in window.terms.failures}
    for limit, rule in window.terms.failures.items():
        scope = limit.scope
        if not (step := run.step(window, limit, rule, is_open=scope in failing)).seen:
            continue
        window.watches[scope], transition = step.advance(window.watches.get(scope, Watch()))
        if transition and transition.move is Move.CLOSES:
            failing.remove(scope)
        elif transition and (transition.move is Move.OPENS or not limit.slice):
            failing.add(scope)
            why = why_failing(limit, step.window(window.cut(scope)), run.summary.failure)
            changes.append(Change(transition, blindness=why))
    return next(iter(changes), None)
